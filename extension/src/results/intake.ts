/** From a file or pasted rows to results: the questions asked on the way, and the progress shown. */

import { button, type Child, element, fill } from "../dom";
import { type Download, problem } from "./downloads";
import { checkbox, labelled, note } from "./parts";
import {
  counted,
  type Item,
  type Judged,
  type Results,
  type Row,
  type Subject,
  type Wording,
} from "./results";
import { mayDiscard, resultsView } from "./view";

export interface Selection {
  subject: Subject | null;
  columns: string[];
}

/** What a source holds or, if it could be read in several ways, a `question` for the teacher. */
export type Reading = { subject: Subject | null; columns: string[]; chosen: string[] } & (
  | { question: string }
  | ({ subject: Subject; items: Item[]; notes: string[] } & Wording)
);

export interface Source {
  title: string;
  read(selection: Selection): Promise<Reading>;
  judge(subject: Subject, items: Item[]): Promise<Judged[]>;
  downloads(results: Results, selection: Selection): Download[];
}

/** Few enough that progress is smooth, and that someone typing is never long behind them. */
const BATCH_ITEMS = 25;
const SUBJECT_NAMES: Record<Subject, string> = { goal: "Read as goals", question: "Read as questions" };

function chooser(reading: Reading, choose: (selection: Selection) => void): Child[] {
  const { subject, columns } = reading;
  const boxes = columns.map((name) => ({ name, box: checkbox(reading.chosen.includes(name), () => {}) }));
  const ticked = (): string[] => boxes.filter(({ box }) => box.checked).map(({ name }) => name);
  const subjects = (["goal", "question"] as const).filter((other) => other !== subject);
  return [
    columns.length > 1 &&
      element(
        "fieldset",
        {},
        element("legend", {}, "Columns to read. Tick several to join them."),
        element("div", { class: "row" }, ...boxes.map(({ name, box }) => labelled(name, box))),
      ),
    element(
      "div",
      { class: "row" },
      columns.length > 1 &&
        button({ class: "primary" }, () => choose({ subject, columns: ticked() }), "Read these columns"),
      ...subjects.map((other) =>
        button({}, () => choose({ subject: other, columns: [] }), SUBJECT_NAMES[other]),
      ),
    ),
  ];
}

/** Draws `form` in `mount`, with room below it, and gives the function that opens a source there. */
export function setUpIntake(
  mount: HTMLElement,
  ...form: Child[]
): (source: Source, subject?: Subject) => void {
  const status = element("div", { role: "status" });
  const choices = element("div");
  const place = element("div");
  fill(mount, element("div", { class: "intake screen-only" }, ...form, status, choices), place);
  let latest: object | undefined;

  async function open(source: Source, selection: Selection, turn: object): Promise<void> {
    const choose = (next: Selection): void => start(source, next);
    const reading = await source.read(selection);
    if (turn !== latest) return;
    if ("question" in reading) {
      fill(status, element("p", { class: "problem" }, reading.question));
      fill(choices, ...chooser(reading, choose));
      return choices.querySelector<HTMLElement>("input, button")?.focus();
    }

    const { subject, items, labels, tips, chosen } = reading;
    const progress = element("progress", { max: `${items.length}`, value: "0", "aria-label": "Progress" });
    fill(status, element("p", {}, `Checking ${counted(items.length, subject)}…`));
    fill(choices, progress);
    const rows: Row[] = [];
    while (rows.length < items.length) {
      const batch = items.slice(rows.length, rows.length + BATCH_ITEMS);
      const answers = await source.judge(subject, batch);
      if (turn !== latest) return;
      rows.push(...batch.map((item, index) => ({ ...item, ...(answers[index] as Judged) })));
      progress.value = rows.length;
    }

    const from =
      reading.columns.length && chosen.length ? ` from ${chosen.map((name) => `“${name}”`).join(" + ")}` : "";
    fill(status, note(`Read ${counted(rows.length, subject)}${from}. `, reading.notes.join(" ")));
    const other = element("summary", {}, "Read it another way");
    fill(choices, reading.columns.length > 0 && element("details", {}, other, ...chooser(reading, choose)));
    if (!rows.length) return;
    const results: Results = { subject, title: source.title, labels, tips, rows };
    fill(place, resultsView(results, source.downloads(results, { ...selection, subject }), "table"));
    // Someone may have gone on to type elsewhere on the page while they waited.
    if (!document.activeElement?.matches("textarea")) status.scrollIntoView();
  }

  function start(source: Source, selection: Selection): void {
    if (!mayDiscard()) return;
    const turn = {};
    latest = turn;
    fill(status, element("p", {}, "Reading…"));
    fill(choices, element("progress", { "aria-label": "Progress" }));
    fill(place);
    open(source, selection, turn).catch((error: unknown) => {
      if (turn !== latest) return;
      fill(status, problem(error));
      fill(choices);
    });
  }

  return (source, subject) => start(source, { subject: subject ?? null, columns: [] });
}
