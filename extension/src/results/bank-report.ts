/** A question bank: what it covers, what it leaves out, and which tags to check. */

import type { Question } from "../annotation";
import { type Child, element, fill } from "../dom";
import type { Label } from "../engine/manifest";
import { topicOf } from "./corrections";
import { checkbox, each, labelled, note, table } from "./parts";
import { counted, leastSureFirst, needsChecking, percent, type Results, type Row } from "./results";
import { flag, rowText } from "./table";

const SHADES = 4;
const NO_TOPIC: Label = { code: "", name: "No core idea" };
const NO_CONCEPT: Label = { code: "", name: "No concept" };

function figure(value: string, meaning: string): HTMLElement {
  return element("li", {}, element("b", {}, value), ` ${meaning}`);
}

function rowHeading({ code, name }: Label): HTMLElement {
  return element("th", { scope: "row" }, code && element("b", {}, `${code} `), name);
}

function heatMap({ labels }: Results, questions: Question[]): HTMLElement {
  const byTopic = Map.groupBy(questions, ({ topic }) => topic?.code ?? "");
  const columns = [...labels.concepts, NO_CONCEPT];
  const has = ({ concepts }: Question, code: string): boolean =>
    code ? concepts.some((concept) => concept.code === code) : concepts.length === 0;
  const lines = [...labels.topics, NO_TOPIC].map((topic) => {
    const members = byTopic.get(topic.code) ?? [];
    const counts = columns.map(({ code }) => members.filter((question) => has(question, code)).length);
    return { topic, counts, total: members.length };
  });
  const most = Math.max(SHADES, ...lines.flatMap(({ counts }) => counts));
  const cell = (count: number): HTMLElement =>
    element("td", { class: `shade-${Math.ceil((SHADES * count) / most)}` }, `${count}`);
  const body = each(lines, ({ topic, counts, total }) =>
    element("tr", {}, rowHeading(topic), ...counts.map(cell), element("td", {}, `${total}`)),
  );
  const headings = ["Topic", ...columns.map(({ name }) => name), "Questions"];
  return element("div", { class: "heat" }, table("Questions by topic and concept", headings, body));
}

/** The unit is whole topics, or exactly the standards typed. It is kept in `results`, to be saved with them. */
function unitGaps(results: Results, questions: Question[]): Child[] {
  const { topics, standards } = results.labels;
  const covered = new Set(questions.map(({ standard }) => standard));
  const present = new Set(questions.map(({ topic }) => topic?.code));
  const unit = new Set(results.unit ?? topics.map(({ code }) => code).filter((code) => present.has(code)));
  const outcome = element("div");
  const summary = element("p", { role: "status" });
  const typed = element("input", { type: "text", placeholder: "MS-LS1-6, MS-LS2-3", spellcheck: "false" });
  typed.value = [...unit].filter((code) => code !== topicOf(code)).join(", ");

  const boxes = topics.map(({ code, name }) => ({ code, name, box: checkbox(unit.has(code), show) }));

  function show(): void {
    const written = typed.value.toUpperCase().match(/[^\s,;]+/g) ?? [];
    const named = written.map((code) => (code.startsWith("MS-") ? code : `MS-${code}`));
    const ticked = boxes.filter(({ box }) => box.checked).map(({ code }) => code);
    const inUnit = standards.filter(({ code }) =>
      named.length ? named.includes(code) : ticked.includes(topicOf(code)),
    );
    const unknown = written.filter((_, index) => !standards.some(({ code }) => code === named[index]));
    const gaps = inUnit.filter(({ code }) => !covered.has(code));
    for (const { box } of boxes) box.disabled = named.length > 0;
    results.unit = [...ticked, ...named];
    const scope = named.length ? "" : ` (${ticked.join(", ")})`;
    fill(
      summary,
      inUnit.length
        ? `No question covers ${gaps.length} of the unit’s ${counted(inUnit.length, "standard")}${scope}. `
        : "Choose the unit’s topics or standards. ",
      unknown.length > 0 && `Not a middle-school standard: ${unknown.join(", ")}.`,
    );
    const gap = ({ code, name }: Label): HTMLElement => element("li", {}, element("b", {}, code), ` ${name}`);
    fill(outcome, gaps.length > 0 && element("ul", { class: "gaps" }, each(gaps, gap)));
  }

  typed.addEventListener("input", show);
  show();
  const chooser = element(
    "fieldset",
    { class: "screen-only" },
    element("legend", {}, "Your unit’s topics"),
    element("div", { class: "row" }, ...boxes.map(({ code, name, box }) => labelled(`${code} ${name}`, box))),
    element("div", { class: "row" }, labelled("Or only these standards", typed)),
  );
  return [element("h3", {}, "Standards that no question covers"), chooser, summary, outcome];
}

function skillCounts({ labels: { skills = [] } }: Results, questions: Question[]): Child[] {
  const tagged = questions.flatMap((question) => question.skills);
  const byCode = Map.groupBy(tagged, ({ code }) => code);
  const line = (skill: Label): HTMLElement =>
    element("tr", {}, rowHeading(skill), element("td", {}, `${byCode.get(skill.code)?.length ?? "none"}`));
  return [...Map.groupBy(skills, ({ scheme }) => scheme)].flatMap(([scheme, members]) => [
    element("h3", {}, scheme),
    table(scheme, ["Skill", "Questions"], each(members, line)),
  ]);
}

function unsureItems(results: Results, rows: Row[]): Child[] {
  const line = (row: Row): HTMLElement => {
    const topic = row.question && (row.question.topic ?? NO_TOPIC);
    return element(
      "tr",
      {},
      element("th", { scope: "row" }, ...rowText(row)),
      element("td", {}, topic && `${topic.code} ${topic.name}`),
      element("td", {}, flag(results, row)),
    );
  };
  return [
    element("h3", {}, "Questions to check"),
    rows.length
      ? table("Questions to check", ["Question", "Tagged as", "Why"], each(rows, line))
      : element("p", {}, "Chalknote is unsure of none."),
  ];
}

export function bankReport(results: Results): Child[] {
  const questions = results.rows.flatMap(({ question }) => question ?? []);
  const bare = questions.filter(({ concepts }) => !concepts.length).length;
  const unsure = leastSureFirst(results.rows.filter(needsChecking));
  const standards = new Set(questions.flatMap(({ standard }) => standard ?? []));
  return [
    element(
      "ul",
      { class: "figures" },
      figure(`${questions.length}`, "questions tagged"),
      figure(`${standards.size}`, "standards covered"),
      figure(percent(bare, questions.length), "have no crosscutting concept"),
      figure(`${unsure.length}`, "to check"),
    ),
    element("h3", {}, "Topics by crosscutting concepts"),
    heatMap(results, questions),
    note(
      "A question with two concepts counts under both. The NGSS science and engineering practices are not ",
      "judged, so a standard that is covered here may not be assessed in full.",
    ),
    ...skillCounts(results, questions),
    ...unitGaps(results, questions),
    ...unsureItems(results, unsure),
  ];
}
