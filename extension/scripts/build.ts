/** Builds the unpacked extension for each browser, into `dist/` or the folder given. */

import { cp, rm, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { build } from "esbuild";
import { bundling, inExtension } from "./bundling";
import { BROWSERS, manifest } from "./manifest";

const PAGES = ["options", "paste", "popup", "welcome"];
const SCRIPTS = ["background", "content", ...PAGES];

for (const browser of BROWSERS) {
  const outdir = resolve(process.argv[2] ?? inExtension("dist"), browser);
  await rm(outdir, { recursive: true, force: true });
  await build({
    ...bundling,
    entryPoints: [
      ...SCRIPTS.map((name) => ({ in: `src/${name}/index.ts`, out: name })),
      { in: "src/pages/page.css", out: "page" },
    ],
    outdir,
  });
  for (const page of PAGES) await cp(inExtension("src", page, `${page}.html`), join(outdir, `${page}.html`));
  await cp(inExtension("icons"), join(outdir, "icons"), { recursive: true });
  await writeFile(join(outdir, "manifest.json"), JSON.stringify(manifest(browser), null, 2));
}
