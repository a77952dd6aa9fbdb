/** The words on the page that name a field. */

import { ancestorsOf, frameOf, isTextControl } from "./field";
import { type Hint, hintFrom } from "./hints";

const BOXES =
  "textarea, input:not([type]), input[type=text], input[type=date], [contenteditable=true], iframe";
/** What editors call themselves, which says nothing of what they are for. */
const GENERIC = /^(?:rich text|text editor|editor|editing area|your answer)/i;
const LONGEST_LABEL = 300;
const NEIGHBOURS = 8;

function tidy(text: string | null | undefined): string {
  const label =
    text
      ?.slice(0, 10 * LONGEST_LABEL)
      .replace(/\s+/g, " ")
      .trim() ?? "";
  return label.length > LONGEST_LABEL || GENERIC.test(label) ? "" : label;
}

/** A label's own words, without the text of a field that it wraps. */
function wordsOf(node: Node): string {
  if ((node as Element).matches?.(`${BOXES}, select, script, style`)) return "";
  return node.nodeType === Node.TEXT_NODE ? (node as Text).data : [...node.childNodes].map(wordsOf).join("");
}

function givenLabel(box: Element): string {
  const root = box.getRootNode() as Document;
  const named = (box.getAttribute("aria-labelledby")?.split(" ") ?? []).flatMap(
    (id) => root.getElementById(id) ?? [],
  );
  // A label's `for` does nothing for an editable div, but pages write it all the same.
  const labels = isTextControl(box)
    ? box.labels
    : root.querySelectorAll(`label[for="${CSS.escape(box.id)}"]`);
  return (
    tidy(named.map(wordsOf).join(" ")) ||
    tidy(box.getAttribute("aria-label")) ||
    tidy([...(labels ?? [])].map(wordsOf).join(" "))
  );
}

/** The text just before a field, looking past an editor's toolbars to the hidden textarea that it replaces. */
function textBefore(box: Element): string {
  for (const wrapper of [box, ...ancestorsOf(box)].slice(0, 7)) {
    if (wrapper.matches("form, body")) break;
    for (let node = wrapper.previousSibling; node; node = node.previousSibling) {
      const { nodeType } = node;
      if (nodeType === Node.ELEMENT_NODE) {
        const sibling = node as HTMLElement;
        if (sibling.localName === "textarea" && !sibling.offsetWidth) return labelOf(sibling);
        if (sibling.matches(BOXES) || sibling.querySelector(BOXES)) return "";
        if (sibling.localName === "h1") return ""; // It heads the page, not this box.
        if (sibling.matches("button") || sibling.querySelector("button")) continue;
      }
      const words = wordsOf(node);
      if (words.trim()) return tidy(words);
    }
  }
  return "";
}

export function placeholderOf(box: Element): string {
  return tidy(box.getAttribute("placeholder") ?? box.getAttribute("data-placeholder"));
}

export function labelOf(box: Element): string {
  return givenLabel(box) || textBefore(box) || placeholderOf(box);
}

export function hintFor(element: HTMLElement): Hint {
  const box = frameOf(element) ?? element;
  const form = box.closest("fieldset, form, dialog") ?? (box.getRootNode() as Document);
  const boxes = [...form.querySelectorAll(BOXES)];
  const index = boxes.indexOf(box);
  const labels = (from: number, to: number): string[] =>
    boxes
      .slice(Math.max(0, from), Math.max(0, to))
      .filter((other) => other.checkVisibility())
      .map(labelOf);
  const heading = [box.ownerDocument.title, form.querySelector("legend, h1, h2")?.textContent].join(" ");
  const [before, after] = [labels(index - NEIGHBOURS, index), labels(index + 1, index + 1 + NEIGHBOURS)];
  const hint = hintFrom(labelOf(box), heading, before, after);
  return hint.mode === "auto" ? hintFrom(placeholderOf(box), heading, before, after) : hint;
}

/** Names a field across visits, for remembering its mode. Ids come late, since many are made afresh. */
export function keyOf(element: HTMLElement): string {
  const box = frameOf(element) ?? element;
  const { host, pathname } = box.ownerDocument.location;
  const place = (): number => [...(box.getRootNode() as Document).querySelectorAll(BOXES)].indexOf(box);
  return `${host}${pathname} ${box.getAttribute("name") || givenLabel(box) || box.id || place()}`;
}
