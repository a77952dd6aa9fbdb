/** Which columns hold the goals or questions, and which name the pupils, as in `chalknote/files/columns.py`. */

import { filled, medianLow, SEARCHED_ROWS, wordCount } from "./pasted-headings";
import { ABOUT, CANVAS_QUESTION, OPEN_ENDED, roleOf, simplified } from "./patterns";
import { collator, type Subject } from "./results";

const PROSE_WORDS = 3;
const WORDY_ROLES = ["", "goal_box", "question_box"];

export class Columns {
  readonly headings: string[];
  readonly labels: string[];
  readonly #headed: boolean;
  readonly #spellings: string[];
  readonly #roles: string[];
  readonly #sample: string[][];

  constructor(rows: string[][], header: number | null) {
    const width = rows.reduce((most, row) => Math.max(most, row.length), 0);
    const row = rows[header ?? -1] ?? [];
    this.headings = Array.from({ length: width }, (_, at) => (row[at] ?? "").replace(/\s+/g, " ").trim());
    this.#headed = header !== null;
    this.#spellings = this.headings.map(simplified);
    this.labels = this.headings.map((heading, at) =>
      heading && !this.#isRepeated(at) ? heading : `Column ${at + 1}`,
    );
    this.#roles = this.headings.map(roleOf);
    const body = rows.slice((header ?? -1) + 1).filter((cells) => filled(cells).length);
    this.#sample = body.slice(0, SEARCHED_ROWS);
  }

  having(...roles: string[]): number[] {
    return this.#roles.flatMap((role, at) => (roles.includes(role) ? [at] : []));
  }

  /** The questions of a results sheet, whose rows are pupils' answers. Any other sheet has none. */
  askedInHeader(): string[] {
    if (!this.#has("submitted", "name", "email", "mark") || this.#isBank()) return [];
    // Canvas numbers its questions' headings, or in New Quizzes puts each after its "ItemType".
    const numbered = this.headings.filter((text) => CANVAS_QUESTION.test(text));
    const canvas = numbered.length
      ? numbered.map((text) => text.replace(CANVAS_QUESTION, ""))
      : this.headings.filter((_, at) => this.#spellings[at - 1] === "itemtype");
    if (canvas.length) return canvas.filter((text) => !["name", "group", "email"].includes(roleOf(text)));
    // Only a form's own columns make it certain enough that a heading of a word or two is a question.
    const fewest = this.#has("submitted", "mark") ? 1 : PROSE_WORDS;
    const [wordy, options] = [this.having(...WORDY_ROLES), this.having("right", "choice")];
    return this.headings
      .filter((text, at) => wordy.includes(at) || (options.includes(at) && text.endsWith("?")))
      .filter((text) => text && wordCount(text) >= fewest);
  }

  /** The columns that could hold the subject. */
  candidates(subject: Subject): number[] {
    const headed = [this.having(subject, `${subject}_box`), this.having("text")]
      .map((tier) => tier.filter((at) => this.#hasWords(at) || !this.#values(at).length))
      .find((tier) => tier.length);
    if (headed?.every((at) => this.#onlyMentionsGoal(at))) {
      return [...headed, ...this.otherBoxes(subject, headed).filter((at) => this.#isProse(at))];
    }
    if (headed) return headed;
    const pool = this.having("id", ...WORDY_ROLES).filter((at) => this.#hasWords(at));
    const prose = pool.filter((at) => this.#isProse(at));
    const unknown = pool.filter((at) => prose.includes(at) || this.#roles[at] !== "id");
    return [this.#headed ? [] : prose, unknown].find((tier) => tier.length) ?? this.having(subject, "text");
  }

  /** The headed columns that may hold more of the same goal, or a question's background. */
  otherBoxes(subject: Subject, chosen: number[]): number[] {
    return this.having(...WORDY_ROLES).filter((at) => {
      const heading = this.headings[at];
      if (!heading || chosen.includes(at) || !this.#values(at).length) return false;
      return this.#isProse(at) || (subject === "goal" && OPEN_ENDED.test(heading));
    });
  }

  /** The columns that name the pupil who wrote in the `chosen` ones. */
  names(chosen: number[]): number[] {
    const [first = 0] = chosen;
    const free = (at: number): boolean => !chosen.includes(at);
    if (!this.#headed) {
      const before = [...this.headings.keys()].filter(
        (at) => at < first && free(at) && this.#values(at).length,
      );
      return this.headings.length === 2 ? before : before.filter((at) => this.#mayBeNames(at));
    }
    const found = this.having("name").filter(free);
    if (!this.#isRepeated(first)) return found;
    // Tables side by side: each goal belongs to the nearest name on its left.
    const nearestTo = (column: number, like: number): number | undefined =>
      found.findLast((at) => at < column && this.#spellings[at] === this.#spellings[like]);
    const nearest = found.filter((at) => chosen.some((column) => nearestTo(column, at) === at));
    return nearest.length ? nearest : found;
  }

  choices(): number[] {
    if (this.#has("wrong")) return this.having("right", "wrong");
    const lettered = this.headings.flatMap((heading, at) => (/^[a-h]$/i.test(heading) ? [at] : []));
    const found = this.#has("choice") || lettered.length < 2 ? this.having("choice") : lettered;
    return found.sort((one, other) => collator.compare(this.labels[one] ?? "", this.labels[other] ?? ""));
  }

  /** Whether the questions are in the cells, although a column is headed "Name" or "Timestamp". */
  #isBank(): boolean {
    if (this.#has("mark")) return false;
    const holdsQuestions = (at: number): boolean =>
      this.#values(at).filter((cell) => cell.includes("?")).length * 2 > this.#values(at).length;
    const wordy = this.having(...WORDY_ROLES);
    const asking = wordy.some((at) => this.headings[at]?.endsWith("?"));
    if (this.#has("question")) {
      const unlike = !this.having("question").some(holdsQuestions);
      return this.#has("choice") || !(asking && unlike && this.#has("submitted"));
    }
    if (this.having("choice").length > 1) return true;
    return !(asking || this.#has("submitted")) && wordy.some(holdsQuestions);
  }

  #onlyMentionsGoal(at: number): boolean {
    const heading = this.#spellings[at] ?? "";
    const short = !heading.includes("what") && this.#values(at).length > 0 && !this.#isProse(at);
    return this.#roles[at] === "goal_box" && (short || ABOUT.test(heading));
  }

  #has(...roles: string[]): boolean {
    return this.having(...roles).length > 0;
  }

  #isRepeated(at: number): boolean {
    const spelling = this.#spellings[at] ?? "";
    return this.#spellings.indexOf(spelling) !== this.#spellings.lastIndexOf(spelling);
  }

  #mayBeNames(at: number): boolean {
    return !/\d/.test(this.#values(at)[0] ?? "") && !this.#isProse(at);
  }

  #values(at: number): string[] {
    return filled(this.#sample.map((row) => row[at] ?? ""));
  }

  #hasWords(at: number): boolean {
    return this.#values(at).some((cell) => /\p{L}/u.test(cell));
  }

  #isProse(at: number): boolean {
    return medianLow(this.#values(at).map(wordCount)) >= PROSE_WORDS;
  }
}
