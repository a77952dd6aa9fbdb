/** A numbered quiz with lettered choices, read as `chalknote/files/typed_quiz.py` reads it. */

import { Refusal } from "../engine/engine";
import { ANSWER, LETTERED, NUMBERED } from "./patterns";

export interface Asked {
  text: string;
  choices: string[];
}

/** Which choice a line says that it is, from 0, or -1. */
function letterOf(line: string): number {
  return "abcdefghijklmnopqrstuvwxyz".indexOf(LETTERED.exec(line)?.[1]?.toLowerCase() ?? "?");
}

function isNumbered(lines: readonly string[]): boolean {
  const firsts = lines.filter((line) => letterOf(line) === 0).length;
  const fewest = Math.max(2, Math.floor(lines.filter((line) => line.trim()).length / 3) + 1);
  return lines.filter((line) => NUMBERED.test(line)).length >= (firsts || fewest);
}

export function isQuiz(lines: readonly string[]): boolean {
  const letters = new Set(lines.map(letterOf));
  return (letters.has(0) && (letters.has(1) || lines.some((line) => ANSWER.test(line)))) || isNumbered(lines);
}

export function readQuiz(lines: readonly string[]): Asked[] {
  const numbered = isNumbered(lines);
  const questions: Asked[] = [];
  let [answered, afterGap] = [false, false];

  for (const [index, whole] of lines.entries()) {
    for (const part of letterOf(whole) < 0 ? [whole] : whole.split(/(?<=\s)(?=\(?[b-h]\) )/i)) {
      const line = part.trim();
      const [letter, last] = [letterOf(line), questions.at(-1)];
      const starts = numbered && NUMBERED.test(line);
      const count = last?.choices.length ?? 0;
      if (!line || (numbered && !last && !starts && !line.endsWith("?"))) {
        // An empty line, or a title above the first question.
      } else if (last && ANSWER.test(line)) {
        answered = true;
      } else if (last && letter === count && !answered) {
        last.choices.push(line.replace(LETTERED, ""));
      } else if (letter === 0 || (count && letter > 0 && letter < 8 && !answered && !afterGap)) {
        throw new Refusal("damaged", `The choice on line ${index + 1} is out of order, or has no question.`);
      } else if (starts || !last || answered || (afterGap && count) || (!numbered && (afterGap || count))) {
        questions.push({ text: line.replace(NUMBERED, ""), choices: [] });
        answered = false;
      } else if (count) {
        last.choices[count - 1] += ` ${line}`;
      } else {
        last.text = `${last.text} ${line}`.trim();
      }
      afterGap = !line;
    }
  }
  return questions;
}
