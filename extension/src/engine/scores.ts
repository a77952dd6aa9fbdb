/** What a bundle's graph says about a text, as in `chalknote/model.py`. */

export const OUTPUTS = [
  "kind",
  "facets",
  "care",
  "evidence",
  "topic",
  "idea",
  "standard",
  "concepts",
  "embedding",
] as const;

/** The graph's outputs for one window, each flat: `evidence` holds a token's roles, then the next token's. */
export type Scores = Record<(typeof OUTPUTS)[number], ArrayLike<number> & Iterable<number>>;

export interface Window {
  start: number;
  scores: Scores;
}

/** Scores the token ids of one window. */
export type Model = (ids: number[]) => Promise<Scores>;
/** The same for an adapted bundle's second graph: a probability for each skill, then for none. */
export type SkillModel = (ids: number[]) => Promise<ArrayLike<number>>;

/** An entry that must be there. A graph that doesn't fit its manifest fails here, and gives no wrong answer. */
export function at<Item>(items: ArrayLike<Item>, index: number): Item {
  const item = items[index];
  if (item === undefined) throw new RangeError("The model's outputs don't fit its manifest.");
  return item;
}

/** The first of the items that score highest. */
export function best<Item>(items: readonly Item[], score: (item: Item) => number): Item {
  return items.reduce((leader, item) => (score(item) > score(leader) ? item : leader));
}

export const asGoal = (window: Window): number => at(window.scores.kind, 0);
export const asQuestion = (window: Window): number => at(window.scores.kind, 1);

export function rounded(score: number): number {
  return Number(score.toFixed(4));
}
