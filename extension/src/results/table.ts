/** The results as a table, least sure first, in which any label can be corrected. */

import { button, type Child, element, fill } from "../dom";
import { statusWords } from "./cells";
import { undo } from "./corrections";
import { type Editor, editorHeadings, goalEditor, questionEditor } from "./editors";
import { checkbox, each, nameOf, note, shortened, table } from "./parts";
import { counted, leastSureFirst, needsCare, needsChecking, type Results, type Row } from "./results";

const PAGE_ROWS = 50;

/** Why a row is worth a look, if it is. */
export function flag({ subject }: Results, row: Row): Child {
  const second = row.question?.runner_up;
  const doubt = second ? `not sure: could be ${second.code} ${second.name}` : "not sure";
  const plain = row.status === "ok" && !needsCare(row);
  const words = plain ? needsChecking(row) && doubt : statusWords(subject, row);
  return words && element("span", { class: "flag" }, words);
}

export function rowText(row: Row): Child[] {
  return [
    element("span", { class: "who" }, [nameOf(row), row.group].filter(Boolean).join(" · ")),
    element("span", { class: "words" }, shortened(row.text)),
    row.choices.length > 0 && element("span", { class: "who" }, shortened(row.choices.join(" · "), 300)),
  ];
}

function tableRow(results: Results, row: Row, onCorrect: () => void): HTMLElement {
  const heading = element("th", { scope: "row" });
  const slots = editorHeadings(results).map(() => element("td"));
  let editor: Editor | null = null;

  const checked = checkbox(row.corrected, (isChecked) => {
    if (isChecked) return changed();
    undo(row);
    drawControls();
    drawHeading();
    onCorrect();
  });
  checked.ariaLabel = `Checked: ${nameOf(row)}`;

  function drawHeading(): void {
    fill(heading, ...rowText(row), flag(results, row));
    checked.checked = row.corrected;
  }

  // A change leaves the controls in place, so that the keyboard's focus and type-ahead carry on.
  function changed(): void {
    editor?.apply();
    drawHeading();
    onCorrect();
  }

  function drawControls(): void {
    editor = row.goal
      ? goalEditor(results, row, row.goal, changed)
      : row.question && questionEditor(results, row, row.question, changed);
    for (const [column, slot] of slots.entries()) fill(slot, ...(editor?.cells[column] ?? []));
  }

  drawControls();
  drawHeading();
  return element("tr", {}, heading, ...slots, element("td", {}, (row.goal ?? row.question) && checked));
}

export function correctableTable(results: Results, onCorrect: () => void): Child[] {
  const rows = leastSureFirst(results.rows);
  const headings = [results.subject === "goal" ? "Goal" : "Question", ...editorHeadings(results), "Checked"];
  const holder = element("div", { class: `correctable ${results.subject}` });
  const pager = element("div", { class: "row screen-only" });

  function show(start: number): void {
    const end = Math.min(start + PAGE_ROWS, rows.length);
    const body = each(rows.slice(start, end), (row) => tableRow(results, row, onCorrect));
    fill(holder, table(`Rows ${start + 1} to ${end}, least sure first`, headings, body));
    const turnTo = (next: number) => (): void => {
      show(next);
      holder.querySelector<HTMLElement>(".scrolls")?.focus({ preventScroll: true });
      holder.scrollIntoView();
    };
    fill(
      pager,
      start > 0 && button({}, turnTo(start - PAGE_ROWS), "Previous rows"),
      end < rows.length && button({}, turnTo(end), "Next rows"),
      rows.length > PAGE_ROWS && `${start + 1} to ${end} of ${counted(rows.length, "row")}`,
    );
  }

  show(0);
  return [
    note(
      "The least sure come first. Change any label: the reports and downloads follow. ",
      "Tick Checked to agree with a row, or untick it to undo your changes.",
    ),
    holder,
    pager,
  ];
}
