/** How headings and typed quizzes are worded, shared with `chalknote/files/patterns.py`. */

import sources from "../../../server/chalknote/files/patterns.json";

const ROLES = Object.entries(sources.roles).map(([role, source]) => [role, new RegExp(source)] as const);

export const FORMULA = new RegExp(sources.formula);
export const PROMPT = new RegExp(sources.prompt, "i");
export const FIRST_PERSON = new RegExp(sources.first_person, "i");
export const OPEN_ENDED = new RegExp(sources.open_ended, "i");
export const ABOUT = new RegExp(sources.about, "i");
export const CANVAS_QUESTION = new RegExp(sources.canvas_question, "i");
export const RULE = new RegExp(sources.rule, "i");
export const NEXT_CHOICE = new RegExp(sources.next_choice, "i");
export const KEY_HEADING = new RegExp(sources.key_heading, "i");
export const AFTER_ANSWER = new RegExp(sources.after_answer, "i");
export const INSTRUCTION = new RegExp(sources.instruction, "i");
export const NUMBERED = new RegExp(sources.number, "i");
export const LETTERED = new RegExp(sources.choice, "i");
export const ANSWER = new RegExp(sources.answer, "i");
export const PICTURE = new RegExp(sources.picture, "i");

/** A heading without the differences that mean nothing: case, spacing and closing punctuation. */
export function simplified(heading: string): string {
  const words = heading.slice(0, 500).normalize("NFKC").toLowerCase().replaceAll("’", "'");
  return words.replace(/[\s_]+/g, " ").replace(/^ |[ :*?.]+$/g, "");
}

/** What a column with this heading holds, or "" if that is unknown. */
export function roleOf(heading: string): string {
  const words = simplified(heading);
  return ROLES.find(([, pattern]) => pattern.test(words))?.[0] ?? "";
}
