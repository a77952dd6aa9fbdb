/** A judged class or bank: what the table and the reports are drawn from. */

import { type Annotation, FACETS, type Goal } from "../annotation";
import type { Manifest } from "../engine/manifest";

export type Subject = "goal" | "question";

export interface Item {
  id: string;
  text: string;
  choices: string[];
  name: string;
  group: string;
  picture?: boolean;
}

/** As in `chalknote/batch/judging.py`. */
export interface Judged extends Annotation {
  status: "ok" | "blank" | "too_long" | "picture" | "doubtful";
  corrected: boolean;
}

export type Row = Item & Judged;

export interface Wording {
  labels: Manifest["labels"];
  tips: Manifest["tips"];
}

export interface Results extends Wording {
  subject: Subject;
  title: string;
  /** The topics and standards of the unit that the teacher chose. */
  unit?: string[];
  rows: Row[];
}

export function needsCare(row: Row): boolean {
  return row.goal?.care ?? false;
}

/** Only these count in the class's shares, and get a slip. */
export function hasMarks(row: Row): row is Row & { goal: Goal } {
  return row.goal !== null && row.status === "ok" && !row.goal.care;
}

export function needsChecking(row: Row): boolean {
  return !row.corrected && (row.status !== "ok" || !(row.goal ?? row.question)?.sure);
}

function confidence({ goal, question, status }: Row): number {
  if (status !== "ok") return 0;
  if (goal) return Math.min(...FACETS.map((key) => (goal[key].met ? goal[key].score : 1 - goal[key].score)));
  // The score of "no topic" is not given, but it is at most what the second topic leaves.
  return question?.topic?.score ?? 1 - (question?.runner_up?.score ?? 0);
}

/** Rows with nothing to correct come last. */
export function leastSureFirst(rows: readonly Row[]): Row[] {
  const rank = (row: Row): number =>
    row.goal || row.question ? confidence(row) + (needsChecking(row) ? 0 : 2) : 4;
  return rows.toSorted((one, other) => rank(one) - rank(other));
}

export const collator = new Intl.Collator(undefined, { numeric: true });

export function byGroupAndName<Kind extends Row>(rows: readonly Kind[]): Kind[] {
  return rows.toSorted(
    (one, other) => collator.compare(one.group, other.group) || collator.compare(one.name, other.name),
  );
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function percent(part: number, whole: number): string {
  return `${whole ? Math.round((100 * part) / whole) : 0}%`;
}
