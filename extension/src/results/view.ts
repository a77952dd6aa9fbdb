/** The one piece of code that draws results, for the helper's page, a saved report and the paste page. */

import { button, type Child, element, fill } from "../dom";
import { bankReport } from "./bank-report";
import { classView, slips, teacherView } from "./class-report";
import { type Download, downloadBar } from "./downloads";
import { counted, needsCare, type Results } from "./results";
import { correctableTable } from "./table";

const TABLE = "Table";
const TEACHERS = "Teacher’s view";
const REPORTS: Record<Results["subject"], Record<string, (results: Results) => Child[]>> = {
  goal: { "Class view": classView, [TEACHERS]: teacherView, Slips: slips },
  question: { Report: bankReport },
};

let hasUnsaved = false;
addEventListener("beforeunload", (event) => hasUnsaved && event.preventDefault());

/** Asks before corrections that were never saved are thrown away. */
export function mayDiscard(): boolean {
  hasUnsaved &&= !confirm("Your corrections have not been saved. Discard them?");
  return !hasUnsaved;
}

/** Only the view that is showing is in the page, so nothing else can be printed or projected by mistake. */
export function resultsView(
  results: Results,
  downloads: Download[],
  opening: "table" | "report",
): HTMLElement {
  const reports = REPORTS[results.subject];
  const names = Object.keys(reports);
  const order = opening === "table" ? [TABLE, ...names] : [...names, TABLE];
  const tabs = order.map((name) => button({}, () => show(name), name));
  const body = element("div", { class: "view" });
  const root = element("div", { class: "results" });
  const bar = downloadBar(results, downloads, () => {
    hasUnsaved = false;
  });

  function tableView(): Child[] {
    const care = results.rows.filter(needsCare).length;
    return [
      bar,
      care > 0 &&
        element(
          "p",
          { class: "care row spread" },
          `${counted(care, "answer")} may need care.`,
          button({}, () => show(TEACHERS), "Read first"),
        ),
      ...correctableTable(results, () => {
        hasUnsaved = true;
      }),
    ];
  }

  function show(name: string): void {
    const hadFocus = body.contains(document.activeElement);
    for (const tab of tabs) tab.ariaPressed = `${tab.textContent === name}`;
    root.dataset.view = name;
    fill(body, ...(reports[name]?.(results) ?? tableView()));
    if (hadFocus) tabs[order.indexOf(name)]?.focus();
  }

  fill(
    root,
    element("h2", {}, results.title),
    element(
      "div",
      { class: "row spread screen-only" },
      element("div", { class: "tabs", role: "group", "aria-label": "View" }, ...tabs),
      button({}, () => print(), "Print"),
    ),
    body,
  );
  show(order[0] ?? TABLE);
  return root;
}
