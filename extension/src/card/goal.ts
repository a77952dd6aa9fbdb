import { type Evidence, evidenceOf, FACETS, type Facet, type Goal, type Role } from "../annotation";
import { element } from "../dom";
import type { Card } from "./card";

export const FACET_NAMES: Record<Facet, string> = {
  specific: "Specific",
  measurable: "Measurable",
  time_bound: "Time-bound",
};
const FACET_OF: Record<Role, Facet> = { vague: "specific", measure: "measurable", deadline: "time_bound" };

function verdictRow(facet: Facet, met: boolean, evidence: Evidence | undefined): HTMLElement {
  return element(
    "li",
    { class: met ? "met" : "unmet" },
    element("span", { class: "sign", "aria-hidden": "true" }),
    element(
      "span",
      { class: "verdict" },
      element("b", {}, `${FACET_NAMES[facet]}:`),
      met ? " yes " : " not yet ",
    ),
    evidence && element("span", { class: "quoted" }, element("q", { class: evidence.role }, evidence.words)),
  );
}

/** A worksheet's box is judged on its own `facets` alone. With none, only `care` gives it a card. */
export function goalCard(text: string, goal: Goal, facets: readonly Facet[]): Card | null {
  if (goal.care) {
    return {
      title: "",
      badge: "…",
      tone: "care",
      status: [element("p", {}, goal.tip)],
      details: [],
      marks: [],
    };
  }
  if (facets.length === 0) return null;

  const whole = facets.length === FACETS.length;
  const missing = facets.filter((facet) => !goal[facet].met);
  const [next] = missing;
  const marks = evidenceOf(text, goal.spans).filter(({ role }) => facets.includes(FACET_OF[role]));
  const rows = facets.map((facet) =>
    verdictRow(
      facet,
      goal[facet].met,
      marks.find(({ role }) => FACET_OF[role] === facet),
    ),
  );
  const partTip = next ? goal.tips[next] : "This box has what it needs.";
  return {
    title: whole ? "Your goal" : "Part of your goal",
    badge: next ? `${facets.length - missing.length}/${facets.length}` : "✓",
    tone: next ? "plain" : "success",
    status: [
      element("ul", { class: "verdicts" }, ...rows),
      element(
        "p",
        { class: "tip" },
        element("b", {}, next ? "Next step " : whole ? "All three met " : "Done "),
        whole ? goal.tip : partTip,
      ),
      !goal.sure && element("p", { class: "note" }, "Chalknote is not sure about this one."),
    ],
    details: [
      element("p", { class: "note" }, "Attainable and relevant? That is for you and your teacher to judge."),
    ],
    marks,
  };
}
