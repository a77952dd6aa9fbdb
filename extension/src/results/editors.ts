/** The controls that correct one row. All are native, so the keyboard works as it does everywhere. */

import { FACETS, type Goal, type Question } from "../annotation";
import { FACET_NAMES } from "../card/goal";
import { element } from "../dom";
import type { Label } from "../engine/manifest";
import { correctGoal, correctQuestion, goalLabels, questionLabels, topicOf } from "./corrections";
import { checkbox, nameOf, option } from "./parts";
import type { Results, Row } from "./results";

export interface Editor {
  /** The contents of one cell for each of `editorHeadings`. */
  cells: HTMLElement[][];
  /** Makes what the controls show the row's labels. */
  apply(): void;
}

const GOAL_BOXES = [
  ["is_goal", "Is a goal"],
  ...FACETS.map((facet) => [facet, FACET_NAMES[facet]] as const),
  ["care", "Care"],
] as const;

export function editorHeadings({ subject, labels }: Results): string[] {
  if (subject === "goal") return GOAL_BOXES.map(([, heading]) => heading);
  return ["Topic and standard", "Crosscutting concepts", ...(labels.skills?.length ? ["Skills"] : [])];
}

export function goalEditor(results: Results, row: Row, goal: Goal, onChange: () => void): Editor {
  const labels = goalLabels(row, goal);
  const boxes = GOAL_BOXES.map(([key, heading]) => {
    const box = checkbox(labels[key], (checked) => {
      labels[key] = checked;
      showFacets();
      onChange();
    });
    box.ariaLabel = `${heading}: ${nameOf(row)}`;
    return box;
  });
  function showFacets(): void {
    for (const box of boxes.slice(1, -1)) box.hidden = labels.care || !labels.is_goal;
  }
  showFacets();
  return { cells: boxes.map((box) => [box]), apply: () => correctGoal(row, labels, results) };
}

function coded({ code, name }: Label): HTMLElement {
  return option(code, `${code} ${name}`);
}

function grouped(label: string, members: readonly Label[]): HTMLElement {
  return element("optgroup", { label }, ...members.map(coded));
}

export function questionEditor(results: Results, row: Row, question: Question, onChange: () => void): Editor {
  const { topics, ideas, standards, concepts, skills = [] } = results.labels;
  const chosen = questionLabels(question);

  function menu(label: string, value: string, none: string, options: HTMLElement[]): HTMLSelectElement {
    const attributes = { "aria-label": `${label}: ${nameOf(row)}` };
    const select = element("select", attributes, option("", none), ...options);
    select.value = value;
    select.addEventListener("change", onChange);
    return select;
  }

  function byTopic(labels: readonly Label[]): HTMLElement[] {
    const members = Map.groupBy(labels, ({ code }) => topicOf(code));
    return topics.map(({ code, name }) => grouped(`${code} ${name}`, members.get(code) ?? []));
  }

  // The topic follows from the idea, so one menu sets both, and they can't disagree.
  const idea = menu("Topic", chosen.idea, "No core idea", byTopic(ideas));
  const standard = menu("Standard", chosen.standard, "No standard", [
    grouped("Closest", question.standards),
    ...byTopic(standards),
  ]);
  const conceptMenus = ["Concept", "Second concept"].map((label, index) => {
    const options = concepts.map(({ code, name }) => option(code, name));
    return menu(label, chosen.concepts[index] ?? "", `No ${label.toLowerCase()}`, options);
  });
  const skillMenus = (skills.length ? [...chosen.skills, ""] : []).map((code, index) => {
    const schemes = [...Map.groupBy(skills, ({ scheme }) => scheme)];
    const options = schemes.map(([scheme, members]) => grouped(scheme, members));
    return menu(`Skill ${index + 1}`, code, "No skill", options);
  });

  function apply(): void {
    const topic = topicOf(idea.value);
    if (topic !== topicOf(chosen.idea) && topic !== topicOf(standard.value)) standard.value = "";
    chosen.idea = idea.value;
    chosen.standard = standard.value;
    chosen.concepts = conceptMenus.map(({ value }) => value);
    if (skills.length) chosen.skills = skillMenus.map(({ value }) => value);
    correctQuestion(row, chosen, results);
  }
  return { cells: [[idea, standard], conceptMenus, ...(skills.length ? [skillMenus] : [])], apply };
}
