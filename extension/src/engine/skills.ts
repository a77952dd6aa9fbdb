/** A school's own skills, from the second graph of an adapted bundle, as in `chalknote/skills.py`. */

import type { Skill } from "../annotation";
import { type Bundle, damaged, SKILLS_TOKENIZER } from "./bundle";
import { at, rounded, type SkillModel } from "./scores";
import { Splitter, windowStarts } from "./tokens";

export type SkillFinder = (text: string, choices: readonly string[]) => Promise<Skill[]>;

export function skillFinder({ manifest, files }: Bundle, model: SkillModel | undefined): SkillFinder {
  if (!manifest.skills) return async () => [];
  const [{ windows, also }, labels] = [manifest.skills, manifest.labels.skills ?? []];
  const tokenizer = files[SKILLS_TOKENIZER];
  if (!tokenizer || !model) throw damaged("it has skills, but not their files");
  const splitter = new Splitter(tokenizer);

  return async (text, choices) => {
    const { ids } = splitter.split([text, ...choices].join(" "));
    const runs: ArrayLike<number>[] = [];
    for (const start of windowStarts(ids.length, windows)) {
      runs.push(await model(splitter.frame(ids.slice(start, start + windows.size))));
    }
    const mean = (index: number): number => runs.reduce((sum, run) => sum + at(run, index), 0) / runs.length;
    const ranked = labels
      .map((label, index) => ({ ...label, score: mean(index) }))
      .sort((one, other) => other.score - one.score);
    const best = at(ranked, 0).score;
    if (best < mean(labels.length)) return [];
    return ranked
      .filter(({ score }) => score >= Math.min(best, also))
      .map((skill) => ({ ...skill, score: rounded(skill.score) }));
  };
}
