/** Builds the unpacked extension for each browser, into `dist/` or the folder given. */

import { cp, rm, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { build } from "esbuild";
import { WASM } from "../src/engine/runtime";
import { TEMPLATE } from "../src/results/report-file";
import { bundling, inExtension, ONNXRUNTIME, SHIPPED_MODEL } from "./bundling";
import { BROWSERS, manifest } from "./manifest";
import { notices } from "./notices";
import { reportTemplate } from "./report";

const PAGES = ["options", "paste", "popup", "welcome"];
const SCRIPTS = ["background", "content", ...PAGES];

for (const browser of BROWSERS) {
  const outdir = resolve(process.argv[2] ?? inExtension("dist"), browser);
  await rm(outdir, { recursive: true, force: true });
  const { metafile } = await build({
    ...bundling,
    entryPoints: [
      ...SCRIPTS.map((name) => ({ in: `src/${name}/index.ts`, out: name })),
      { in: "src/pages/page.css", out: "page" },
    ],
    outdir,
    metafile: true,
    // onnxruntime can load more script by address. It never needs to here, and the stores forbid it.
    supported: { "dynamic-import": false },
    define: {
      "import.meta.url": "self.location.href",
      ...(browser === "firefox" && { "chrome.dom": "undefined" }),
    },
  });
  for (const page of PAGES) await cp(inExtension("src", page, `${page}.html`), join(outdir, `${page}.html`));
  await cp(inExtension("icons"), join(outdir, "icons"), { recursive: true });
  await cp(SHIPPED_MODEL, join(outdir, "model"), { recursive: true });
  await cp(ONNXRUNTIME, join(outdir, WASM));
  await cp(inExtension("src", "policy.schema.json"), join(outdir, "policy.schema.json"));
  await writeFile(join(outdir, "NOTICES.txt"), await notices(Object.keys(metafile.inputs)));
  await writeFile(join(outdir, TEMPLATE), await reportTemplate());
  await writeFile(join(outdir, "manifest.json"), JSON.stringify(manifest(browser), null, 2));
}
