/** Text from the clipboard as a table of items. Cases that Python replays keep it like `chalknote/files`. */

import Papa from "papaparse";
import { Refusal } from "../engine/engine";
import { Columns } from "./pasted-columns";
import { filled, findHeader, fullRowsAbove } from "./pasted-headings";
import { type Asked, hasChoices, isQuiz, readQuiz } from "./pasted-quiz";
import { INSTRUCTION, NUMBERED, PICTURE, RULE } from "./patterns";
import { counted, type Item, type Subject } from "./results";

const MOST_ROWS = 20_000;
const MOST_LISTED = 12;
const LINE_BREAK = /\r\n?|\n/;

export interface PastedTable {
  /** Every row as it was pasted, so that the copy lines up with the sheet that it came from. */
  rows: string[][];
  header: number | null;
  /** The items, by the index of their row. */
  items: Map<number, Item>;
  columns: string[];
  /** Empty if the teacher must choose. */
  chosen: string[];
  /** What was passed over, in sentences for the teacher. */
  notes: string[];
}

function itemOf(number: number, text: string, rest: Partial<Item>): Item {
  const item = { id: "", text, choices: [], name: "", group: "", ...rest };
  return { ...item, id: item.id || `${number}` };
}

/** For questions that were not the rows of a table. */
function newTable(questions: Asked[], notes: string[]): PastedTable {
  const width = questions.reduce((most, { choices }) => Math.max(most, choices.length), 0);
  const headings = ["Question", ...Array.from({ length: width }, (_, index) => `Choice ${index + 1}`)];
  return {
    rows: [headings, ...questions.map(({ text, choices }) => [text, ...choices])],
    header: 0,
    items: new Map(
      questions.map(({ text, choices }, index) => [
        index + 1,
        itemOf(index + 1, text, { choices, picture: PICTURE.test(text) }),
      ]),
    ),
    columns: [],
    chosen: ["Question"],
    notes,
  };
}

/** Two stray quotation marks make one cell of all that lies between. Its lines are then rows alike. */
function unmerged(row: string[]): string[][] {
  if (!row.some((cell) => cell.includes("\t") && cell.includes("\n"))) return [row];
  const typed = row.map((cell) => (cell.includes("\n") ? `"${cell}"` : cell)).join("\t");
  const rows = bareRows(typed);
  const shapes = rows.filter((cells) => cells.some(Boolean)).map((cells) => `${cells.length} ${!cells[0]}`);
  return new Set(shapes).size === 1 ? rows : [row];
}

function bareRows(text: string): string[][] {
  return text.split(LINE_BREAK).map((line) => line.split("\t"));
}

function splitRows(text: string): string[][] {
  const { data, errors } = Papa.parse<string[]>(text, { delimiter: "\t" });
  // Spreadsheets quote only cells of several lines, so a stray quotation mark is the pupil's own.
  const rows = errors.length ? bareRows(text) : data.flatMap(unmerged);
  if (rows.length > MOST_ROWS) {
    throw new Refusal("too_long", `Paste at most ${MOST_ROWS.toLocaleString("en")} rows at a time.`);
  }
  // A word processor puts a tab after each number of a list, which is one column all the same.
  const isList = rows.every(
    ([first = "", ...rest]) => !rest.length || (rest.length === 1 && NUMBERED.exec(first)?.[0] === first),
  );
  return isList ? rows.map((row) => [row.join(" ")]) : rows;
}

/** Microsoft Forms has an account's name, or "anonymous" for its address, beside a name that was typed. */
function pupil(names: string[], emails: string[]): string {
  const words = (text: string): string[] => text.toLowerCase().split(/\s+/);
  const parts: string[] = [];
  for (const name of names) {
    if (!words(name).every((word) => words(parts.join(" ")).includes(word))) parts.push(name);
  }
  return (parts.length ? parts : emails.filter((email) => email !== "anonymous")).join(" ");
}

function rowItems(
  rows: string[][],
  header: number | null,
  columns: Columns,
  subject: Subject,
  chosen: number[],
): Map<number, Item> {
  const asks = subject === "question";
  const [names, emails] = asks ? [[], []] : [columns.names(chosen), columns.having("email").slice(0, 1)];
  const [choices, pictures] = asks ? [columns.choices(), columns.having("picture")] : [[], []];
  const groups = asks ? [] : columns.having("group").slice(0, 1);
  const ids = columns
    .having("id")
    .filter((at) => !chosen.includes(at))
    .slice(0, 1);
  const headings = rows[header ?? -1]?.join("\t");
  const items = new Map<number, Item>();

  for (const [index, row] of rows.entries()) {
    if (index <= (header ?? -1) || !filled(row).length || row.join("\t") === headings) continue;
    const pick = (places: number[]): string[] => filled(places.map((at) => row[at] ?? ""));
    const words = pick(chosen).join(" ");
    const text = columns.headings.length === 1 ? words.replace(NUMBERED, "") : words;
    const [id, name] = [pick(ids).join(""), pupil(pick(names), pick(emails))];
    const options = choices.length === 1 ? filled(pick(choices).join("").split(/[\n|]/)) : pick(choices);
    const picture = asks && (pick(pictures).length > 0 || PICTURE.test(text));
    if ((asks && INSTRUCTION.test(text)) || RULE.test(text + name)) continue;
    // A template numbers its rows, and sets their time limits, before anyone fills them in.
    const onlyNumbered = choices.length
      ? /^[\d.]*$/.test(id)
      : names.length + emails.length > 0 && filled(row).join("\t") === id;
    if (onlyNumbered && !(text || options.length || name || picture)) continue;
    const group = pick(groups).join("");
    items.set(index, itemOf(items.size + 1, text, { id, choices: options, name, group, picture }));
  }
  return items;
}

function passedOver(rows: string[][], header: number | null, unread: string[]): string[] {
  const notes: string[] = [];
  if (header === null) return notes;
  const above = fullRowsAbove(rows, header);
  if (above) {
    notes.push(
      `Taken for a title, and not read: ${counted(above, "row")} above the headings in row ${header + 1}.`,
    );
  }
  if (unread.length) {
    const shown = unread.slice(0, MOST_LISTED).map((label) => `“${label.slice(0, 80)}”`);
    const more = unread.length > MOST_LISTED ? ` and ${unread.length - MOST_LISTED} more` : "";
    notes.push(`Not read: ${shown.join(", ")}${more}. If a text goes on in other columns, choose them too.`);
  }
  return notes;
}

/** A typed quiz has tabs too: in "Name: Date:", after a number or a letter, and between choices on one line. */
function isTable(rows: string[][], header: number | null): boolean {
  if (header === null)
    return rows.some((row) => row.length > 2) && !hasChoices(rows.map(([first = ""]) => first));
  const body = rows.slice(header).filter((row) => filled(row).length);
  return body.filter((row) => row.length > 1).length * 2 > body.length;
}

export function readPasted(text: string, subject: Subject, named: readonly string[] = []): PastedTable {
  const asks = subject === "question";
  const rows = splitRows(text.replace(/[\r\n]+$/, ""));
  const isList = rows.every((row) => row.length === 1);
  const header = findHeader(isList ? rows.map(([line = ""]) => [line.replace(NUMBERED, "")]) : rows, subject);
  const columns = new Columns(rows, header);
  const lines = text.split(LINE_BREAK).map((line) => line.trim());
  if (asks && !isTable(rows, header) && isQuiz(lines)) {
    const notes: string[] = [];
    return newTable(readQuiz(lines, notes), notes);
  }
  const asked = asks && !named.length ? columns.askedInHeader() : [];
  if (asked.length) {
    const questions = asked.map((question) => ({ text: question, choices: [] }));
    return newTable(questions, ["This is a results sheet: its headings were tagged, not pupils’ answers."]);
  }

  const chosen = named.length
    ? named.map((name) => columns.labels.indexOf(name))
    : columns.candidates(subject);
  const table = { rows, header, columns: columns.labels };
  if (!named.length && chosen.length !== 1) return { ...table, items: new Map(), chosen: [], notes: [] };
  const labelsOf = (places: number[]): string[] => places.map((at) => columns.labels[at] ?? "");
  return {
    ...table,
    items: rowItems(rows, header, columns, subject, chosen),
    chosen: labelsOf(chosen),
    notes: passedOver(rows, header, named.length ? [] : labelsOf(columns.otherBoxes(subject, chosen))),
  };
}
