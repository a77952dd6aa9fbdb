/** The extension's paste page: rows or a quiz in, and a table to copy out, with no helper needed. */

import type { Annotation, Query } from "../annotation";
import { button, element } from "../dom";
import { MANIFEST } from "../engine/bundle";
import { type Answer, Refusal } from "../engine/engine";
import { fromShelf } from "../engine/shelf";
import { readSettings } from "../settings";
import { tableText } from "./copied-table";
import { reportDownload, save } from "./downloads";
import { type Source, setUpIntake } from "./intake";
import { note } from "./parts";
import { type PastedTable, readPasted } from "./pasted-rows";
import { TEMPLATE } from "./report-file";
import type { Item, Judged, Subject, Wording } from "./results";

type Ask = (query: Query) => Promise<Answer>;

const TITLES: Record<Subject, string> = { goal: "Pasted goals", question: "Pasted questions" };

async function builtInWording(): Promise<Wording> {
  const { model } = await readSettings();
  const schools = model ? await fromShelf(model) : undefined;
  const { labels, tips } = schools?.manifest ?? (await (await fetch(`model/${MANIFEST}`)).json());
  return { labels, tips };
}

/** A connected helper may run a school's bundle that the extension doesn't hold. */
function learnSkills({ labels }: Wording, answers: Judged[]): void {
  for (const { scheme, code, name } of answers.flatMap(({ question }) => question?.skills ?? [])) {
    labels.skills ??= [];
    if (!labels.skills.some((known) => known.code === code)) labels.skills.push({ scheme, code, name });
  }
}

/** As `judge` in `chalknote/batch/judging.py`. */
async function judge(ask: Ask, subject: Subject, { text, choices, picture }: Item): Promise<Judged> {
  async function annotate(mode: Query["mode"]): Promise<Annotation | null> {
    const answer = await ask({ text, mode, choices });
    if ("annotation" in answer) return answer.annotation;
    if (answer.error.code === "too_long") return null;
    throw new Refusal(answer.error.code, answer.error.message);
  }

  const unforced = await annotate("auto");
  const answer = unforced?.kind === subject ? unforced : unforced && (await annotate(subject));
  if (!answer) return { kind: "other", goal: null, question: null, status: "too_long", corrected: false };
  const status = answer === unforced ? "ok" : answer.kind === subject ? "doubtful" : "blank";
  return { ...answer, status: picture ? "picture" : status, corrected: false };
}

function pastedSource(text: string, pastedAs: Subject, ask: Ask): Source {
  let table: PastedTable;
  let wording: Wording;
  const source: Source = {
    title: "",
    async read(selection) {
      if (!text.trim()) throw new Refusal("empty", "Paste some rows into the box first.");
      const subject = selection.subject ?? pastedAs;
      source.title = TITLES[subject];
      table = readPasted(text, subject, selection.columns);
      const { columns, chosen, notes } = table;
      if (!chosen.length)
        return { subject, columns, chosen, question: `Which column holds the ${subject}s?` };
      const items = [...table.items.values()];
      wording = await builtInWording();
      return { subject, columns, chosen, items, notes, ...wording };
    },
    async judge(subject, items) {
      const answers = await Promise.all(items.map((item) => judge(ask, subject, item)));
      learnSkills(wording, answers);
      return answers;
    },
    downloads: (results) => [
      {
        label: "Copy the table",
        async run() {
          await navigator.clipboard.writeText(tableText(table, results, "\t"));
          return ["Copied. Paste it into an empty sheet."];
        },
      },
      {
        label: "Table (CSV)",
        run: async () => [save(`${results.title}.csv`, `\ufeff${tableText(table, results, ",")}`)],
      },
      reportDownload(results, async () => (await fetch(TEMPLATE)).text()),
    ],
  };
  return source;
}

export function setUpPasteBox(mount: HTMLElement, ask: Ask): void {
  const box = element("textarea", {
    id: "rows",
    rows: "6",
    wrap: "off",
    autocomplete: "off",
    spellcheck: "false",
    "data-chalknote": "off",
  });
  const start = (subject: Subject) => (): void => open(pastedSource(box.value, subject, ask), subject);
  const open = setUpIntake(
    mount,
    element("h2", {}, "A whole class, or a quiz"),
    element("label", { for: "rows" }, "Rows from a spreadsheet, or a numbered quiz with its choices"),
    box,
    note("Copy the row of headings too, if there is one."),
    element(
      "div",
      { class: "row" },
      button({ class: "primary" }, start("goal"), "Check goals"),
      button({ class: "primary" }, start("question"), "Tag questions"),
    ),
  );
}
