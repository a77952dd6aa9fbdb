/** Text from the clipboard as a table of items. Cases that Python replays keep it like `chalknote/files`. */

import Papa from "papaparse";
import { Refusal } from "../engine/engine";
import { isQuiz, readQuiz } from "./pasted-quiz";
import { INSTRUCTION, NUMBERED, PICTURE, PROMPT, roleOf } from "./patterns";
import { collator, type Item, type Subject } from "./results";

const MOST_ROWS = 20_000;
const SEARCHED_ROWS = 40;
const TITLE_LINES = 4;
const PROSE_WORDS = 3;
const WORDY_ROLES = ["", "goal_box", "question_box"];

export interface PastedTable {
  /** Every row as it was pasted, so that the copy lines up with the sheet that it came from. */
  rows: string[][];
  header: number | null;
  /** The items, by the index of their row. */
  items: Map<number, Item>;
  columns: string[];
  /** Empty if the teacher must choose. */
  chosen: string[];
}

function filled(row: readonly string[]): string[] {
  return row.map((cell) => cell.trim()).filter(Boolean);
}

function medianLow(values: number[]): number {
  return values.toSorted((one, other) => one - other)[(values.length - 1) >> 1] ?? 0;
}

function wordCount(text: string): number {
  return text.trim().split(/\s+/).length;
}

function headerScore(cells: string[]): number {
  const weight = (cell: string): number => {
    const role = roleOf(cell);
    if (["goal", "question", "text"].includes(role)) return 2;
    return Number(role === "goal_box" ? PROMPT.test(cell) : role !== "" && cells.length > 1);
  };
  return cells.reduce((sum, cell) => sum + weight(cell), 0);
}

function findHeader(rows: string[][]): number | null {
  const all = rows.map((row, at) => ({ at, cells: filled(row) }));
  const top = all.filter(({ cells }) => cells.length).slice(0, SEARCHED_ROWS);
  const usual = medianLow(top.map(({ cells }) => cells.length));
  const firstFull = top.find(({ cells }) => cells.length >= usual)?.at;
  const [best] = top
    .filter(({ cells }, position) => cells.length > 1 || (usual === 1 && position < TITLE_LINES))
    .map(({ at, cells }) => ({ at, full: Number(cells.length >= usual), score: headerScore(cells) }))
    .filter(({ at, score }) => score > Number(at !== firstFull))
    .sort((one, other) => other.full - one.full || other.score - one.score);
  return best?.at ?? null;
}

function itemOf(number: number, text: string, rest: Partial<Item>): Item {
  const item = { id: "", text, choices: [], name: "", group: "", ...rest };
  return { ...item, id: item.id || `${number}` };
}

/** For questions that were not the rows of a table. */
function newTable(questions: { text: string; choices: string[] }[]): PastedTable {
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
  };
}

class Columns {
  readonly headings: string[];
  readonly labels: string[];
  readonly #roles: string[];
  readonly #sample: string[][];

  constructor(rows: string[][], header: number | null) {
    const width = rows.reduce((most, row) => Math.max(most, row.length), 0);
    this.headings = Array.from({ length: width }, (_, at) => rows[header ?? -1]?.[at]?.trim() ?? "");
    this.labels = this.headings.map((heading, at, all) =>
      heading && all.indexOf(heading) === all.lastIndexOf(heading) ? heading : `Column ${at + 1}`,
    );
    this.#roles = this.headings.map(roleOf);
    const body = rows.slice((header ?? -1) + 1).filter((row) => filled(row).length);
    this.#sample = body.slice(0, SEARCHED_ROWS);
  }

  having(...roles: string[]): number[] {
    return this.#roles.flatMap((role, at) => (roles.includes(role) ? [at] : []));
  }

  /** The questions of a results sheet, whose rows are pupils' answers. */
  askedInHeader(): string[] {
    const marked = this.having("mark").length > 0;
    const answered = marked || this.having("submitted", "name", "email").length > 0;
    if (!answered || (this.having("question", "choice").length && !marked)) return [];
    const numbered = this.headings.flatMap((heading) => /^\d+: (.*)/s.exec(heading)?.[1] ?? []);
    const fewest = marked || this.having("submitted").length ? 1 : PROSE_WORDS;
    return (numbered.length ? numbered : this.headings).filter(
      (text) => text && WORDY_ROLES.includes(roleOf(text)) && wordCount(text) >= fewest,
    );
  }

  /** The columns that could hold the subject. */
  candidates(subject: Subject): number[] {
    const values = (at: number): string[] => filled(this.#sample.map((row) => row[at] ?? ""));
    const hasWords = (at: number): boolean => values(at).some((cell) => /\p{L}/u.test(cell));
    const usable = (at: number): boolean => hasWords(at) || !values(at).length;
    const pool = this.having("id", ...WORDY_ROLES).filter(hasWords);
    const prose = pool.filter((at) => medianLow(values(at).map(wordCount)) >= PROSE_WORDS);
    const unknown = pool.filter((at) => prose.includes(at) || this.#roles[at] !== "id");
    const tiers = [
      this.having(subject, `${subject}_box`).filter(usable),
      this.having("text").filter(usable),
      this.headings.some(Boolean) ? [] : prose,
    ];
    return tiers.find((tier) => tier.length) ?? unknown;
  }

  choices(): number[] {
    if (this.having("wrong").length) return this.having("right", "wrong");
    const lettered = this.headings.flatMap((heading, at) => (/^[a-h]$/i.test(heading) ? [at] : []));
    const found = [this.having("choice"), lettered].find(({ length }) => length > 1) ?? [];
    return found.sort((one, other) => collator.compare(this.labels[one] ?? "", this.labels[other] ?? ""));
  }
}

function splitRows(text: string): string[][] {
  const { data, errors } = Papa.parse<string[]>(text, { delimiter: "\t" });
  // Spreadsheets quote only cells of several lines, so a stray quotation mark is the pupil's own.
  const rows = errors.length ? text.split(/\r\n?|\n/).map((line) => line.split("\t")) : data;
  if (rows.length > MOST_ROWS) {
    throw new Refusal("too_long", `Paste at most ${MOST_ROWS.toLocaleString("en")} rows at a time.`);
  }
  return rows;
}

export function readPasted(text: string, subject: Subject, named: readonly string[] = []): PastedTable {
  const asks = subject === "question";
  const rows = splitRows(text.replace(/[\r\n]+$/, ""));
  const header = findHeader(rows);
  const columns = new Columns(rows, header);
  const width = columns.headings.length;
  const lines = text.split(/\r\n?|\n/);
  // A word processor puts a tab after each number and letter of a list, which makes two columns at most.
  const isTable = width > 2 || (width === 2 && header !== null);
  if (asks && !isTable && isQuiz(lines)) return newTable(readQuiz(lines));
  const asked = asks && !named.length ? columns.askedInHeader() : [];
  if (asked.length) return newTable(asked.map((question) => ({ text: question, choices: [] })));

  const chosen = named.length
    ? named.map((name) => columns.labels.indexOf(name))
    : columns.candidates(subject);
  const table: PastedTable = { rows, header, items: new Map(), columns: columns.labels, chosen: [] };
  if (!named.length && chosen.length !== 1) return table;
  table.chosen = chosen.map((at) => columns.labels[at] ?? "");

  const beside = header === null && width === 2 && chosen[0] === 1 ? [0] : [];
  const nameColumns = [columns.having("name"), columns.having("email").slice(0, 1), beside];
  const names = asks ? [] : (nameColumns.find((found) => found.length) ?? []);
  const [choices, ids] = [asks ? columns.choices() : [], columns.having("id").slice(0, 1)];
  const [groups, pictures] = [asks ? [] : columns.having("group").slice(0, 1), columns.having("picture")];
  for (const [index, row] of rows.entries()) {
    if (index <= (header ?? -1) || !filled(row).length) continue;
    const pick = (places: number[]): string[] => filled(places.map((at) => row[at] ?? ""));
    const words = pick(chosen).join(" ");
    const unfilled = choices.length > 0 && !words && !pick(choices).length;
    if (unfilled || (asks && INSTRUCTION.test(words))) continue;
    const item = itemOf(table.items.size + 1, width === 1 ? words.replace(NUMBERED, "") : words, {
      id: pick(ids).join(""),
      choices: pick(choices),
      name: pick(names).join(" "),
      group: pick(groups).join(""),
      picture: asks && (pick(pictures).length > 0 || PICTURE.test(words)),
    });
    table.items.set(index, item);
  }
  return table;
}
