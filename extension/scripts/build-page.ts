/** Builds the helper's page into the Python package. With `--check`, fails if what is there is out of date. */

import { mkdir, readFile, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { build } from "esbuild";
import { TEMPLATE } from "../src/results/report-file";
import { bundling, inExtension } from "./bundling";
import { reportTemplate } from "./report";

const outdir = inExtension("..", "server", "chalknote", "static");
const { outputFiles } = await build({
  ...bundling,
  entryPoints: [
    { in: "src/helper-page/index.ts", out: "index" },
    { in: "src/helper-page/index.html", out: "index" },
    { in: "src/pages/page.css", out: "page" },
    { in: "icons/icon.svg", out: "icon" },
  ],
  loader: { ".html": "copy", ".svg": "copy" },
  banner: { js: "// Built from extension/src by `npm run build:page`. Do not edit." },
  outdir,
  write: false,
});

await mkdir(outdir, { recursive: true });
const report = { path: join(outdir, TEMPLATE), text: await reportTemplate() };
for (const { path, text } of [...outputFiles, report]) {
  if (!process.argv.includes("--check")) {
    await writeFile(path, text);
  } else if (text !== (await readFile(path, "utf8").catch(() => null))) {
    console.error(`static/${basename(path)} is out of date. Run: npm run build:page`);
    process.exitCode = 1;
  }
}
