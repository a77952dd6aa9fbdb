/** Reading a goal's verdicts and evidence off the model's scores, as in `chalknote/goals.py`. */

import { FACETS, type Facet, type Goal, type Role, type Span, type Verdict } from "../annotation";
import type { Manifest } from "./manifest";
import { asGoal, at, best, rounded, type Window } from "./scores";
import { chooseTips, quote } from "./tips";
import type { Bounds, Tokens } from "./tokens";

/** In the graph's order. */
const ROLES: readonly Role[] = ["measure", "deadline", "vague"];

/** The evidence that each facet shows, and whether it shows when the facet is met or when it is not. */
const EVIDENCE: Record<Facet, [Role, boolean]> = {
  specific: ["vague", false],
  measurable: ["measure", true],
  time_bound: ["deadline", true],
};

/** A role's score for each token of a window. */
function evidenceFor(role: Role, { scores }: Window): number[] {
  const column = ROLES.indexOf(role);
  return Array.from(scores.evidence).filter((_, index) => index % ROLES.length === column);
}

/** The first and last index of the run whose scores pass this share of the highest by most in sum. */
function bestRun(scores: readonly number[], share: number): [number, number] {
  const threshold = share * Math.max(...scores);
  let run: [number, number] = [0, 0];
  let [bestSum, first, total] = [-Infinity, 0, 0];
  for (const [index, score] of scores.entries()) {
    if (total <= 0) [first, total] = [index, 0];
    total += score - threshold;
    if (total > bestSum) [run, bestSum] = [[first, index], total];
  }
  return run;
}

function marked(role: Role, window: Window, { words }: Tokens, share: number): Bounds {
  const [first, last] = bestRun(evidenceFor(role, window), share);
  return { start: at(words, window.start + first).start, end: at(words, window.start + last).end };
}

/** Even where nothing is marked, the scores for measure and vague words peak inside the aim. */
function aimPosition(window: Window, { words }: Tokens): number {
  const vague = evidenceFor("vague", window);
  const peaks = evidenceFor("measure", window).map((score, index) => Math.max(score, at(vague, index)));
  return at(words, window.start + peaks.indexOf(Math.max(...peaks))).start;
}

/** Judges a goal. A facet is met if it is met in any window that reads as a goal. */
export function readGoal(text: string, tokens: Tokens, windows: Window[], manifest: Manifest): Goal {
  const { thresholds, tips: wording } = manifest;
  const main = best(windows, asGoal);
  const goalWindows = windows.filter((window) => window === main || asGoal(window) >= thresholds.goal_window);
  const care = windows.some(({ scores }) => at(scores.care, 0) >= thresholds.care);
  const codePoints = (units: number): number => [...text.slice(0, units)].length;

  const verdicts = {} as Record<Facet, Verdict>;
  const spans: Span[] = [];
  let [sure, vague] = [true, ""];
  for (const [index, facet] of FACETS.entries()) {
    const scoreIn = ({ scores }: Window): number => at(scores.facets, index);
    const strongest = best(goalWindows, scoreIn);
    const score = scoreIn(strongest);
    const met = score >= thresholds.facets[facet];
    verdicts[facet] = { met, score: rounded(score) };
    sure &&= (met ? score : 1 - score) >= thresholds.sure_facet;
    const [role, shownWhen] = EVIDENCE[facet];
    if (met === shownWhen && !care) {
      const { start, end } = marked(role, met ? strongest : main, tokens, thresholds.evidence);
      spans.push({ role, start: codePoints(start), end: codePoints(end) });
      if (role === "vague") vague = text.slice(start, end);
    }
  }

  const missing = FACETS.filter((facet) => !verdicts[facet].met);
  const aim = quote(text, aimPosition(main, tokens), wording.quote_words);
  return {
    ...verdicts,
    spans: spans.sort((one, other) => one.start - other.start),
    ...(care ? { tip: wording.care, tips: {} } : chooseTips(text, missing, { aim, vague }, wording)),
    sure,
    care,
  };
}
