import { readFile } from "node:fs/promises";
import { inExtension } from "../scripts/bundling";

async function spreadOver(file: string, count: number): Promise<string[]> {
  const lines = (await readFile(inExtension("..", "distill", "corpus", file), "utf8")).trim().split("\n");
  const step = Math.floor(lines.length / count);
  return Array.from({ length: count }, (_, index) => JSON.parse(lines[index * step] ?? "").text);
}

const [goals, questions] = await Promise.all([
  spreadOver("dev/dev-pupils.jsonl", 50),
  spreadOver("train/questions-exam.jsonl", 50),
]);

/** A goal, then a question, and so on, taken evenly from the corpus. */
export const TEXTS: string[] = goals.flatMap((goal, index) => [goal, questions[index] ?? ""]);

export function percentile(values: number[], share: number): number {
  return values.toSorted((one, other) => one - other)[Math.ceil(share * values.length) - 1] ?? Number.NaN;
}
