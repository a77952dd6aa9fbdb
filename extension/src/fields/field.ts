/** A box that someone types into. Nothing here ever writes to one. */

export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** A field's text at one moment: all of it, or as much around the caret as a passage could need. */
export interface Snapshot {
  text: string;
  caret: number;
  /** Where a stretch of the text is now, one box a line, in the viewport of the field's own frame. */
  boxes(start: number, end: number): Box[];
}

export interface Field {
  element: HTMLElement;
  read(): Snapshot;
  /** A hidden node that must be in the document for `boxes` to work. */
  ruler?: HTMLElement;
}

export type TextControl = HTMLInputElement | HTMLTextAreaElement;

export function isTextControl(element: Element): element is TextControl {
  return element.localName === "input" || element.localName === "textarea";
}

/** The frame around an editor that is a whole document, if the page that holds it can be reached. */
export function frameOf(element: HTMLElement): HTMLElement | null {
  return element === document.body ? (window.frameElement as HTMLElement | null) : null;
}

/** An element's ancestors as they are drawn, through slots and out of shadow roots. */
export function* ancestorsOf(element: Element): Generator<Element> {
  const parent =
    element.assignedSlot ?? element.parentElement ?? (element.parentNode as ShadowRoot | null)?.host;
  if (!parent) return;
  yield parent;
  yield* ancestorsOf(parent);
}
