/**
 * Replays cases that Python writes, afresh, from the bundle that ships.
 *
 * Native and WebAssembly int8 kernels round differently, so a score on a threshold can fall either way.
 * The check is therefore in two parts: from the same scores everything must be the same, to the letter,
 * and the scores must be close.
 */

import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { inExtension, ONNXRUNTIME, SHIPPED_MODEL } from "../../scripts/bundling";
import { type Annotation, evidenceOf, FACETS, type Query } from "../../src/annotation";
import { Annotator } from "../../src/engine/annotator";
import { readBundle, TOKENIZER } from "../../src/engine/bundle";
import { refusalAnswer } from "../../src/engine/engine";
import { loadModel, locateRuntime } from "../../src/engine/runtime";
import { OUTPUTS, type Scores } from "../../src/engine/scores";
import { Splitter } from "../../src/engine/tokens";

interface Reference {
  hash: string;
  cases: {
    query: Query;
    outcome: Annotation | { error: object };
    ids: number[];
    words: [number, number][];
  }[];
  /** Python's scores, by the ids of each window. */
  runs: Record<string, Scores>;
}

const folder = process.env.CHALKNOTE_MODEL ?? SHIPPED_MODEL;
const { stdout } = await promisify(execFile)(
  process.env.PYTHON ?? "python",
  [inExtension("tests", "reference", "write_cases.py"), folder],
  { maxBuffer: 1e8 },
);
const { hash, cases, runs } = JSON.parse(stdout) as Reference;
const bundle = await readBundle((name) => readFile(join(folder, name)), hash);
const named = cases.map((one) => [JSON.stringify(one.query).slice(0, 90), one] as const);

describe("from Python's scores, the same tokens, verdicts, spans and tips", () => {
  const splitter = new Splitter(bundle.files[TOKENIZER]);
  const annotator = new Annotator(bundle, async (ids) => runs[ids.join()] ?? expect.fail("Another window"));

  test.each(named)("%s", async (_, { query, outcome, ids, words }) => {
    const spans = words.map(([start, end]) => ({ role: "vague" as const, start, end }));
    const bounds = evidenceOf(query.text, spans).map(({ start, end }) => ({ start, end }));
    expect(splitter.split(query.text, query.choices)).toEqual({ ids, words: bounds });
    expect(await annotator.annotate(query).catch(refusalAnswer)).toEqual(outcome);
  });
});

locateRuntime(await readFile(ONNXRUNTIME));
const { score } = await loadModel(bundle);

describe("onnxruntime-web", { timeout: 60_000 }, () => {
  const ours: Record<string, Scores> = {};
  const model = async (ids: number[]) => (ours[ids.join()] ??= await score(ids));

  test("gives Python's probabilities", async () => {
    for (const name of OUTPUTS.filter((output) => output !== "embedding")) {
      const gaps: number[] = [];
      for (const [ids, scores] of Object.entries(runs)) {
        const values = Array.from((await model(ids.split(",").map(Number)))[name]);
        expect(values).toHaveLength(scores[name].length);
        gaps.push(Math.max(...values.map((value, index) => Math.abs(value - Number(scores[name][index])))));
      }
      gaps.sort((one, other) => one - other);
      expect(gaps[Math.floor(gaps.length / 2)], `${name}, typically`).toBeLessThan(0.02);
      expect(gaps.at(-1), `${name}, at worst`).toBeLessThan(0.3);
    }
  });

  test("reaches Python's decisions", async () => {
    const decisions = ({ kind, goal, question }: Annotation): unknown[] => [
      kind,
      ...(goal ? [...FACETS.map((facet) => goal[facet].met), goal.care, goal.spans, goal.tip] : []),
      ...(question ? [question.topic?.code, question.idea?.code, question.standard] : []),
      ...(question ? [question.concepts.map(({ code }) => code).sort()] : []),
    ];
    const annotator = new Annotator(bundle, model);
    const agreements: boolean[] = [];
    for (const { query, outcome } of cases) {
      if ("error" in outcome) continue;
      const actual = decisions(await annotator.annotate(query)).map((one) => JSON.stringify(one));
      agreements.push(...decisions(outcome).map((one, index) => JSON.stringify(one) === actual[index]));
    }
    const same = agreements.filter(Boolean).length;
    console.info(`${same} of ${agreements.length} decisions are the same in both runtimes.`);
    expect(same / agreements.length).toBeGreaterThan(0.97);
  });
});
