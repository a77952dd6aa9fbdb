/** What a school has decided, through the browser's managed storage. `policy.schema.json` names the keys. */

import * as v from "valibot";
import type { Mode } from "./annotation";
import { parseCode } from "./engine/code";
import { type SitePattern, sitePattern } from "./site-patterns";

export interface Policy {
  /** Undefined allows every site. */
  allowedSites?: SitePattern[];
  blockedSites?: SitePattern[];
  mode?: Mode;
  /** A connection code, or "" for no helper at all. */
  helper?: string;
  modelHash?: string;
  modelUrl?: string;
  /** Each value that could not be used, in words for the admin. */
  problems: string[];
}

function isModelAddress(text: string): boolean {
  const url = URL.canParse(text) ? new URL(text) : null;
  return url?.protocol === "https:" || (url?.protocol === "http:" && url.hostname === "127.0.0.1");
}

const word = v.pipe(v.string(), v.trim(), v.toLowerCase());

const RULES = {
  mode: [v.pipe(word, v.picklist(["auto", "goal", "question"])), "auto, goal or question"],
  helper: [
    v.pipe(
      word,
      v.check((code) => code === "off" || parseCode(code) !== null),
    ),
    "off or a connection code, never an address: a helper runs on the same computer",
  ],
  modelHash: [v.pipe(word, v.regex(/^[0-9a-f]{64}$/)), "the SHA-256 of the model’s manifest.json"],
  modelUrl: [v.pipe(v.string(), v.trim(), v.check(isModelAddress)), "an https address"],
} as const;

/** Firefox hands over whatever the admin wrote, unchecked. A mistake in one value leaves the others in force. */
export function parsePolicy(values: Record<string, unknown>): Policy {
  const policy: Policy = { problems: [] };
  for (const [key, value] of Object.entries(values)) {
    if (key === "allowedSites" || key === "blockedSites") {
      const entries = [value ?? []].flat().flatMap((entry) => String(entry).match(/[^\s,]+/g) ?? []);
      if (!entries.length) continue;
      policy[key] = entries.flatMap((entry) => {
        const pattern = sitePattern(entry);
        if (!pattern) policy.problems.push(`${key} holds “${entry}”, which is not a site.`);
        return pattern ?? [];
      });
    } else if (!Object.hasOwn(RULES, key)) {
      policy.problems.push(`${key} is not one of Chalknote’s policies.`);
    } else if (value !== "") {
      const [schema, expected] = RULES[key as keyof typeof RULES];
      const { success, output } = v.safeParse(schema, value);
      if (success) Object.assign(policy, { [key]: output });
      else policy.problems.push(`${key} must be ${expected}.`);
    }
  }
  // A school that tried to decide the helper has not left it to the user.
  if (values.helper && !parseCode(policy.helper ?? "")) policy.helper = "";
  if (policy.modelUrl && !policy.modelHash) policy.problems.push("modelUrl needs a modelHash.");
  return policy;
}

export async function readPolicy(): Promise<Policy> {
  // Firefox rejects the call where there is no policy.
  return parsePolicy(await chrome.storage.managed.get(null).catch(() => ({})));
}

/** Whether the school keeps Chalknote out of a frame, given its addresses and its tab's. */
export function forbids({ allowedSites, blockedSites = [] }: Policy, addresses: readonly string[]): boolean {
  const urls = addresses.filter((address) => URL.canParse(address)).map((address) => new URL(address));
  const matched = (patterns: SitePattern[]): boolean => patterns.some((pattern) => urls.some(pattern));
  return matched(blockedSites) || (allowedSites !== undefined && !matched(allowedSites));
}
