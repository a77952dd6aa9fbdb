/** How headings and typed quizzes are worded, shared with `chalknote/files/patterns.py`. */

import sources from "../../../server/chalknote/files/patterns.json";

const ROLES = Object.entries(sources.roles).map(([role, source]) => [role, new RegExp(source)] as const);

export const FORMULA = new RegExp(sources.formula);
export const PROMPT = new RegExp(sources.prompt, "i");
export const INSTRUCTION = new RegExp(sources.instruction, "i");
export const NUMBERED = new RegExp(sources.number, "i");
export const LETTERED = new RegExp(sources.choice, "i");
export const ANSWER = new RegExp(sources.answer, "i");
export const PICTURE = new RegExp(sources.picture, "i");

/** What a column with this heading holds, or "" if that is unknown. */
export function roleOf(heading: string): string {
  const words = heading.slice(0, 500).normalize("NFKC").toLowerCase().replaceAll("’", "'");
  const simplified = words.replace(/[\s_]+/g, " ").replace(/^ |[ :*?.]+$/g, "");
  return ROLES.find(([, pattern]) => pattern.test(simplified))?.[0] ?? "";
}
