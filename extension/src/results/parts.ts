/** Small pieces that the table and the reports share. */

import { type Child, element } from "../dom";
import type { Row } from "./results";

/** Draws each value. A long list can't be spread into `element`'s arguments. */
export function each<Value>(values: Iterable<Value>, draw: (value: Value) => Node): DocumentFragment {
  const fragment = document.createDocumentFragment();
  for (const value of values) fragment.append(draw(value));
  return fragment;
}

export function table(label: string, headings: readonly Child[], rows: Node): HTMLElement {
  const head = element("tr", {}, ...headings.map((heading) => element("th", { scope: "col" }, heading)));
  return element(
    "div",
    { class: "scrolls", role: "group", "aria-label": label, tabindex: "0" },
    element("table", { "aria-label": label }, element("thead", {}, head), element("tbody", {}, rows)),
  );
}

export function note(...children: Child[]): HTMLElement {
  return element("p", { class: "quiet" }, ...children);
}

export function checkbox(checked: boolean, onChange: (checked: boolean) => void): HTMLInputElement {
  const box = element("input", { type: "checkbox" });
  box.checked = checked;
  box.addEventListener("change", () => onChange(box.checked));
  return box;
}

export function option(value: string, words: string): HTMLOptionElement {
  return element("option", { value }, words);
}

export function labelled(words: string, control: HTMLElement): HTMLElement {
  const isBox = control.matches("[type=checkbox]");
  return element("label", { class: "field" }, ...(isBox ? [control, words] : [words, control]));
}

/** Who or which a row is, in a few words. */
export function nameOf({ name, id }: Row): string {
  return name || (/^\d+$/.test(id) ? `No. ${id}` : id);
}

export function shortened(text: string, most = 600): string {
  return text.length > most ? `${[...text].slice(0, most).join("")}…` : text;
}
