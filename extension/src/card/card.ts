/** What a card says about an answer. Where it is drawn is the business of `feedback/`. */

import type { Evidence, Facet } from "../annotation";
import { type Child, element } from "../dom";
import type { Answer } from "../engine/engine";
import { goalCard } from "./goal";
import { questionCard } from "./question";

export interface Card {
  title: string;
  /** A few characters that stand for the card while it is closed. */
  badge: string;
  tone: "plain" | "success" | "care";
  /** The verdict, which a screen reader says as it changes. */
  status: Child[];
  details: Child[];
  marks: Evidence[];
}

export function messageCard(message: string): Card {
  return {
    title: "",
    badge: "…",
    tone: "plain",
    status: [element("p", {}, message)],
    details: [],
    marks: [],
  };
}

/** The card for `text`, judged on `facets` if it is a goal. Null when there is nothing to say. */
export function cardFor(text: string, answer: Answer, facets: readonly Facet[]): Card | null {
  if ("error" in answer) return { ...messageCard(answer.error.message), badge: "!" };
  const { goal, question } = answer.annotation;
  const card = goal ? goalCard(text, goal, facets) : question && questionCard(question);
  if (answer.notice) card?.details.push(element("p", { class: "note" }, answer.notice));
  return card;
}
