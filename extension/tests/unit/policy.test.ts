import fc from "fast-check";
import { expect, test } from "vitest";
import { parseCode } from "../../src/engine/code";
import { forbids, parsePolicy } from "../../src/policy";
import schema from "../../src/policy.schema.json";

const CODE = `8737-${"ab".repeat(16)}`;

test.each([
  ["exams.example", "https://exams.example/a", true],
  ["exams.example", "http://maths.exams.example:8080/", true],
  ["exams.example", "https://exams.example./", true],
  ["exams.example", "https://myexams.example/", false],
  ["exams.example", "https://exams.example.org/", false],
  ["exams.example", "https://class.example/?from=exams.example", false],
  [" HTTPS://WWW.Exams.Example/ ", "http://exams.example/", true],
  ["*.exams.example", "https://exams.example/", true],
  ["*://*.exams.example/*", "https://a.exams.example/b", true],
  ["prüfung.example/prüfung", "https://prüfung.example/prüfung/1", true],
  ["lms.example/courses/*/quizzes", "https://lms.example/courses/12/Quizzes/3/take", true],
  ["lms.example/courses/*/quizzes", "https://lms.example/courses/12/pages/goals", false],
  ["lms.example/view.php?id=7", "https://lms.example/view.php?id=7", true],
  ["lms.example/view.php?id=7", "https://lms.example/view.php?id=8", false],
  ["lms.example/#/exam", "https://lms.example/#/exam/2", true],
  ["127.0.0.1:8000", "http://127.0.0.1:8000/", true],
  ["127.0.0.1:8000", "http://127.0.0.1:8001/", false],
  ["exams.example:443", "https://exams.example/", true],
  ["file://*", "file:///exam.html", true],
  ["file://*", "https://class.example/", false],
  ["*", "https://class.example/", true],
  ["*", "file:///exam.html", true],
])("%j against %s: %s", (pattern, address, matches) => {
  expect(forbids(parsePolicy({ blockedSites: [pattern] }), [address])).toBe(matches);
  expect(forbids(parsePolicy({ allowedSites: [pattern] }), [address])).toBe(!matches);
});

test("a block wins, whether it names the tab or the frame", () => {
  const policy = parsePolicy({ allowedSites: ["lms.example"], blockedSites: ["exams.example"] });
  expect(forbids(policy, ["https://lms.example/", "https://tool.example/", "about:blank"])).toBe(false);
  expect(forbids(policy, ["https://lms.example/", "https://exams.example/"])).toBe(true);
  expect(forbids(policy, ["https://exams.example/", "https://lms.example/"])).toBe(true);
});

test("an empty list allows every site, and a list of mistakes none", () => {
  expect(forbids(parsePolicy({ allowedSites: [] }), ["https://a.example/"])).toBe(false);
  expect(forbids(parsePolicy({ allowedSites: ["https://"] }), ["https://a.example/"])).toBe(true);
});

test("a mistake is named, and leaves the rest in force", () => {
  const policy = parsePolicy({ blockedSites: "a.example, b.example", mode: "goals", blockedsite: [] });
  expect(forbids(policy, ["https://b.example/"])).toBe(true);
  expect(policy.problems).toEqual([expect.stringMatching(/^mode/), expect.stringMatching(/^blockedsite /)]);
});

test("every key of the schema is read", () => {
  const values = {
    allowedSites: ["a.example"],
    blockedSites: ["b.example"],
    mode: "Goal",
    helper: CODE,
    modelHash: "AB".repeat(32),
    modelUrl: "https://a.example/model/",
  };
  expect(Object.keys(values)).toEqual(Object.keys(schema.properties));
  expect(parsePolicy(values)).toMatchObject({
    mode: "goal",
    helper: CODE,
    modelHash: "ab".repeat(32),
    problems: [],
  });
  expect(parsePolicy({ ...values, modelUrl: "http://a.example/" }).modelUrl).toBeUndefined();
});

test.each(["http://helper.example:8737", `helper.example:${CODE}`, `80@a.example/${CODE}`, `9${CODE}`, 8737])(
  "the helper %j is refused, and no other is allowed instead",
  (helper) => {
    expect(parsePolicy({ helper })).toEqual({ helper: "", problems: [expect.stringMatching(/^helper/)] });
  },
);

test("no policy can crash the extension or name a helper by anything but a port", () => {
  const value = fc.oneof(fc.jsonValue(), fc.array(fc.oneof(fc.string(), fc.webUrl())), fc.webUrl());
  fc.assert(
    fc.property(fc.dictionary(fc.constantFrom(...Object.keys(schema.properties)), value), (values) => {
      const policy = parsePolicy(values);
      forbids(policy, ["https://class.example/"]);
      return !policy.helper || parseCode(policy.helper) !== null;
    }),
    { seed: 1, numRuns: 500 },
  );
});
