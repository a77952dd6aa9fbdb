/** A card's frame and controls. They stay in place while what it says changes, so the focus is never lost. */

import { button, element, fill } from "../dom";
import type { FieldMode } from "../protocol";
import type { Card } from "./card";
import { MODE_NAMES } from "./modes";

const ON_MAC = navigator.userAgent.includes("Mac");
export const SHORTCUT = `${ON_MAC ? "Control" : "Alt"}+Shift+K`;

export function isShortcut({ key, shiftKey, altKey, ctrlKey, metaKey }: KeyboardEvent): boolean {
  return shiftKey && !metaKey && ctrlKey === ON_MAC && altKey !== ON_MAC && /^k$/i.test(key);
}

export interface PanelActions {
  chooseMode(mode: FieldMode): void;
  /** Left out where the card is part of the page, and so can't be closed or switched off. */
  close?: (() => void) | undefined;
}

export class Panel {
  readonly node: HTMLElement;
  readonly status = element("div", { role: "status" });
  readonly #title = element("b");
  readonly #details = element("div");
  readonly #modes: HTMLButtonElement[];
  #said = "";

  constructor({ chooseMode, close }: PanelActions) {
    const modes = (Object.keys(MODE_NAMES) as FieldMode[]).filter((mode) => close || mode !== "off");
    this.#modes = modes.map((mode) => button({ value: mode }, () => chooseMode(mode), MODE_NAMES[mode]));
    this.node = element(
      "div",
      { class: "card" },
      element(
        "div",
        { class: "head" },
        this.#title,
        close && element("kbd", { title: "Moves to this card and back" }, SHORTCUT),
        close && button({ "aria-label": "Close the card", title: "Close (Esc)" }, close, "×"),
      ),
      this.status,
      this.#details,
      element(
        "div",
        { class: "modes", role: "group", "aria-label": "Read this box as" },
        "Read as",
        ...this.#modes,
      ),
    );
  }

  show(card: Card, mode: FieldMode): void {
    this.node.dataset.tone = card.tone;
    this.#title.textContent = card.title ? `Chalknote · ${card.title}` : "Chalknote";
    for (const choice of this.#modes) choice.ariaPressed = `${choice.value === mode}`;
    // A verdict that hasn't changed is left alone, or a screen reader would say it again at every pause.
    const status = element("div", {}, ...card.status);
    if (status.textContent !== this.#said) fill(this.status, status);
    this.#said = status.textContent;
    fill(this.#details, ...card.details);
  }
}
