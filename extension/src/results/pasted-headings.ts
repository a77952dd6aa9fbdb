/** Finding the row of headings, as `chalknote/files/headings.py` does. */

import { FIRST_PERSON, OPEN_ENDED, PROMPT, roleOf } from "./patterns";
import type { Subject } from "./results";

export const SEARCHED_ROWS = 40;
const TITLE_LINES = 4;
const LONGEST_STARTER = 6;

export function filled(row: readonly string[]): string[] {
  return row.map((cell) => cell.trim()).filter(Boolean);
}

export function medianLow(values: number[]): number {
  return values.toSorted((one, other) => one - other)[(values.length - 1) >> 1] ?? 0;
}

export function wordCount(text: string): number {
  return text.trim().split(/\s+/).length;
}

/** Of texts that mention a goal, "My goal is…" is a heading. "My goal is to read more…" is a pupil's. */
function asksForGoal(cell: string): boolean {
  if (FIRST_PERSON.test(cell)) return OPEN_ENDED.test(cell) && wordCount(cell) <= LONGEST_STARTER;
  return PROMPT.test(cell);
}

/** How sure it is that each cell is a heading. `below` holds the cells of the next row. */
function cellScores(cells: string[], below: string[], subject: Subject): number[] {
  return cells.map((cell) => {
    const role = roleOf(cell);
    if (["goal", "question", "text"].includes(role)) return 2;
    // Or the first of a list of questions: "What is the aim of a fair test?"
    if (role === "goal_box") return Number(subject === "goal" && asksForGoal(cell));
    // Or the first of "Question 1: …", "Question 2: …"
    if (role === "question_box" && below.map(roleOf).includes(role)) return 0;
    return Number(role !== "" && cells.length > 1);
  });
}

export function findHeader(rows: string[][], subject: Subject): number | null {
  const all = rows.map((row, at) => ({ at, cells: filled(row) }));
  const top = all.filter(({ cells }) => cells.length).slice(0, SEARCHED_ROWS);
  const usual = medianLow(top.map(({ cells }) => cells.length));
  const firstFull = top.find(({ cells }) => cells.length >= usual)?.at;
  const ranked = top.flatMap(({ at, cells }, position) => {
    if (cells.length === 1 && (usual > 1 || position >= TITLE_LINES)) return [];
    const scores = cellScores(cells, top[position + 1]?.cells ?? [], subject);
    if (usual === 1 && at !== firstFull && !scores.includes(2) && scores.includes(0)) return [];
    const score = scores.reduce((sum, one) => sum + one, 0);
    // A row must be as full as the rows below it, so that a title or "Class: 7B" is passed over.
    return score > Number(at !== firstFull) ? [{ at, score, full: Number(cells.length >= usual) }] : [];
  });
  return ranked.sort((one, other) => other.full - one.full || other.score - one.score)[0]?.at ?? null;
}

/** How many rows above the headings are as full as they are, and so may be no title. */
export function fullRowsAbove(rows: string[][], header: number): number {
  const width = filled(rows[header] ?? []).length;
  return rows.slice(0, header).filter((row) => filled(row).length >= width).length;
}
