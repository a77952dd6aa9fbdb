import fc from "fast-check";
import { expect, test } from "vitest";
import manifest from "../../../server/chalknote/model/manifest.json";
import cellCases from "../../../tests/files/cell-cases.json";
import pastedCases from "../../../tests/files/pasted-cases.json";
import { cells } from "../../src/results/cells";
import { tableText } from "../../src/results/copied-table";
import { correctGoal, correctQuestion, trainingRows, undo } from "../../src/results/corrections";
import { readPasted } from "../../src/results/pasted-rows";
import { filledReport, PLACEHOLDER, reportedResults } from "../../src/results/report-file";
import { leastSureFirst, type Results, type Row, type Subject } from "../../src/results/results";

const wording = { tips: manifest.tips, labels: { ...manifest.labels, skills: cellCases.labels.skills } };
const MARKS = { is_goal: true, specific: true, measurable: false, time_bound: false, care: false };
const seeded = { seed: 1, numRuns: 200 };

function rowOf(index: number, text = "get better by May"): Row {
  const item = { id: "pupil-17", name: "Pupil 1", group: "7A", text, choices: [] };
  return { ...item, ...structuredClone(cellCases.rows.at(index)?.row) } as Row;
}

function resultsOf(...rows: Row[]): Results {
  return { subject: "goal", title: "Class", ...wording, rows };
}

test.each(pastedCases)("reads $name as Python does", ({ text, subject, items, notes }) => {
  const table = readPasted(text, subject as Subject);
  const unfilled = { choices: [], name: "", group: "", picture: false, id: expect.any(String) };
  expect(table.chosen.length ? [...table.items.values()] : null).toEqual(
    items?.map((item) => ({ ...unfilled, ...item })) ?? null,
  );
  expect(table.notes).toEqual(notes ?? []);
});

test("of tables side by side, a goal carries the name on its left", () => {
  const { items } = readPasted("Name\tGoal\t\tName\tGoal\nOne\tRun\t\tTwo\tSwim", "goal", ["Column 5"]);
  expect([...items.values()]).toMatchObject([{ name: "Two", text: "Swim" }]);
});

test("makes the cells that Python does", () => {
  for (const [index, { subject, cells: expected }] of cellCases.rows.entries()) {
    expect(cells({ subject: subject as Subject, labels: wording.labels }, rowOf(index))).toEqual(expected);
  }
});

test("the copied table lines up with the pasted one, holds no formula, and can be checked again", () => {
  const copy = (text: string): string => tableText(readPasted(text, "goal"), resultsOf(rowOf(0)), "\t");
  const once = copy("Name\tGoal\n\n=A1\tget better by May");
  expect(once.split("\r\n").map((line) => line.split("\t").slice(0, 4))).toEqual([
    ["Name", "Goal", "Chalknote status", "Chalknote specific"],
    ["", "", "", ""],
    ["'=A1", "get better by May", "ok", "no"],
  ]);
  expect(copy(once)).toBe(once);
});

test("any pasted text is read or refused, and its items lie in its rows", () => {
  const pieces = fc.constantFrom("Goal", "Question", "Name", "\t", "\n", '"', "1. ", "a) ", "b) ", "run far");
  fc.assert(
    fc.property(fc.array(pieces), fc.constantFrom<Subject>("goal", "question"), (parts, subject) => {
      try {
        const { items, rows } = readPasted(parts.join(""), subject);
        for (const [index, { text }] of items) expect(rows[index]?.join(" ")).toContain(text);
      } catch (error) {
        expect(error).toHaveProperty("code", "damaged");
      }
    }),
    seeded,
  );
});

test("a corrected goal's tip and evidence follow its marks, and can be undone", () => {
  const row = rowOf(0);
  correctGoal(row, { ...MARKS, measurable: true }, wording);
  expect(row.goal).toMatchObject({ spans: [], sure: true, tip: expect.stringContaining("By when?") });
  undo(row);
  expect(row).toEqual(rowOf(0));
});

test("corrections are saved in format 1, without names", async () => {
  const [goal, other, care, question] = [
    rowOf(0),
    rowOf(1, "idk"),
    rowOf(2, "stop sleeping"),
    rowOf(-1, "Why?"),
  ];
  correctGoal(goal, MARKS, wording);
  correctGoal(other, { ...MARKS, is_goal: false }, wording);
  correctGoal(care, { ...MARKS, care: true }, wording);
  correctQuestion(
    question,
    { idea: "LS1.A", standard: "", concepts: ["systems", ""], skills: ["S1"] },
    wording,
  );
  const saved = await trainingRows(resultsOf(goal, rowOf(0, "untouched"), other, care, question));
  await expect(saved).toMatchFileSnapshot("../../../tests/files/corrections-1.jsonl");
  expect(saved).not.toMatch(/pupil|7A/i);
});

test("the least sure come first, and rows with nothing to correct last", () => {
  const [sure, unsure, doubtful, blank] = [rowOf(0, "sure"), rowOf(0), rowOf(1), rowOf(3)];
  correctGoal(sure, MARKS, wording);
  expect(leastSureFirst([blank, sure, unsure, doubtful])).toEqual([doubtful, unsure, sure, blank]);
});

test("a saved report gives back any text, and no text can end its script", () => {
  const texts = fc.array(fc.constantFrom("</script>", "<!--", "$&", "\n", "\u2028", PLACEHOLDER, "😀"));
  fc.assert(
    fc.property(texts, (parts) => {
      const results = resultsOf(rowOf(0, parts.join("")));
      const data = filledReport(PLACEHOLDER, results);
      expect(data).not.toContain("<");
      expect(reportedResults(data)).toEqual(results);
    }),
    seeded,
  );
});
