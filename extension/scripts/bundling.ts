import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { type BuildOptions, build, type Plugin } from "esbuild";

/** A path inside `extension/`. */
export function inExtension(...parts: string[]): string {
  return join(fileURLToPath(new URL("..", import.meta.url)), ...parts);
}

/** The bundle that ships, and the WebAssembly binary that runs it. */
export const SHIPPED_MODEL = inExtension("..", "server", "chalknote", "model");
export const ONNXRUNTIME = inExtension(
  "node_modules",
  "onnxruntime-web",
  "dist",
  "ort-wasm-simd-threaded.wasm",
);

const target = ["chrome120", "firefox140"];

const inlineStyles: Plugin = {
  name: "inline-styles",
  setup(bundler) {
    bundler.onLoad({ filter: /\.css$/ }, async ({ path, suffix }) => {
      if (suffix !== "?inline") return undefined;
      const sheet = await build({ entryPoints: [path], bundle: true, minify: true, write: false, target });
      return { contents: sheet.outputFiles[0]?.text ?? "", loader: "text" };
    });
  },
};

export const bundling = {
  absWorkingDir: inExtension(),
  bundle: true,
  minify: true,
  format: "iife",
  target,
  plugins: [inlineStyles],
} satisfies BuildOptions;
