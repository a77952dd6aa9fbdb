/** Reading a question's tags off the model's scores, as in `chalknote/questions.py`. */

import type { Question, Tag } from "../annotation";
import type { Label, Manifest } from "./manifest";
import { asQuestion, at, rounded, type Scores, type Window } from "./scores";

const MOST_CONCEPTS = 2;
const CLOSEST_STANDARDS = 3;

function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** An output's mean over the windows, each weighted by how much it reads as a question. */
export function pooled(windows: Window[], output: keyof Scores): number[] {
  const first = Array.from(at(windows, 0).scores[output]);
  if (windows.length === 1) return first;
  const weight = (window: Window): number => asQuestion(window) + 0.01;
  const total = sum(windows.map(weight));
  return first.map(
    (_, index) => sum(windows.map((window) => at(window.scores[output], index) * weight(window))) / total,
  );
}

/** Labels with their scores, best first. A last score, for none of them, is left out. */
function ranked<Item extends Label>(labels: Item[], scores: number[]): (Item & Tag & { index: number })[] {
  return labels
    .map((label, index) => ({ ...label, index, score: at(scores, index) }))
    .sort((one, other) => other.score - one.score);
}

function tag({ code, name, score }: Tag): Tag {
  return { code, name, score: rounded(score) };
}

export function readQuestion(windows: Window[], { labels, thresholds }: Manifest): Question {
  const [topicScores, standardScores] = [pooled(windows, "topic"), pooled(windows, "standard")];

  const topics = ranked(labels.topics, topicScores);
  const [closest, noTopic] = [at(topics, 0), at(topicScores, labels.topics.length)];
  const topic = closest.score >= noTopic ? closest : null;
  const sure = Math.max(closest.score, noTopic) >= thresholds.sure_topic;
  const idea =
    topic &&
    ranked(labels.ideas, pooled(windows, "idea")).find(({ code }) => code.startsWith(`${topic.code}.`));

  const homes = ranked(labels.standards, standardScores).slice(0, CLOSEST_STANDARDS);
  const hasHome = topic && at(homes, 0).score > at(standardScores, labels.standards.length);

  const concepts = ranked(labels.concepts, pooled(windows, "concepts"));
  const found = concepts.filter(({ index, score }) => score >= at(thresholds.concepts, index));
  return {
    topic: topic && tag(topic),
    idea: idea ? tag(idea) : null,
    standard: hasHome ? at(homes, 0).code : null,
    standards: homes.map(tag),
    concepts: found.slice(0, MOST_CONCEPTS).map(tag),
    skills: [],
    sure,
    runner_up: sure ? null : tag(at(topics, topic ? 1 : 0)),
    prompt: found.length ? null : at(concepts, 0).prompt,
  };
}
