/** Chalknote's engine and stock Transformers.js, each in a page of one browser, taking turns on each text. */

import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Page } from "@playwright/test";
import { build } from "esbuild";
import { inExtension } from "../scripts/bundling";
import { BUILT, type Installed } from "../tests/browser/support/browser";
import { percentile, TEXTS } from "./texts";

const MODEL = "Xenova/all-MiniLM-L6-v2";
const MODEL_FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "onnx/model_quantized.onnx"];
const ROUNDS = 3;
const PACKAGES = inExtension("benchmarks", "stock", "node_modules");
const DOWNLOADS = inExtension("node_modules", ".cache", "models");

/** Its defaults, but for where its files come from. */
const STOCK = `
  import { env, pipeline } from "/packages/@huggingface/transformers/dist/transformers.min.js";
  Object.assign(env, { allowLocalModels: true, allowRemoteModels: false, useBrowserCache: false, useWasmCache: false });
  const paths = env.backends.onnx.wasm.wasmPaths;
  for (const key in paths) paths[key] = "/packages/onnxruntime-web/dist/" + paths[key].split("/").at(-1);
  const embed = await pipeline("feature-extraction", "${MODEL}", { dtype: "q8" });
  export const run = (text) => embed(text, { pooling: "mean" });`;

async function downloadModel(): Promise<void> {
  for (const name of MODEL_FILES) {
    const path = join(DOWNLOADS, MODEL, name);
    if (existsSync(path)) continue;
    const response = await fetch(`https://huggingface.co/${MODEL}/resolve/main/${name}`);
    if (!response.ok) throw new Error(`Hugging Face answered ${response.status} for ${name}.`);
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, new Uint8Array(await response.arrayBuffer()));
  }
}

function fileFor(path: string): string {
  const [, top = "", ...rest] = path.split("/");
  const folder = { packages: PACKAGES, models: DOWNLOADS }[top];
  return folder ? join(folder, ...rest) : join(BUILT, path);
}

/** A page whose `/main.js` is `script`. Every request is answered here, and none reaches a network. */
async function pageWith(installed: Installed, script: string): Promise<Page> {
  const page = await installed.context.newPage();
  await page.route("**", (route) => {
    const { pathname } = new URL(route.request().url());
    if (pathname === "/") return route.fulfill({ body: "", contentType: "text/html" });
    if (pathname === "/main.js") return route.fulfill({ body: script, contentType: "text/javascript" });
    const path = fileFor(pathname);
    return route.fulfill(existsSync(path) ? { path } : { status: 404 });
  });
  await page.goto("http://localhost/");
  return page;
}

function time(page: Page, text: string): Promise<number> {
  return page.evaluate(`import("/main.js").then(async ({ run }) => {
    const start = performance.now();
    await run(${JSON.stringify(text)});
    return performance.now() - start;
  })`);
}

/** Milliseconds a text: the mean over the texts of each one's median round, after a round to warm up. */
export async function againstStock(installed: Installed): Promise<Record<"ours" | "stock", number>> {
  await downloadModel();
  const { outputFiles } = await build({
    entryPoints: [inExtension("benchmarks", "contender.ts")],
    bundle: true,
    format: "esm",
    write: false,
  });
  const pages = {
    ours: await pageWith(installed, outputFiles[0]?.text ?? ""),
    stock: await pageWith(installed, STOCK),
  };
  const rows = TEXTS.map((text) => ({ text, ours: [] as number[], stock: [] as number[] }));
  for (let round = 0; round <= ROUNDS; round++) {
    for (const row of rows) {
      for (const side of ["ours", "stock"] as const) {
        const taken = await time(pages[side], row.text);
        if (round) row[side].push(taken);
      }
    }
  }
  await Promise.all(Object.values(pages).map((page) => page.close()));
  const mean = (side: "ours" | "stock"): number =>
    rows.reduce((total, row) => total + percentile(row[side], 0.5), 0) / rows.length;
  return { ours: mean("ours"), stock: mean("stock") };
}
