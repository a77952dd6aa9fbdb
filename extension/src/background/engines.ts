/** Which engine answers. Nothing is kept here, since the browser stops an idle worker. */

import type { Query } from "../annotation";
import { type Answer, answerFrom, Refusal } from "../engine/engine";
import { HelperEngine } from "../engine/helper";
import type { Status } from "../protocol";
import { readSettings, updateSettings } from "../settings";

const NOT_CONNECTED =
  "No helper is connected. Run “chalknote serve”, then paste the code from “chalknote code” into Chalknote’s options.";

export async function annotate(query: Query): Promise<Answer> {
  const { helper } = await readSettings();
  if (!helper) return { error: { code: "no_engine", message: NOT_CONNECTED } };
  return answerFrom(new HelperEngine(helper), query);
}

async function helperStatus(code: string): Promise<Status> {
  try {
    const helper = new HelperEngine(code);
    const model = await helper.prove();
    return {
      ok: true,
      message: `Connected to the helper on port ${helper.port}, with the model ${model.name}.`,
    };
  } catch (error) {
    if (error instanceof Refusal) return { ok: false, message: error.message };
    throw error;
  }
}

export async function status(): Promise<Status> {
  const { helper } = await readSettings();
  return helper ? helperStatus(helper) : { ok: false, message: NOT_CONNECTED };
}

/** Keeps a code only once its helper has proved itself. */
export async function connect(code: string): Promise<Status> {
  const result = await helperStatus(code);
  if (result.ok) await updateSettings({ helper: code.trim() });
  return result;
}
