/** The one `<chalknote-feedback>` element: a badge, a card and marks, drawn over the page and outside the field. */

import type { Evidence } from "../annotation";
import type { Card } from "../card/card";
import cardStyles from "../card/card.css?inline";
import { Panel } from "../card/panel";
import { button, element, fill } from "../dom";
import type { EngineName } from "../engine/engine";
import { ancestorsOf, type Box, type Field, frameOf, type Snapshot } from "../fields/field";
import type { FieldMode } from "../protocol";
import { isCovered, isEmpty, outOfFrame, overlap, visibleBox } from "./geometry";
import { watchMovement } from "./movement";
import { placeCard } from "./placement";
import surfaceStyles from "./surface.css?inline";

/** Outside these, everything is inert, hidden from screen readers, or closes them when clicked. */
const ENCLOSURES = ":modal, :popover-open, [aria-modal=true]";
const KEPT_FROM_PAGE = ["pointerdown", "pointerup", "mousedown", "mouseup", "click", "keydown", "keyup"];
const ANNOUNCE_MS = 150;

/** A card that someone closed stays closed for that field until they open it. */
const closedFor = new WeakSet<Element>();

export interface SurfaceOptions {
  field: Field;
  /** Where the card sits on Chalknote's own pages. Without it, the card floats by the field. */
  dock?: HTMLElement | undefined;
  chooseMode(mode: FieldMode): void;
  returnFocus(): void;
  /** The field's text now, and the marks on it. */
  marked(): { snapshot: Snapshot; marks: Evidence[] };
}

function moveTo({ style }: HTMLElement, left: number, top: number): void {
  style.left = `${left}px`;
  style.top = `${top}px`;
}

export class Surface {
  readonly #options: SurfaceOptions;
  /** An editor's frame is too small for a card, and all that is in it gets saved, so we draw around it. */
  readonly #frame: HTMLElement | null;
  readonly #anchor: HTMLElement;
  readonly #host = document.createElement("chalknote-feedback");
  readonly #root = this.#host.attachShadow({ mode: "open" });
  // A popover is drawn in the top layer: over dialogs, and untouched by the page's transforms and clipping.
  readonly #stage = element("div", { class: "stage", popover: "manual" });
  readonly #marks = element("div");
  readonly #badge = button({ class: "badge" }, () => this.setOpen(this.#panel.node.hidden === true));
  readonly #panel: Panel;
  readonly controls: HTMLElement;
  #mounted: AbortController | undefined;
  #redrawing = false;

  constructor(options: SurfaceOptions) {
    const { field, dock, chooseMode } = options;
    this.#options = options;
    this.#frame = frameOf(field.element);
    this.#anchor = this.#frame ?? field.element;
    this.#panel = new Panel({ chooseMode, close: dock ? undefined : () => this.setOpen(false) });
    this.controls = element(
      "section",
      { class: "themed", "aria-label": "Chalknote" },
      !dock && this.#badge,
      this.#panel.node,
    );
    fill(this.#stage, field.ruler, this.#marks, !dock && this.controls);
    const styles = element("style");
    // Firefox exempts an extension's styles from the page's policy only when they are set this way.
    styles.textContent = surfaceStyles + cardStyles;
    this.#root.append(styles, this.#stage, dock ? this.controls : "");

    for (const type of KEPT_FROM_PAGE)
      this.controls.addEventListener(type, (event) => event.stopPropagation());
    // A click works without taking the focus, so the caret stays where it is.
    if (!dock) this.controls.addEventListener("mousedown", (event) => event.preventDefault());
  }

  get isShown(): boolean {
    return this.#host.isConnected;
  }

  get hasFocus(): boolean {
    return this.#root.activeElement !== null;
  }

  show(card: Card, mode: FieldMode, engine?: EngineName): void {
    this.#panel.show(card, mode);
    this.#badge.textContent = card.badge;
    this.#badge.ariaLabel = `Chalknote ${card.badge}`;
    this.#badge.dataset.tone = card.tone;
    if (engine) this.#host.dataset.engine = this.#panel.status.dataset.engine = engine;
    else for (const node of [this.#host, this.#panel.status]) delete node.dataset.engine;
    this.#setCardHidden(card.tone !== "care" && closedFor.has(this.#anchor));
    if (this.isShown) this.draw();
    else this.#mount();
  }

  hide(): void {
    if (this.hasFocus) this.#options.returnFocus();
    this.#mounted?.abort();
    this.#host.remove();
  }

  setOpen(open: boolean): void {
    if (this.#options.dock) return;
    if (!open && this.hasFocus) this.#options.returnFocus();
    closedFor[open ? "delete" : "add"](this.#anchor);
    this.#setCardHidden(!open);
    this.draw();
  }

  focus(): void {
    this.setOpen(true);
    this.#panel.node.querySelector("button")?.focus({ preventScroll: true });
  }

  readonly drawSoon = (): void => {
    if (this.#redrawing || !this.isShown) return;
    this.#redrawing = true;
    requestAnimationFrame(() => {
      this.#redrawing = false;
      this.draw();
    });
  };

  draw(withMarks = true): void {
    if (!this.isShown) return;
    const stage = this.#stage;
    // The page's CSS zoom reaches into the top layer. Undone, our pixels are the viewport's.
    const zoom = stage.currentCSSZoom ?? 1;
    if (Math.abs(zoom - 1) > 0.001) stage.style.zoom = `${Number(stage.style.zoom || 1) / zoom}`;

    const viewport = stage.getBoundingClientRect();
    const visible = visibleBox(this.#anchor, viewport);
    stage.style.visibility = isEmpty(visible) ? "hidden" : "";
    if (isEmpty(visible)) return;

    const { snapshot, marks } = this.#options.marked();
    const boxes = (start: number, end: number): Box[] =>
      snapshot
        .boxes(start, end)
        .map((box) => overlap(this.#frame ? outOfFrame(box, this.#frame) : box, visible))
        .filter((box) => !isEmpty(box));

    if (!this.#options.dock) {
      const { caret } = snapshot;
      this.#placeControls(visible, viewport, () => boxes(Math.max(0, caret - 2), caret).at(-1));
    }
    if (!withMarks) return;
    const drawn = marks
      .flatMap(({ role, start, end }) => boxes(start, end).map((box) => ({ role, box })))
      .filter(({ box }) => !isCovered(box, this.#anchor))
      .map(({ role, box }) => {
        const mark = element("div", { class: `mark ${role}` });
        moveTo(mark, box.left, box.top);
        mark.style.width = `${box.right - box.left}px`;
        mark.style.height = `${box.bottom - box.top}px`;
        return mark;
      });
    fill(this.#marks, ...drawn);
  }

  #placeControls(field: Box, viewport: Box, caretLine: () => Box | undefined): void {
    const card = this.#panel.node;
    const { offsetWidth: width, offsetHeight: height } = this.#badge;
    // Astride the lower edge, clear of the text and of a textarea's resize grip.
    moveTo(this.#badge, field.right - width - 18, Math.min(field.bottom - 7, viewport.bottom - height));
    if (card.hidden) return;
    const size = { width: card.offsetWidth, height: card.scrollHeight + 2 };
    const { left, top, room } = placeCard(
      size,
      field,
      viewport,
      () => caretLine() ?? { ...field, bottom: field.top },
    );
    moveTo(card, left, top);
    card.style.maxHeight = `${room}px`;
  }

  #setCardHidden(hidden: boolean): void {
    this.#panel.node.hidden = hidden;
    this.#badge.ariaExpanded = `${!hidden}`;
  }

  #mount(): void {
    const anchor = this.#anchor;
    const enclosure = [...ancestorsOf(anchor)].find((ancestor) => ancestor.matches(ENCLOSURES));
    (this.#options.dock ?? enclosure ?? anchor.ownerDocument.documentElement).append(this.#host);
    this.#stage.showPopover();

    // A card's first layout is the costliest thing that we do, so the rest waits for a task of its own.
    fill(this.#marks);
    this.draw(false);

    this.#mounted?.abort();
    this.#mounted = new AbortController();
    const { signal } = this.#mounted;
    setTimeout(() => {
      if (signal.aborted) return;
      for (const watched of new Set([anchor, this.#options.field.element])) {
        watchMovement(watched, this.drawSoon, signal);
      }
      this.drawSoon();
    });
    // Screen readers speak a live region when it changes, not when it arrives.
    setTimeout(
      () => this.#panel.status.firstElementChild?.append(element("span", { class: "unseen" }, "\xa0")),
      ANNOUNCE_MS,
    );
  }
}
