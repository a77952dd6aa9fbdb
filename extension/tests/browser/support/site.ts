import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, extname } from "node:path";
import { build } from "esbuild";
import { inExtension } from "../../../scripts/bundling";

const TYPES: Record<string, string> = { ".js": "text/javascript", ".css": "text/css" };

export interface Site {
  origin: string;
  /** Publishes a page with this body, and gives its address. */
  page(body: string, headers?: Record<string, string>): string;
  close(): void;
}

/** A school's site on loopback, with the real editors from npm under `/editors.js`. */
export async function startSite(): Promise<Site> {
  const { outputFiles } = await build({
    entryPoints: ["editors.ts", "site.css"].map((name) => inExtension("tests", "browser", "site", name)),
    bundle: true,
    splitting: true,
    minify: true,
    format: "esm",
    outdir: "site",
    write: false,
  });
  const served = new Map<string, { content: string; headers?: Record<string, string> }>(
    outputFiles.map(({ path, text }) => [`/${basename(path)}`, { content: text }]),
  );

  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url ?? "/", "http://127.0.0.1");
    const { content, headers } = served.get(pathname) ?? {};
    const body = pathname.startsWith("/tinymce/")
      ? await readFile(inExtension("node_modules", pathname)).catch(() => undefined)
      : content;
    const type = `${TYPES[extname(pathname)] ?? "text/html"}; charset=utf-8`;
    response.writeHead(body === undefined ? 404 : 200, { "Content-Type": type, ...headers }).end(body);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  return {
    origin,
    page(body, headers = {}) {
      const path = `/page-${served.size}`;
      const head =
        '<!doctype html><html lang="en"><title>Class page</title><link rel="stylesheet" href="/site.css">';
      served.set(path, { content: `${head}<main><h1>Class page</h1>${body}</main>`, headers });
      return origin + path;
    },
    close() {
      server.close().closeAllConnections();
    },
  };
}
