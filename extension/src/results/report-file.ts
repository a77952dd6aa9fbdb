/** The self-contained report: a page around JSON Lines, as `chalknote/batch/outputs.py` writes it. */

import type { Results } from "./results";

export const TEMPLATE = "report-template.txt";
/** Its first occurrence in the template is where the results go. */
export const PLACEHOLDER = "CHALKNOTE_RESULTS";

export function jsonLines(values: readonly object[]): string {
  // With no "<" in it, nothing that a pupil wrote can end the script element.
  return values.map((value) => `${JSON.stringify(value).replaceAll("<", "\\u003c")}\n`).join("");
}

export function filledReport(template: string, { rows, ...heading }: Results): string {
  return template.replace(PLACEHOLDER, () => jsonLines([heading, ...rows]));
}

export function reportedResults(data: string): Results {
  const [heading, ...rows] = data
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  return { ...heading, rows };
}
