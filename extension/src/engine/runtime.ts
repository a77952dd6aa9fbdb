/** The one place that starts onnxruntime. Its calls share one stack, so make them one at a time. */

import { env, InferenceSession, Tensor } from "onnxruntime-web/wasm";
import { type Bundle, damaged, GRAPH, SKILLS_GRAPH } from "./bundle";
import { type Model, OUTPUTS, type Scores, type SkillModel } from "./scores";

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
  scoreSkills: SkillModel | undefined;
  /** Frees the model's WebAssembly memory, which no garbage collector sees. */
  release(): Promise<void>;
}

async function open({ files }: Bundle, name: string): Promise<InferenceSession> {
  return InferenceSession.create(files[name] ?? new Uint8Array(), { logSeverityLevel: 3 }).catch(() => {
    throw damaged(`onnxruntime cannot load ${name}`);
  });
}

/** One unpadded text a run: int8 scales are taken per tensor, so companions would change the answer. */
function feed(ids: number[]): InferenceSession.FeedsType {
  return { input_ids: new Tensor("int64", BigInt64Array.from(ids, BigInt), [1, ids.length]) };
}

export async function loadModel(bundle: Bundle): Promise<LoadedModel> {
  const session = await open(bundle, GRAPH);
  const second =
    bundle.manifest.skills &&
    (await open(bundle, SKILLS_GRAPH).catch(async (error) => {
      await session.release();
      throw error;
    }));
  return {
    async score(ids) {
      const outputs = await session.run(feed(ids), OUTPUTS);
      const scores = {} as Scores;
      for (const name of OUTPUTS) scores[name] = outputs[name]?.data as Float32Array;
      return scores;
    },
    scoreSkills: second && (async (ids) => (await second.run(feed(ids))).skills?.data as Float32Array),
    async release() {
      await session.release();
      await second?.release();
    },
  };
}
