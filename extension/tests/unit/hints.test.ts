import { expect, test } from "vitest";
import { hintFrom } from "../../src/fields/hints";

function read(label: string, heading = "", before: string[] = [], after: string[] = []): string {
  const { mode, facets } = hintFrom(label, heading, before, after);
  return facets.length === 3 ? mode : `${mode}: ${facets.join(" ")}`;
}

test.each([
  ["My goal for this term", "goal"],
  ["What is your goal this term? *", "goal"],
  ["Goal 2", "goal"],
  ["Reading goal:", "goal"],
  ["Write a SMART goal", "goal"],
  ["Write a specific, measurable and time-bound goal", "goal"],
  ["What is your goal, and by when will you reach it?", "goal"],
  ["Write your goal here. Be specific.", "goal"],
  ["Write a measurable goal", "goal"],
  ["Learning objective", "goal"],
  ["Question text", "question"],
  ["Question", "question"],
  ["Write a science question", "question"],
  ["Specific: what exactly will you do?", "goal: specific"],
  ["S - Specific", "goal: specific"],
  ["Measurable", "goal: measurable"],
  ["How will you measure your goal?", "goal: measurable"],
  ["Time-bound (when?)", "goal: time_bound"],
  ["When will you reach your goal?", "goal: time_bound"],
  ["Why does this goal matter to you?", "goal: "],
  ["Did you meet your goal?", "goal: "],
  // A pupil's answer goes under these.
  ["Question 3", "auto"],
  ["What was the goal of the Apollo missions?", "auto"],
  ["Goals scored", "auto"],
  ["Specific gravity", "auto"],
  ["Describe the fault. Be specific.", "auto"],
  ["Deadline", "auto"],
  ["Comments", "auto"],
  ["", "auto"],
])("%j is read as %j", (label, expected) => {
  expect(read(label)).toBe(expected);
});

test("a worksheet's plain questions are facets only among goals", () => {
  expect(read("By when?", "SMART goals")).toBe("goal: time_bound");
  expect(read("How will you know?", "", ["My goal"])).toBe("goal: measurable");
  expect(read("Achievable", "", ["Specific", "Measurable"])).toBe("goal: ");
  expect(read("Name", "SMART goals")).toBe("auto");
  expect(read("How will you know?", "Fair tests")).toBe("auto");
});

test("a goal's box is not asked for what the boxes under it ask", () => {
  expect(read("My goal", "", [], ["How will you measure it?", "Deadline"])).toBe("goal: specific");
  expect(read("My goal", "", [], ["Deadline"])).toBe("goal: specific measurable");
  expect(read("Goal 1", "", [], ["Goal 2", "Deadline"])).toBe("goal");
  expect(read("My final goal", "", ["Specific", "Measurable", "Time-bound"])).toBe("goal");
});
