/** What a field's label says about how to read it. A label only picks the mode: the model does the judging. */

import { FACETS, type Facet, type Mode } from "../annotation";

export interface Hint {
  mode: Mode;
  /** The facets that this box should be asked for. */
  facets: readonly Facet[];
}

export const NO_HINT: Hint = { mode: "auto", facets: FACETS };

/** A box of a worksheet: the whole goal, one facet, or something about the goal that isn't judged. */
type Part = Facet | "goal" | "aside";

export const ABOUT_GOALS = /\b(?:goals?|s\.?m\.?a\.?r\.?t)\b/i;
const GOAL =
  /\b(?:(?:my|your|our|a|one|smart|learning|student|personal|annual|term)\s+(?:[\w-]+\s+){0,2}goals?|learning (?:objective|target|intention)s?|new year.s resolution)\b|^\W*(?:\w+\s+)?(?:goals?|objectives?)(?:\s+(?:for|this|statement)\b|[\W\d]*$|\s*\d*\s*[:(])/i;
const QUESTION =
  /^\W*(?:(?:(?:write|type|enter|add)\s+)?(?:(?:a|the|your)\s+)?(?:science|quiz|test|exam|untitled)\s+question|question(?:\s+(?:text|stem|prompt|title))?)\W*$/i;
const ASIDE =
  /^\W*(?:\w\W+)?(?:attainable|achievable|relevant|realistic|why|who|did|have|reflect\w*|how (?:did|do you feel|is)|what (?:steps|help|might|could|went))\b|\b(?:obstacles?|progress (?:on|towards?)|(?:comments?|feedback|notes?) on)\b/i;
/** Each facet's name, and the other ways in which a worksheet asks for it. */
const FACET_LABELS: Record<Facet, [name: RegExp, asking: RegExp]> = {
  specific: [/\bspecific\b/i, /^S\s*[:(–-]|what exactly|exactly what/i],
  measurable: [/\bmeasure?able\b/i, /^M\s*[:(–-]|how (?:will|can|do) \w+ (?:know|measure|track|tell)/i],
  time_bound: [
    /\btime(?:ly|[ -]?(?:bound|based|frame))\b/i,
    /^T\s*[:(–-]|by when|when (?:will|do)|deadline|(?:due|target|end) date/i,
  ],
};

function partOf(label: string, amongGoals: boolean): Part | undefined {
  const named = FACETS.filter((facet) => FACET_LABELS[facet][0].test(label));
  if (named.length > 1) return amongGoals ? "goal" : undefined;
  // "Specific: what will you do?" heads a worksheet's box; "Specific gravity" and "Be specific" don't.
  const heading = /^\W*(?:\w\W+)?([\w -]+?)\s*(?:$|[:.(*–—]|- |(?:what|how|when)\b)/i.exec(label)?.[1] ?? "";
  if (named[0] && !heading.replace(FACET_LABELS[named[0]][0], "")) return named[0];
  if (amongGoals && ASIDE.test(label)) return "aside";
  const asked = FACETS.filter((facet) => amongGoals && FACET_LABELS[facet][1].test(label));
  const asksForGoal = /\b(?:what|write)\b.*\bgoal\b.*\band\b/i.test(label);
  if (asked.length === 1 && !asksForGoal) return asked[0];
  return GOAL.test(label) ? "goal" : undefined;
}

/**
 * @param label the field's own label
 * @param heading the text that heads its form or page
 * @param before the labels of the boxes before it
 * @param after the labels of the boxes after it
 */
export function hintFrom(label: string, heading: string, before: string[], after: string[]): Hint {
  if (QUESTION.test(label)) return { mode: "question", facets: FACETS };
  const labels = [label, ...before, ...after];
  const amongGoals =
    ABOUT_GOALS.test(`${heading} ${label}`) || labels.some((other) => partOf(other, false) !== undefined);
  const part = partOf(label, amongGoals);
  if (part === undefined) return NO_HINT;
  if (part !== "goal") return { mode: "goal", facets: part === "aside" ? [] : [part] };

  // A goal leaves to the boxes under it what they ask for. One that sums them up is judged whole.
  const parts = after.map((other) => partOf(other, true));
  const nextGoal = parts.indexOf("goal");
  const elsewhere = nextGoal < 0 ? parts : parts.slice(0, nextGoal);
  return {
    mode: "goal",
    facets: FACETS.filter((facet) => facet === "specific" || !elsewhere.includes(facet)),
  };
}
