/** The buttons that save or copy the results, corrections included. */

import { button, type Child, element, fill } from "../dom";
import { Refusal } from "../engine/engine";
import { trainingRows } from "./corrections";
import { filledReport } from "./report-file";
import { counted, type Results } from "./results";

export interface Download {
  label: string;
  /** Gives the sentences to show once it is done. */
  run(): Promise<string[]>;
  /** A setting that belongs beside the button. */
  setting?: HTMLElement;
}

export function save(name: string, content: BlobPart): string {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  return `Saved ${name}.`;
}

export function reportDownload(results: Results, template: () => Promise<string>): Download {
  const warning =
    "It opens on the class view, but holds every name and goal: don’t share the file with pupils.";
  return {
    label: "Report (HTML)",
    run: async () => [
      save(`${results.title}-report.html`, filledReport(await template(), results)),
      ...(results.subject === "goal" ? [warning] : []),
    ],
  };
}

function correctionsDownload(results: Results): Download {
  const reminder =
    results.subject === "goal"
      ? "It has no names column, but holds pupils’ own words, which may name someone. Keep it as you keep their work."
      : "It holds the questions’ text.";
  return {
    label: "Corrections for training",
    async run() {
      const count = results.rows.filter(({ corrected }) => corrected).length;
      if (!count) return ["Nothing is corrected yet. Change a label in the table, or tick Checked."];
      const saved = save(`${results.title}-corrections.jsonl`, await trainingRows(results));
      return [`${saved} ${counted(count, "row")}. ${reminder}`];
    },
  };
}

export function problem(error: unknown): HTMLElement {
  const message =
    error instanceof Refusal ? error.message : "That did not work. Reload the page and try again.";
  return element("p", { class: "problem" }, message);
}

export function downloadBar(results: Results, downloads: Download[], onSaved: () => void): Child {
  const outcome = element("div", { role: "status" });

  async function run(download: Download): Promise<void> {
    fill(outcome, element("p", {}, "Working…"));
    try {
      fill(outcome, ...(await download.run()).map((sentence) => element("p", {}, sentence)));
      onSaved();
    } catch (error) {
      fill(outcome, problem(error));
    }
  }

  const all = [...downloads, correctionsDownload(results)];
  const control = (download: Download): HTMLElement => button({}, () => void run(download), download.label);
  return element(
    "div",
    { class: "downloads screen-only", role: "group", "aria-label": "Downloads" },
    element(
      "div",
      { class: "row" },
      element("b", {}, "Save"),
      ...all.filter(({ setting }) => !setting).map(control),
    ),
    ...all.map((one) => one.setting && element("div", { class: "row" }, control(one), one.setting)),
    outcome,
  );
}
