/** Which part of a field's text is the one goal or question at the caret. */

import type { Mode } from "../annotation";

/** The longest text that the shipped model takes. */
export const LONGEST_PASSAGE = 10_000;

export interface Passage {
  text: string;
  /** Where `text` starts in the field's text. */
  start: number;
  choices: string[];
}

const LIST_MARK = /^\s*(?:(?:[-*•–]|\(?(?:\d{1,3}|[a-z])[.)])\s+)?/i;
const CHOICE = /^\s*\*?\(?[a-h][.)]\s+(.*[^?\s])\s*$/i;
const ASKS = /\?|__/;
/** A line that carries on the goal above it: "by Friday", "Deadline: Friday", "T: Friday". */
const CARRIES_ON =
  /^\s*(?:(?:by|before|until|within|and|so|because)\s|(?:[MART]|[Mm]easur\w+|[Aa]ttainable|[Aa]chievable|[Rr]elevant|[Rr]ealistic|[Tt]ime[\w -]{0,6}|[Dd]eadline|[Dd]ue(?: date)?|(?:By w|W|w)hen|[Hh]ow)\s*:)/;

/**
 * The line at the caret, or the one above if that is blank, as it is just after Enter.
 * A question comes with the lettered choices under it, and a goal with the lines that carry it on.
 */
export function passageAt(text: string, caret: number, mode: Mode): Passage {
  const lines = text.split("\n");
  const line = (index: number): string => lines[index] ?? "";
  const isBlank = (index: number): boolean =>
    !line(index)
      .replace(/^\s*(\d+[.)]|[-*•])?/, "")
      .trim();
  const carriesOn = (index: number): boolean => CARRIES_ON.test(line(index)) && !isBlank(index - 1);
  const takesChoices = (index: number): boolean =>
    mode !== "goal" && !isBlank(index) && (mode === "question" || ASKS.test(line(index)));

  let first = text.slice(0, caret).split("\n").length - 1;
  if (first > 0 && isBlank(first)) first--;

  let stem = first;
  while (CHOICE.test(line(stem))) stem--;
  if (stem < first && isBlank(stem)) stem--;
  if (takesChoices(stem)) first = stem;

  let last = first;
  while (carriesOn(first)) first--;
  while (carriesOn(last + 1)) last++;

  const choices: string[] = [];
  if (takesChoices(last)) {
    for (let index = last + (isBlank(last + 1) ? 2 : 1); CHOICE.test(line(index)); index++) {
      choices.push(line(index).replace(CHOICE, "$1"));
    }
  }

  const whole = isBlank(first) ? "" : lines.slice(first, last + 1).join("\n");
  const body = whole.replace(LIST_MARK, "");
  const above = lines.slice(0, first).reduce((length, { length: more }) => length + more + 1, 0);
  return { text: body.trimEnd(), start: above + whole.length - body.length, choices };
}

/** A paragraph too long to be one goal is an essay, so its sentence at the caret stands for it. */
export function narrowed(passage: Passage, caret: number): Passage {
  const { text, start } = passage;
  if (text.length <= LONGEST_PASSAGE) return passage;
  const here = Math.max(0, Math.min(caret - start, text.length) - 1);
  const sentence = new Intl.Segmenter("en", { granularity: "sentence" }).segment(text).containing(here);
  return sentence
    ? { text: sentence.segment.trimEnd(), start: start + sentence.index, choices: [] }
    : passage;
}
