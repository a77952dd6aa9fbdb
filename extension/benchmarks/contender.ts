/** Runs in a page: Chalknote's engine as the extension has it, from a text to its whole annotation. */

import { Annotator } from "../src/engine/annotator";
import { readBundle } from "../src/engine/bundle";
import { loadModel, locateRuntime } from "../src/engine/runtime";

locateRuntime("/onnxruntime.wasm");
const bundle = await readBundle(
  async (name) => new Uint8Array(await (await fetch(`/model/${name}`)).arrayBuffer()),
);
const annotator = new Annotator(bundle, (await loadModel(bundle)).score);

export const run = (text: string): Promise<unknown> => annotator.annotate({ text, mode: "auto" });
