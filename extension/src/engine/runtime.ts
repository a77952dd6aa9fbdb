/** The one place that starts onnxruntime. Its calls share one stack, so make them one at a time. */

import { env, InferenceSession, Tensor } from "onnxruntime-web/wasm";
import { type Bundle, damaged, GRAPH } from "./bundle";
import { type Model, OUTPUTS, type Scores } from "./scores";

// A service worker can't start other workers.
env.wasm.numThreads = 1;

export const WASM = "onnxruntime.wasm";

/** Says where the WebAssembly binary is, before the first model is loaded. */
export function locateRuntime(binary: string | Uint8Array): void {
  if (typeof binary === "string") env.wasm.wasmPaths = { wasm: binary };
  else env.wasm.wasmBinary = binary;
}

export interface LoadedModel {
  score: Model;
  /** Frees the model's WebAssembly memory, which no garbage collector sees. */
  release(): Promise<void>;
}

export async function loadModel(bundle: Bundle): Promise<LoadedModel> {
  const session = await InferenceSession.create(bundle.files[GRAPH], { logSeverityLevel: 3 }).catch(() => {
    throw damaged(`onnxruntime cannot load ${GRAPH}`);
  });
  return {
    async score(ids) {
      // One unpadded text a run: int8 scales are taken per tensor, so companions would change the answer.
      const input_ids = new Tensor("int64", BigInt64Array.from(ids, BigInt), [1, ids.length]);
      const outputs = await session.run({ input_ids }, OUTPUTS);
      const scores = {} as Scores;
      for (const name of OUTPUTS) scores[name] = outputs[name]?.data as Float32Array;
      return scores;
    },
    release: () => session.release(),
  };
}
