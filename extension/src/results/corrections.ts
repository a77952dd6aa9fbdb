/** The teacher's changes to a row, and saving them as rows of the training corpus. */

import { evidenceOf, FACETS, type Facet, type Goal, type Question } from "../annotation";
import { sha256 } from "../engine/digest";
import type { Label } from "../engine/manifest";
import { chooseTips, quote } from "../engine/tips";
import type { Judged, Results, Row, Wording } from "./results";

const FORMAT = 1;
const ROLE_OF = { specific: "vague", measurable: "measure", time_bound: "deadline" } as const;

export interface GoalLabels extends Record<Facet, boolean> {
  is_goal: boolean;
  care: boolean;
}

export interface QuestionLabels {
  idea: string;
  standard: string;
  concepts: string[];
  skills: string[];
}

const modelsAnswers = new WeakMap<Row, Judged>();

/** The answer as it was before any correction. */
export function original(row: Row): Judged {
  const { kind, goal, question, status } = row;
  const answer = modelsAnswers.get(row) ?? { kind, goal, question, status, corrected: false };
  modelsAnswers.set(row, answer);
  return answer;
}

export function undo(row: Row): void {
  Object.assign(row, original(row));
}

export function goalLabels({ status }: Row, goal: Goal): GoalLabels {
  const { specific, measurable, time_bound: timeBound, care } = goal;
  return {
    is_goal: status === "ok",
    specific: specific.met,
    measurable: measurable.met,
    time_bound: timeBound.met,
    care,
  };
}

/** The evidence and the tip follow the new verdicts, so that a slip never contradicts its own marks. */
export function correctGoal(row: Row, labels: GoalLabels, { tips: wording }: Wording): void {
  const before = original(row).goal;
  if (!before) return;
  const kept = FACETS.filter((facet) => labels[facet] === before[facet].met);
  const goal: Goal = { ...before, sure: true, care: labels.care };
  goal.spans = before.spans.filter(({ role }) => !labels.care && kept.some((key) => ROLE_OF[key] === role));
  for (const facet of FACETS) {
    if (!kept.includes(facet)) goal[facet] = { met: labels[facet], score: Number(labels[facet]) };
  }
  if (labels.care) {
    Object.assign(goal, { tip: wording.care, tips: {} });
  } else if (before.care || kept.length < FACETS.length) {
    const evidence = evidenceOf(row.text, before.spans);
    const aim = quote(row.text, evidence[0]?.start ?? 0, wording.quote_words);
    const vague = evidence.find(({ role }) => role === "vague")?.words ?? aim;
    const missing = FACETS.filter((facet) => !labels[facet]);
    Object.assign(goal, chooseTips(row.text, missing, { aim, vague }, wording));
  }
  Object.assign(row, { goal, status: labels.is_goal ? "ok" : "doubtful", corrected: true });
}

export function questionLabels(question: Question): QuestionLabels {
  return {
    idea: question.idea?.code ?? "",
    standard: question.standard ?? "",
    concepts: question.concepts.map(({ code }) => code),
    skills: question.skills.map(({ code }) => code),
  };
}

function certain<Kind extends Label>(known: readonly Kind[], codes: readonly string[]) {
  return [...new Set(codes)].flatMap((code) => {
    const label = known.find((candidate) => candidate.code === code);
    return label ? [{ ...label, score: 1 }] : [];
  });
}

export function topicOf(code: string): string {
  return code.replace(/^MS-/, "").replace(/[.-].*/, "");
}

export function correctQuestion(row: Row, chosen: QuestionLabels, { labels }: Wording): void {
  const before = original(row).question;
  if (!before) return;
  const [standard] = certain(labels.standards, [chosen.standard]);
  const others = before.standards.filter(({ code }) => code !== standard?.code);
  const concepts = certain(labels.concepts, chosen.concepts).map(({ prompt: _, ...tag }) => tag);
  row.question = {
    topic: certain(labels.topics, [topicOf(chosen.idea)])[0] ?? null,
    idea: certain(labels.ideas, [chosen.idea])[0] ?? null,
    standard: standard?.code ?? null,
    standards: [...(standard ? [standard] : []), ...others].slice(0, before.standards.length),
    concepts,
    skills: certain([...(labels.skills ?? []), ...before.skills], chosen.skills),
    sure: true,
    runner_up: null,
    prompt: concepts.length ? null : before.prompt,
  };
  Object.assign(row, { status: row.status === "doubtful" ? "ok" : row.status, corrected: true });
}

function trainingLabels(row: Row, { labels }: Wording): object {
  if (row.question) {
    const { idea, standard, concepts, skills } = questionLabels(row.question);
    return {
      kind: "question",
      choices: row.choices,
      topic: row.question.topic?.code ?? null,
      idea: idea || null,
      standard: standard || null,
      concepts,
      ...(labels.skills?.length ? { skills } : {}),
    };
  }
  // A care text shows no marks, so the teacher has vouched for nothing else about it.
  if (!row.goal || row.goal.care) return { kind: null, care: true };
  const { is_goal: isGoal, ...facets } = goalLabels(row, row.goal);
  return isGoal ? { kind: "goal", ...facets } : { kind: "other", care: false };
}

/** JSON Lines for `chalknote-distill`. A row's id comes from its text: the file's own may name a pupil. */
export async function trainingRows(results: Results): Promise<string> {
  const lines = new Map<string, string>();
  for (const row of results.rows.filter(({ corrected }) => corrected)) {
    const digest = await sha256(new TextEncoder().encode(JSON.stringify([row.text, row.choices])));
    const id = `corrections:${digest.slice(0, 16)}`;
    const fields = { format: FORMAT, id, source: "corrections", text: row.text };
    lines.set(id, `${JSON.stringify({ ...fields, ...trainingLabels(row, results) })}\n`);
  }
  return [...lines.values()].join("");
}
