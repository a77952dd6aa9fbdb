/** The pasted table with the new columns added, as text for a spreadsheet. */

import Papa from "papaparse";
import { cells, headings } from "./cells";
import type { PastedTable } from "./pasted-rows";
import { FORMULA } from "./patterns";
import type { Results } from "./results";

export function tableText({ rows, header, items }: PastedTable, results: Results, delimiter: string): string {
  const judged = new Map([...items.keys()].map((index, position) => [index, results.rows[position]]));
  const added = headings(results);
  const present = rows[header ?? -1] ?? [];
  let width = rows.reduce((most, row) => Math.max(most, row.length), 0);
  // A heading left by an earlier run keeps its column.
  const places = added.map((heading) => (present.includes(heading) ? present.indexOf(heading) : width++));

  const extended = (row: string[], values: string[]): string[] =>
    Array.from({ length: width }, (_, at) => values[places.indexOf(at)] ?? row[at] ?? "");
  const table = rows.map((row, index) => {
    const answer = judged.get(index);
    return extended(row, index === header ? added : answer ? cells(results, answer) : []);
  });
  const whole = header === null ? [extended([], added), ...table] : table;
  const inert = whole.map((row) => row.map((cell) => (FORMULA.test(cell) ? `'${cell}` : cell)));
  return Papa.unparse(inert, { delimiter });
}
