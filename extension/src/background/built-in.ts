/** The built-in engine: which bundle it runs, loaded when first needed and again after the worker is stopped. */

import type { Query } from "../annotation";
import { Annotator } from "../engine/annotator";
import { type Bundle, damaged, readBundle } from "../engine/bundle";
import { type Answer, Refusal } from "../engine/engine";
import { loadModel, locateRuntime, WASM } from "../engine/runtime";
import { fromShelf, isShelved, keepOnly } from "../engine/shelf";
import type { Status } from "../protocol";
import { readSettings, type Settings, updateSettings } from "../settings";
import { fetchSchoolModel, retrySchoolModel } from "./download";

const HELPERS_DIFFERS =
  "The helper isn’t answering, so this comes from the built-in model, which differs from the helper’s.";
const SCHOOLS_MISSING =
  "Your school’s model isn’t available on this computer, so this comes from the standard model.";

interface Running {
  name: string;
  hash: string;
  annotator: Annotator;
  release(): Promise<void>;
}

/** What runs for the setting `wanted`. It is another model if that one is missing, or won't run (`fault`). */
let current: { wanted: string; running: Running; fault?: string } | undefined;

locateRuntime(chrome.runtime.getURL(WASM));

let queue: Promise<unknown> = Promise.resolve();

/** Loading, running and freeing a model may not overlap. */
function inTurn<Result>(job: () => Promise<Result>): Promise<Result> {
  const result = queue.then(job);
  queue = result.catch(() => null);
  return result;
}

function shippedBundle(): Promise<Bundle> {
  return readBundle(async (name) => {
    const response = await fetch(chrome.runtime.getURL(`model/${name}`));
    return new Uint8Array(await response.arrayBuffer());
  });
}

async function start(bundle: Bundle): Promise<Running> {
  const { score, scoreSkills, release } = await loadModel(bundle);
  try {
    return {
      name: bundle.manifest.name,
      hash: bundle.hash,
      annotator: new Annotator(bundle, score, scoreSkills),
      release,
    };
  } catch (error) {
    await release();
    throw error;
  }
}

/** A school's bundle must answer both kinds of text before anyone relies on it. */
async function startShelved(hash: string): Promise<Running | undefined> {
  const bundle = await fromShelf(hash);
  if (!bundle) return undefined;
  const running = await start(bundle);
  try {
    for (const mode of ["goal", "question"] as const) await running.annotator.annotate({ text: "a", mode });
    return running;
  } catch {
    await running.release();
    throw damaged("its graph doesn’t fit its manifest");
  }
}

async function ready(wanted: string): Promise<NonNullable<typeof current>> {
  if (current?.wanted === wanted) {
    const isWaiting = wanted && current.running.hash !== wanted && !current.fault;
    if (!isWaiting) return current;
    void retrySchoolModel();
    if (!(await isShelved(wanted))) return current;
  }
  await current?.running.release();
  current = undefined;
  let fault = "";
  const schools = wanted
    ? await startShelved(wanted).catch((error: Error) => {
        fault = error.message;
      })
    : undefined;
  current = { wanted, running: schools ?? (await start(await shippedBundle())), fault };
  if (wanted && current.running.hash !== wanted) void retrySchoolModel();
  return current;
}

export function annotateBuiltIn(query: Query, { model, helper, helperModel }: Settings): Promise<Answer> {
  return inTurn(async () => {
    const { hash, annotator } = (await ready(model)).running;
    const answer = { annotation: await annotator.annotate(query), engine: "built-in" } as const;
    if (model && hash !== model) return { ...answer, notice: SCHOOLS_MISSING };
    return helper && helperModel && hash !== helperModel ? { ...answer, notice: HELPERS_DIFFERS } : answer;
  });
}

export function warmUpBuiltIn({ model }: Settings): Promise<void> {
  return inTurn(async () => {
    if (current?.wanted === model) return;
    // WebAssembly is compiled as it first runs, so loading alone would leave that to the first text.
    await (await ready(model)).running.annotator.annotate({ text: "a ".repeat(20), mode: "auto" });
  });
}

export async function modelStatus(): Promise<Status> {
  const failure = await fetchSchoolModel();
  const { model } = await readSettings();
  if (!model) return { ok: true, message: "The standard model is in use." };
  const { running, fault } = await inTurn(() => ready(model));
  if (running.hash === model) {
    return { ok: true, message: `The model “${running.name}” (${model.slice(0, 12)}) is in use.` };
  }
  const reason = fault || failure || "It is not on this computer. Import it here.";
  return { ok: false, message: `The standard model is standing in for your school’s. ${reason}` };
}

/** The setting changes only once the bundle has run, so a bad import costs nothing. */
export async function useModel(hash: string): Promise<Status> {
  try {
    await inTurn(async () => {
      const running = hash ? await startShelved(hash) : undefined;
      await current?.running.release();
      current = running && { wanted: hash, running };
      await updateSettings({ model: hash });
    });
    return await modelStatus();
  } catch (error) {
    if (error instanceof Refusal) return { ok: false, message: `${error.message} Nothing was changed.` };
    throw error;
  } finally {
    await keepOnly([(await readSettings()).model]);
  }
}
