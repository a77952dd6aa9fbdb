/** A numbered quiz with lettered choices, read as `chalknote/files/typed_quiz.py` reads it. */

import { Refusal } from "../engine/engine";
import { AFTER_ANSWER, ANSWER, KEY_HEADING, LETTERED, NEXT_CHOICE, NUMBERED } from "./patterns";
import { counted } from "./results";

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

export function hasChoices(lines: readonly string[]): boolean {
  const letters = new Set(lines.map(letterOf));
  return letters.has(0) && (letters.has(1) || lines.some((line) => ANSWER.test(line)));
}

export function isQuiz(lines: readonly string[]): boolean {
  return hasChoices(lines) || isNumbered(lines);
}

/** An answer key at the end is numbered as the questions are. */
function withoutKey(lines: readonly string[], notes: string[]): readonly string[] {
  const [start, ...more] = lines.flatMap((line, at) => (KEY_HEADING.test(line) ? [at] : []));
  const asks = (line: string): boolean => line.endsWith("?") || letterOf(line) === 0;
  if (more.length || !start || lines.slice(start).some(asks)) return lines;
  notes.push(`The answer key, from line ${start + 1} on, was not read.`);
  return lines.slice(0, start);
}

/** A line's number, or 0. */
function numberOf(line: string): number {
  return Number(NUMBERED.exec(line)?.[0].replace(/\D/g, "") ?? 0);
}

/** Where the choices start, if this line opens a stem that lists statements: "1. …", "2. …". Otherwise 0. */
function stemEnd(lines: readonly string[], lead: number): number {
  const line = (at: number): string => lines[at] ?? "";
  let end = lead + 1;
  while (numberOf(line(end)) === end - lead && !/[?:]$/.test(line(end))) end++;
  if (end - lead < 3 || !line(lead)) return 0;
  const closing = /[?:]$/.test(line(end)) && !numberOf(line(end)) && letterOf(line(end)) < 0;
  const opening = /[?:.]$/.test(line(lead));
  if (!(opening || closing) || letterOf(line(lead)) >= 0 || ANSWER.test(line(lead))) return 0;
  // Under a title, numbers that carry on after the choices are the questions' own.
  let following = end;
  while (following < lines.length && !numberOf(line(following))) following++;
  if (numberOf(line(following)) === end - lead && !numberOf(line(lead))) return 0;
  end += Number(closing);
  return letterOf(line(end)) === 0 ? end : 0;
}

/** Aiken, with each stem that lists statements on one line. Empty lines keep the others in place. */
function withWholeStems(lines: readonly string[]): readonly string[] {
  if (!lines.some((line) => ANSWER.test(line))) return lines;
  const joined = [...lines];
  for (const lead of joined.keys()) {
    const end = stemEnd(joined, lead);
    if (!end) continue;
    joined[lead] = joined.slice(lead, end).join(" ");
    joined.fill("", lead + 1, end);
  }
  return joined;
}

/** `typed` holds trimmed lines. What is passed over is told in `notes`. */
export function readQuiz(typed: readonly string[], notes: string[]): Asked[] {
  const lines = withWholeStems(withoutKey(typed, notes));
  const numbered = isNumbered(lines);
  const questions: Asked[] = [];
  let [answered, afterGap] = [false, false];
  let titleLines = 0;

  for (const [index, whole] of lines.entries()) {
    for (const part of letterOf(whole) < 0 ? [whole] : whole.split(NEXT_CHOICE)) {
      const line = part.trim();
      const [letter, last] = [letterOf(line), questions.at(-1)];
      const starts = numbered && NUMBERED.test(line);
      const count = last?.choices.length ?? 0;
      if (!line || (numbered && !last && !starts && !line.endsWith("?"))) {
        if (line) titleLines++;
      } else if ((last && ANSWER.test(line)) || (answered && AFTER_ANSWER.test(line))) {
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
  if (titleLines) {
    notes.push(`Taken for a title, and not read: ${counted(titleLines, "line")} above the first question.`);
  }
  return questions;
}
