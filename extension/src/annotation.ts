/** The shape of an answer, the same as in `chalknote/results.py`. */

export type Mode = "auto" | "goal" | "question";
export type Kind = "goal" | "question" | "other";
export type Facet = "specific" | "measurable" | "time_bound";
export type Role = "measure" | "deadline" | "vague";

export const FACETS: readonly Facet[] = ["specific", "measurable", "time_bound"];

export interface Verdict {
  met: boolean;
  score: number;
}

/** Offsets count code points, not UTF-16 units: see `evidenceOf`. */
export interface Span {
  role: Role;
  start: number;
  end: number;
}

export interface Goal extends Record<Facet, Verdict> {
  spans: Span[];
  tip: string;
  tips: Partial<Record<Facet, string>>;
  sure: boolean;
  care: boolean;
}

export interface Tag {
  code: string;
  name: string;
  score: number;
}

export interface Skill extends Tag {
  scheme: string;
}

export interface Question {
  topic: Tag | null;
  idea: Tag | null;
  standard: string | null;
  standards: Tag[];
  concepts: Tag[];
  skills: Skill[];
  sure: boolean;
  runner_up: Tag | null;
  prompt: string | null;
}

export interface Annotation {
  kind: Kind;
  goal: Goal | null;
  question: Question | null;
}

export interface Query {
  text: string;
  mode: Mode;
  choices?: string[];
}

/** A span as JavaScript counts, in UTF-16 units, with the words that it holds. */
export interface Evidence extends Span {
  words: string;
}

export function evidenceOf(text: string, spans: readonly Span[]): Evidence[] {
  const points = [...text];
  return spans.map(({ role, start, end }) => {
    const words = points.slice(start, end).join("");
    const offset = points.slice(0, start).join("").length;
    return { role, start: offset, end: offset + words.length, words };
  });
}
