/** Which engine answers: a connected helper first, and otherwise the built-in one. */

import type { Query } from "../annotation";
import { type Answer, Refusal, refusalAnswer, Unavailable } from "../engine/engine";
import { HelperEngine } from "../engine/helper";
import { readPolicy } from "../policy";
import type { Status } from "../protocol";
import { readSettings, type Settings, updateSettings } from "../settings";
import { annotateBuiltIn, warmUpBuiltIn } from "./built-in";

const SLOW_FAILURE_MS = 500;

/** A helper that hangs, or a system that is slow to say that a port is closed, may not hold up every text. */
let isSlowToFail = false;

/** Null if the helper is away. */
async function reach<Result>(
  { helper: code, helperModel }: Settings,
  call: (helper: HelperEngine) => Promise<Result>,
): Promise<Result | null> {
  const start = performance.now();
  try {
    const helper = new HelperEngine(code);
    const result = await call(helper);
    isSlowToFail = false;
    if (helper.model && helper.model.hash !== helperModel) {
      await updateSettings({ helperModel: helper.model.hash });
    }
    return result;
  } catch (error) {
    if (!(error instanceof Unavailable)) throw error;
    isSlowToFail = performance.now() - start > SLOW_FAILURE_MS;
    return null;
  }
}

export async function annotate(query: Query): Promise<Answer> {
  const settings = await readSettings();
  if (settings.helper && isSlowToFail) {
    void reach(settings, (helper) => helper.prove());
  } else if (settings.helper) {
    const answer = await reach(
      settings,
      async (helper): Promise<Answer> => ({
        annotation: await helper.annotate(query),
        engine: helper.name,
      }),
    ).catch(refusalAnswer);
    if (answer) return answer;
  }
  return annotateBuiltIn(query, settings).catch(refusalAnswer);
}

export async function warmUp(): Promise<void> {
  const settings = await readSettings();
  if (settings.helper && (await reach(settings, (helper) => helper.prove()))) return;
  await warmUpBuiltIn(settings);
}

/** Keeps a code only once its helper has proved itself. */
async function greet(code: string, keep: boolean): Promise<Status> {
  try {
    const helper = new HelperEngine(code);
    const { name, hash } = await helper.prove();
    isSlowToFail = false;
    await updateSettings({ helperModel: hash, ...(keep && { helper: code.trim() }) });
    return { ok: true, message: `Connected to the helper on port ${helper.port}, with the model ${name}.` };
  } catch (error) {
    if (error instanceof Refusal) return { ok: false, message: error.message };
    throw error;
  }
}

export async function status(): Promise<Status> {
  const { helper } = await readSettings();
  if (!helper) return { ok: true, message: "No helper is connected, so the built-in engine answers." };
  const { ok, message } = await greet(helper, false);
  return { ok, message: ok ? message : `${message} Until then, the built-in engine answers.` };
}

export async function connect(code: string): Promise<Status> {
  if ((await readPolicy()).helper === undefined) return greet(code, true);
  return { ok: false, message: "Your school decides which helper is used." };
}
