/** Fetching the model that a policy names: the only request that is ever made to anything but the helper. */

import { type Bytes, readBundle } from "../engine/bundle";
import { Refusal } from "../engine/engine";
import { isShelved, keepOnly, shelve } from "../engine/shelf";
import { readPolicy } from "../policy";

const PATIENCE_MS = 10 * 60_000;
const RETRY_AFTER_MS = 15 * 60_000;
const STAY_AWAKE_MS = 20_000;

async function fetchFile(folder: URL, name: string): Promise<Bytes> {
  const response = await fetch(new URL(encodeURIComponent(name), folder), {
    cache: "no-store",
    credentials: "omit",
    redirect: "error",
    referrerPolicy: "no-referrer",
    signal: AbortSignal.timeout(PATIENCE_MS),
  });
  if (!response.ok) throw new Refusal("no_model", `Its server answered ${response.status} for ${name}.`);
  return new Uint8Array(await response.arrayBuffer());
}

async function download(): Promise<string> {
  const { modelHash, modelUrl } = await readPolicy();
  if (!modelHash || !modelUrl || (await isShelved(modelHash))) return "";
  await chrome.storage.session.set({ triedAt: Date.now() });
  const folder = new URL(modelUrl);
  folder.pathname = folder.pathname.replace(/\/(manifest\.json)?$|$/, "/");
  // A classroom's network can take longer than the browser lets a quiet worker live.
  const stayAwake = setInterval(() => chrome.runtime.getPlatformInfo(), STAY_AWAKE_MS);
  try {
    await shelve(await readBundle((name) => fetchFile(folder, name), modelHash));
    await keepOnly([modelHash, (await chrome.storage.local.get({ model: "" })).model as string]);
    return "";
  } catch (error) {
    return error instanceof Refusal ? error.message : `It could not be fetched from ${folder}.`;
  } finally {
    clearInterval(stayAwake);
  }
}

/** Does nothing unless a policy names a model that is not here yet. Gives the reason for a failure, or "". */
export function fetchSchoolModel(): Promise<string> {
  return navigator.locks.request("download", download);
}

/** A laptop often starts before its network does. */
export async function retrySchoolModel(): Promise<void> {
  const { triedAt } = await chrome.storage.session.get<{ triedAt: number }>({ triedAt: 0 });
  if (Date.now() - triedAt > RETRY_AFTER_MS) await fetchSchoolModel();
}
