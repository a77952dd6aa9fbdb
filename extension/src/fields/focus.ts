import { type Field, isTextControl } from "./field";
import { plainField } from "./plain";
import { isPrivate } from "./private";
import { richField } from "./rich";

function shadowOf(element: Element): ShadowRoot | null | undefined {
  // Only extensions can look into a closed root, and each browser has its own way.
  const inFirefox = (element as { openOrClosedShadowRoot?: ShadowRoot }).openOrClosedShadowRoot;
  if (isTextControl(element) || !(element instanceof HTMLElement)) return null;
  return inFirefox ?? chrome.dom?.openOrClosedShadowRoot(element);
}

/** The element that has the focus, however deep in shadow roots. */
export function focusedElement(): HTMLElement | null {
  // A frame's document keeps its active element when the focus goes elsewhere in the page.
  if (window !== top && !document.hasFocus()) return null;
  let focused = document.activeElement;
  for (let inner = focused; inner; inner = shadowOf(inner)?.activeElement ?? null) focused = inner;
  return focused as HTMLElement | null;
}

export function fieldAt(element: HTMLElement): Field | null {
  const editable = isTextControl(element) ? !element.readOnly : element.isContentEditable;
  if (!editable || isPrivate(element)) return null;
  return isTextControl(element) ? plainField(element) : richField(element);
}
