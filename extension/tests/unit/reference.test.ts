/**
 * Replays cases that Python writes, afresh, from the bundle that ships, with a school's skills added.
 *
 * Native and WebAssembly int8 kernels round differently, so a score on a threshold can fall either way.
 * The check is therefore in two parts: from the same scores everything must be the same, to the letter,
 * and the scores must be close.
 */

import { execFile } from "node:child_process";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, describe, expect, test } from "vitest";
import { inExtension, ONNXRUNTIME } from "../../scripts/bundling";
import { type Annotation, evidenceOf, FACETS, type Query } from "../../src/annotation";
import { Annotator } from "../../src/engine/annotator";
import { readBundle, TOKENIZER } from "../../src/engine/bundle";
import { refusalAnswer } from "../../src/engine/engine";
import { loadModel, locateRuntime } from "../../src/engine/runtime";
import { OUTPUTS, type Scores } from "../../src/engine/scores";
import { Splitter } from "../../src/engine/tokens";
import { writeAdaptedModel } from "../browser/support/adapted-model";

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
  skillRuns: Record<string, number[]>;
}

const scratch = await mkdtemp(join(tmpdir(), "chalknote-model-"));
afterAll(() => rm(scratch, { recursive: true }));
const folder = process.env.CHALKNOTE_MODEL ?? (await writeAdaptedModel(scratch));
const { stdout } = await promisify(execFile)(
  process.env.PYTHON ?? "python",
  [inExtension("tests", "reference", "write_cases.py"), folder],
  { maxBuffer: 1e8 },
);
const { hash, cases, runs, skillRuns } = JSON.parse(stdout) as Reference;
const bundle = await readBundle((name) => readFile(join(folder, name)), hash);
const named = cases.map((one) => [JSON.stringify(one.query).slice(0, 90), one] as const);

describe("from Python's scores, the same tokens, verdicts, spans and tips", () => {
  const splitter = new Splitter(bundle.files[TOKENIZER]);
  const annotator = new Annotator(
    bundle,
    async (ids) => runs[ids.join()] ?? expect.fail("Another window"),
    async (ids) => skillRuns[ids.join()] ?? expect.fail("Another window of skills"),
  );

  test.each(named)("%s", async (_, { query, outcome, ids, words }) => {
    const spans = words.map(([start, end]) => ({ role: "vague" as const, start, end }));
    const bounds = evidenceOf(query.text, spans).map(({ start, end }) => ({ start, end }));
    expect(splitter.split(query.text, query.choices)).toEqual({ ids, words: bounds });
    expect(await annotator.annotate(query).catch(refusalAnswer)).toEqual(outcome);
  });
});

locateRuntime(await readFile(ONNXRUNTIME));
const { score, scoreSkills } = await loadModel(bundle);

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

  test.runIf(scoreSkills)("gives Python's skills", async () => {
    expect(Object.keys(skillRuns).length).toBeGreaterThan(30);
    for (const [ids, theirs] of Object.entries(skillRuns)) {
      const found = Array.from((await scoreSkills?.(ids.split(",").map(Number))) ?? []);
      expect(found).toEqual(theirs.map((value) => expect.closeTo(value, 1)));
    }
  });

  test("reaches Python's decisions", async () => {
    const decisions = ({ kind, goal, question }: Annotation): unknown[] => [
      kind,
      ...(goal ? [...FACETS.map((facet) => goal[facet].met), goal.care, goal.spans, goal.tip] : []),
      ...(question ? [question.topic?.code, question.idea?.code, question.standard] : []),
      ...(question?.skills.length ? [question.skills[0]?.code] : []),
      ...(question ? [question.concepts.map(({ code }) => code).sort()] : []),
    ];
    const annotator = new Annotator(bundle, model, scoreSkills);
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
