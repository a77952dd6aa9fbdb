/** Tokenize, run and read off, as `chalknote/annotator.py` does. The reference cases keep the two alike. */

import type { Annotation, Kind, Query } from "../annotation";
import { type Bundle, TOKENIZER } from "./bundle";
import { Refusal } from "./engine";
import { readGoal } from "./goals";
import type { Manifest } from "./manifest";
import { readQuestion } from "./questions";
import { asGoal, asQuestion, type Model, type SkillModel, type Window } from "./scores";
import { type SkillFinder, skillFinder } from "./skills";
import { Splitter, windowStarts } from "./tokens";

const MOST_CHOICES = 200;

function readKind(windows: Window[], thresholds: Manifest["thresholds"]): Kind {
  const goal = Math.max(...windows.map(asGoal));
  const question = Math.max(...windows.map(asQuestion));
  if (goal >= question) return goal >= thresholds.goal ? "goal" : "other";
  return question >= thresholds.question ? "question" : "other";
}

export class Annotator {
  readonly #manifest: Manifest;
  readonly #splitter: Splitter;
  readonly #model: Model;
  readonly #skills: SkillFinder;

  constructor(bundle: Bundle, model: Model, skillModel?: SkillModel) {
    this.#manifest = bundle.manifest;
    this.#splitter = new Splitter(bundle.files[TOKENIZER]);
    this.#model = model;
    this.#skills = skillFinder(bundle, skillModel);
  }

  /** Judges one goal or tags one question. Throws a `Refusal` for input that is refused. */
  async annotate({ text, mode, choices = [] }: Query): Promise<Annotation> {
    this.#check(text, choices);
    const manifest = this.#manifest;
    const tokens = this.#splitter.split(text, mode === "goal" ? [] : choices);
    if (!tokens.words.length) return { kind: "other", goal: null, question: null };

    const windows: Window[] = [];
    for (const start of windowStarts(tokens.ids.length, manifest.windows)) {
      const ids = this.#splitter.frame(tokens.ids.slice(start, start + manifest.windows.size));
      windows.push({ start, scores: await this.#model(ids) });
    }
    const kind = mode === "auto" ? readKind(windows, manifest.thresholds) : mode;
    // Evidence must lie in the text, not in its choices.
    if (kind === "goal" && tokens.ids.length > tokens.words.length)
      return this.annotate({ text, mode: kind });
    const question = kind === "question" ? readQuestion(windows, manifest) : null;
    if (question) question.skills = await this.#skills(text, choices);
    return {
      kind,
      goal: kind === "goal" ? readGoal(text, tokens, windows, manifest) : null,
      question,
    };
  }

  #check(text: string, choices: string[]): void {
    if (choices.length > MOST_CHOICES) {
      throw new Refusal("too_long", `A question can have at most ${MOST_CHOICES} choices.`);
    }
    const length = [text, ...choices].reduce((total, part) => total + [...part].length, 0);
    const limit = this.#manifest.max_characters;
    if (length > limit) {
      throw new Refusal(
        "too_long",
        `The text is too long: ${length.toLocaleString("en")} characters, and the limit is ` +
          `${limit.toLocaleString("en")}. Check one goal or question at a time.`,
      );
    }
  }
}
