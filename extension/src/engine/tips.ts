/** Choosing the one next step for a goal, and the writer's words to quote in it, as in `chalknote/tips.py`. */

import type { Facet, Goal } from "../annotation";
import type { Manifest } from "./manifest";

// Python's `$` also matches before a last line break.
const SENTENCE_END = /[.!?]+(?: +|(?=\n?$))|\n/g;

function wordsIn(text: string): string[] {
  return text.match(/[^ \t\r\n\xa0]+/g) ?? [];
}

/** The sentence that holds `position`, cut to the words around it if it is long. */
export function quote(text: string, position: number, mostWords: number): string {
  let [start, end] = [0, text.length];
  for (const { 0: stop, index } of text.matchAll(SENTENCE_END)) {
    if (index + stop.length > position) {
      end = Math.max(index, position + 1);
      break;
    }
    start = index + stop.length;
  }
  const words = wordsIn(text.slice(start, end));
  const before = wordsIn(text.slice(start, position)).length;
  const first = Math.max(0, Math.min(before - Math.floor(mostWords / 3), words.length - mostWords));
  const last = first + mostWords;
  return (first ? "…" : "") + words.slice(first, last).join(" ") + (last < words.length ? "…" : "");
}

/** The tip to show, and a tip for each missing facet, for worksheets that give each its own box. */
export function chooseTips(
  text: string,
  missing: readonly Facet[],
  { aim, vague }: { aim: string; vague: string },
  wording: Manifest["tips"],
): Pick<Goal, "tip" | "tips"> {
  // Not `replaceAll`, which would read a typed "$&" as a pattern.
  const worded = (template: string, words: string): string => template.split("{words}").join(words);
  // Asking to sharpen a goal about body size would be asking for a number on it.
  const aboutBody = (text.toLowerCase().match(/[a-z]+/g) ?? []).some((word) =>
    wording.body_words.includes(word),
  );
  const tips = missing.map((facet): [Facet, string] => [
    facet,
    worded(
      aboutBody ? wording.body : wording.missing[facet],
      facet === "specific" ? wordsIn(vague).join(" ") : aim,
    ),
  ]);
  return { tip: tips[0]?.[1] ?? worded(wording.complete, aim), tips: Object.fromEntries(tips) };
}
