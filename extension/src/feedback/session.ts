/** Feedback on one field: wait for a pause, judge the passage at the caret, and show the answer. */

import { type Evidence, FACETS, type Mode, type Query } from "../annotation";
import { cardFor, messageCard } from "../card/card";
import { isShortcut } from "../card/panel";
import type { Answer } from "../engine/engine";
import { type Field, isTextControl, type Snapshot } from "../fields/field";
import { type Hint, NO_HINT } from "../fields/hints";
import { narrowed, type Passage, passageAt } from "../fields/passage";
import { selectionIn } from "../fields/rich";
import type { FieldMode } from "../protocol";
import { carriedOver } from "./marks";
import { watchPauses } from "./pauses";
import { Surface } from "./surface";

export interface SessionOptions {
  field: Field;
  /** Null withdraws the card, as when the field has become one that must not be read. */
  judge(query: Query): Promise<Answer | null>;
  signal: AbortSignal;
  dock?: HTMLElement;
  hint?: Hint;
  mode?: FieldMode;
  onModeChosen?(mode: FieldMode): void;
}

const NEITHER = "This doesn’t read as a goal or a question yet. To check it as one, choose below.";
const OFF = "Chalknote is off for this box.";

export class Session {
  readonly #options: SessionOptions;
  readonly #surface: Surface;
  #mode: FieldMode;
  /** Goes up at every keystroke, so that an answer to an older text is known for one. */
  #revision = 0;
  /** The query that the card answers, and the passage that its marks count from. */
  #shown: { key: string; passage: Passage; marks: Evidence[] } | undefined;
  #snapshot: Snapshot | undefined;
  #caret: Range | undefined;

  constructor(options: SessionOptions) {
    const { field, dock, signal } = options;
    this.#options = options;
    this.#mode = options.mode ?? "auto";
    this.#surface = new Surface({
      field,
      dock,
      chooseMode: (mode) => this.chooseMode(mode),
      returnFocus: () => this.#returnFocus(),
      marked: () => this.#marked(),
    });
    watchPauses(field.element, signal, {
      onStir: (edited) => {
        this.#revision++;
        if (edited) this.#snapshot = undefined;
        this.#surface.drawSoon();
      },
      onPause: () => this.check(),
    });
    for (const target of [field.element, this.#surface.controls]) {
      target.addEventListener("keydown", (event) => this.#onKey(event), { signal });
    }
    signal.addEventListener("abort", () => this.#surface.hide());
  }

  get cardHasFocus(): boolean {
    return this.#surface.hasFocus;
  }

  chooseMode(mode: FieldMode): void {
    this.#mode = mode;
    this.#shown = undefined;
    this.#options.onModeChosen?.(mode);
    void this.check();
  }

  /** Judges the passage at the caret now. */
  async check(): Promise<void> {
    const { field, judge, dock, signal, hint = NO_HINT } = this.#options;
    const revision = ++this.#revision;
    if (this.#mode === "off") return this.#sayNothing();
    // While the focus is in the card, an editor has no caret of its own.
    const snapshot = (this.cardHasFocus && this.#snapshot) || field.read();
    const passage = this.#passageIn(snapshot);
    if (!passage.text) return this.#sayNothing();

    const query = { text: passage.text, mode: this.#modelMode, choices: passage.choices };
    const key = JSON.stringify(query);
    if (key === this.#shown?.key) {
      this.#snapshot = snapshot;
      this.#shown.passage = passage;
      return this.#surface.draw();
    }

    const answer = await judge(query);
    if (revision !== this.#revision || signal.aborted) return;
    // Someone who sets a box to Goal by hand wants a whole goal judged, whatever its label says.
    const facets = this.#mode === "goal" && hint.facets.length === 0 ? FACETS : hint.facets;
    const card = answer && cardFor(passage.text, answer, facets);
    const engine = answer && "engine" in answer ? answer.engine : undefined;
    this.#snapshot = snapshot;
    if (!card) this.#sayNothing(Boolean(dock));
    // A failure gets no key, so that it is tried again at the next pause.
    this.#shown = { key: engine ? key : "", passage, marks: card?.marks ?? [] };
    if (card) this.#surface.show(card, this.#mode, engine);
  }

  get #modelMode(): Mode {
    return this.#mode === "goal" || this.#mode === "question"
      ? this.#mode
      : (this.#options.hint?.mode ?? "auto");
  }

  #passageIn({ text, caret }: Snapshot): Passage {
    const passage = passageAt(text, caret, this.#modelMode);
    // On Chalknote's own pages the text was put there to be checked, so a refusal is the honest answer.
    return this.#options.dock ? passage : narrowed(passage, caret);
  }

  /** The card goes, unless someone came to it: then it says why it is empty, and keeps its buttons. */
  #sayNothing(stay = false): void {
    this.#shown = undefined;
    if (!stay && !this.cardHasFocus) this.#surface.hide();
    else this.#surface.show(messageCard(this.#mode === "off" ? OFF : NEITHER), this.#mode);
  }

  /** Until the next answer, marks follow their words through the typing. */
  #marked(): { snapshot: Snapshot; marks: Evidence[] } {
    const shown = this.#shown;
    if (this.#mode === "off") return { snapshot: { text: "", caret: 0, boxes: () => [] }, marks: [] };
    if (!this.#snapshot) {
      this.#snapshot = this.#options.field.read();
      if (shown) {
        const passage = this.#passageIn(this.#snapshot);
        if (passage.text !== shown.passage.text) shown.key = "";
        shown.marks = carriedOver(shown.marks, shown.passage.text, passage.text);
        shown.passage = passage;
      }
    }
    const from = shown?.passage.start ?? 0;
    const marks = shown?.marks.map((mark) => ({ ...mark, start: from + mark.start, end: from + mark.end }));
    return { snapshot: this.#snapshot, marks: marks ?? [] };
  }

  #onKey(event: KeyboardEvent): void {
    const inCard = this.cardHasFocus;
    if (isShortcut(event) || (inCard && event.key === "Escape")) {
      event.preventDefault();
      if (inCard) this.#returnFocus();
      else this.#enterCard();
    } else if (event.key === "Escape" && !event.isComposing && this.#surface.isShown) {
      this.#surface.setOpen(false); // The page hears the key too.
    }
  }

  #enterCard(): void {
    const { element } = this.#options.field;
    const selection = isTextControl(element) ? null : selectionIn(element);
    this.#caret = selection?.rangeCount ? selection.getRangeAt(0).cloneRange() : undefined;
    this.#snapshot = this.#options.field.read();
    if (!this.#surface.isShown) this.#sayNothing(true);
    this.#surface.focus();
  }

  #returnFocus(): void {
    const { element } = this.#options.field;
    if (this.#options.signal.aborted) return;
    element.focus({ preventScroll: true });
    // A textarea keeps its own caret. An editable element's is the document's, which focusing a button can move.
    const caret = this.#caret;
    this.#caret = undefined;
    if (caret)
      selectionIn(element)?.setBaseAndExtent(
        caret.startContainer,
        caret.startOffset,
        caret.endContainer,
        caret.endOffset,
      );
  }
}
