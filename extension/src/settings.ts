/** What the extension remembers. None of it is text that someone typed into a page. */

import type { Mode } from "./annotation";
import { forbids, readPolicy } from "./policy";
import type { FieldMode } from "./protocol";

export const SETTINGS_FORMAT = 1;
const MOST_FIELDS = 500;

export interface Settings {
  format: number;
  paused: boolean;
  /** How to read a field for which nobody has chosen. */
  mode: Mode;
  /** The helper's connection code, or "" for none. */
  helper: string;
  /** The hash of the model that the helper last served, or "" if it never has. */
  helperModel: string;
  /** The hash of the school's model for the built-in engine, or "" for the one that ships. */
  model: string;
  /** The sites that are switched off, as `siteOf` names them. */
  sitesOff: string[];
  /** The choices made for single fields, oldest first. */
  fields: { key: string; mode: FieldMode }[];
}

const DEFAULTS: Settings = {
  format: SETTINGS_FORMAT,
  paused: false,
  mode: "auto",
  helper: "",
  helperModel: "",
  model: "",
  sitesOff: [],
  fields: [],
};

/**
 * The settings in force: a school's policy lies over the user's own.
 * Each has its own storage key, so a release keeps those that it doesn't know.
 */
export async function readSettings(): Promise<Settings> {
  const [own, policy] = await Promise.all([chrome.storage.local.get<Settings>(DEFAULTS), readPolicy()]);
  const { mode = own.mode, helper = own.helper, modelHash: model = own.model } = policy;
  return { ...own, mode, helper, model };
}

export async function updateSettings(changes: Partial<Settings>): Promise<void> {
  await chrome.storage.local.set({ format: SETTINGS_FORMAT, ...changes });
}

/** The name that a site's switch goes by. Local files share one. */
export function siteOf(url: string): string {
  const { hostname, protocol } = new URL(url);
  return hostname.replace(/^www\./, "") || protocol;
}

export interface Access {
  on: boolean;
  /** Whether the school decides, so that the user's switch and "Check with Chalknote" can't overrule it. */
  locked: boolean;
}

/** Whether Chalknote may read a frame, given its address and its tab's. The pause is a separate matter. */
export async function siteAccess(urls: readonly string[]): Promise<Access> {
  const [{ sitesOff }, policy] = await Promise.all([readSettings(), readPolicy()]);
  if (forbids(policy, urls)) return { on: false, locked: true };
  return { on: !urls.some((url) => sitesOff.includes(siteOf(url))), locked: false };
}

export async function switchSite(site: string, on: boolean): Promise<void> {
  const others = (await readSettings()).sitesOff.filter((other) => other !== site);
  await updateSettings({ sitesOff: on ? others : [...others, site] });
}

export async function rememberField(key: string, mode: FieldMode): Promise<void> {
  const others = (await readSettings()).fields.filter((field) => field.key !== key);
  await updateSettings({
    fields: (mode === "auto" ? others : [...others, { key, mode }]).slice(-MOST_FIELDS),
  });
}
