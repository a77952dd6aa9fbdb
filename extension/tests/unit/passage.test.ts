import fc from "fast-check";
import { expect, test } from "vitest";
import type { Mode } from "../../src/annotation";
import { narrowed, passageAt } from "../../src/fields/passage";

/** The passage at the ‸. */
function at(marked: string, mode: Mode = "auto") {
  const { text, choices } = passageAt(marked.replace("‸", ""), marked.indexOf("‸"), mode);
  return [text, ...choices];
}

test.each([
  ["Read 3 books\nRun ‸5 km\nSleep more", ["Run 5 km"]],
  ["Read 3 books‸\nRun 5 km", ["Read 3 books"]],
  ["Read 3 books\n‸Run 5 km", ["Run 5 km"]],
  ["Read 3 books\n‸", ["Read 3 books"]],
  ["1. Read 3 books\n2. ‸", ["Read 3 books"]],
  ["Read 3 books\n\n‸", [""]],
  ["- Read 3 books\n- Run‸ 5 km", ["Run 5 km"]],
  ["3.5 GPA by June‸", ["3.5 GPA by June"]],
  ["Read‸ 3 books\nby Friday", ["Read 3 books\nby Friday"]],
  ["S: read novels\nM: 3 of them\nT: June‸\nS: run", ["S: read novels\nM: 3 of them\nT: June"]],
  ["Read 3 books\nBy Friday I will run‸", ["By Friday I will run"]],
  ["My goals:\na) read more\nb) run‸ 5 km", ["run 5 km"]],
  ["1. Which is a gas?\nA) Ice\nB) Ste‸am\n2. Why?", ["Which is a gas?", "Ice", "Steam"]],
  ["Which is‸ a gas?\n\na. Ice\nb. Steam", ["Which is a gas?", "Ice", "Steam"]],
  ["What happens?\na) Why does ice melt?\nb) Why does it float?‸", ["Why does it float?"]],
])("%j", (marked, expected) => {
  expect(at(marked)).toEqual(expected);
});

test("in a box for questions, any stem takes its choices", () => {
  expect(at("Water boils at\nA) 0\nB) 100‸", "question")).toEqual(["Water boils at", "0", "100"]);
});

test("a paragraph is read whole up to the limit, and by its sentence past it", () => {
  for (const [repeats, whole] of [
    [300, true],
    [3000, false],
  ] as const) {
    const text = `${"We went out. ".repeat(repeats)}I will run.`;
    const passage = narrowed(passageAt(text, text.length, "auto"), text.length);
    expect(passage.text).toBe(whole ? text : "I will run.");
    expect(text.startsWith(passage.text, passage.start)).toBe(true);
  }
});

test("a passage is always the field's own text at its start", () => {
  const unit = fc.constantFrom("\n", " ", "a) ", "1. ", "?", "by ", "T:", "run", "🎯", "- ");
  fc.assert(
    fc.property(
      fc.string({ unit }),
      fc.nat(),
      fc.constantFrom<Mode>("auto", "goal", "question"),
      (text, n, mode) => {
        const passage = passageAt(text, n % (text.length + 1), mode);
        expect(text.slice(passage.start, passage.start + passage.text.length)).toBe(passage.text);
      },
    ),
    { seed: 1, numRuns: 2000 },
  );
});
