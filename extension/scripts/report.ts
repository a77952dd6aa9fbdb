import { readFile } from "node:fs/promises";
import { build } from "esbuild";
import { bundling, inExtension } from "./bundling";

async function built(entry: string): Promise<string> {
  const { outputFiles } = await build({ ...bundling, entryPoints: [entry], write: false });
  return outputFiles[0]?.text ?? "";
}

/** The report's page with its styles and script inside it, waiting for results. */
export async function reportTemplate(): Promise<string> {
  const [page, styles, script] = await Promise.all([
    readFile(inExtension("src", "results", "report.html"), "utf8"),
    built("src/pages/page.css"),
    built("src/results/report-page.ts"),
  ]);
  return page
    .replace("<!-- styles -->", () => `<style>${styles}</style>`)
    .replace("<!-- script -->", () => `<script>${script}</script>`);
}
