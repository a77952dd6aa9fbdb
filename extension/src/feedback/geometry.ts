/** Where things are in the viewport of the document that Chalknote draws in. */

import { ancestorsOf, type Box } from "../fields/field";

export function overlap(a: Box, b: Box): Box {
  return {
    left: Math.max(a.left, b.left),
    top: Math.max(a.top, b.top),
    right: Math.min(a.right, b.right),
    bottom: Math.min(a.bottom, b.bottom),
  };
}

export function isEmpty({ left, top, right, bottom }: Box): boolean {
  return !(right > left && bottom > top);
}

/** The part of an element that is not scrolled out of sight. */
export function visibleBox(element: Element, viewport: Box): Box {
  let box = overlap(element.getBoundingClientRect(), viewport);
  let { position } = getComputedStyle(element);
  for (const ancestor of ancestorsOf(element)) {
    if (position === "fixed" || ancestor.localName === "body") break;
    const style = getComputedStyle(ancestor);
    if (position === "absolute" && style.position === "static") continue;
    if (style.overflow !== "visible" && !/^(inline|contents)$/.test(style.display)) {
      box = overlap(box, ancestor.getBoundingClientRect());
    }
    position = style.position;
  }
  return box;
}

/** Moves a box from a frame's viewport to that of the page around it. */
export function outOfFrame(box: Box, frame: HTMLElement): Box {
  const outer = frame.getBoundingClientRect();
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  const x = (at: number): number =>
    outer.left + ((at + frame.clientLeft + Number.parseFloat(paddingLeft)) * outer.width) / frame.offsetWidth;
  const y = (at: number): number =>
    outer.top + ((at + frame.clientTop + Number.parseFloat(paddingTop)) * outer.height) / frame.offsetHeight;
  return { left: x(box.left), top: y(box.top), right: x(box.right), bottom: y(box.bottom) };
}

/** Whether something else, such as a sticky header or an editor's menu, lies over the middle of a box. */
export function isCovered(box: Box, element: Element): boolean {
  const root = element.getRootNode() as Document;
  return !element.contains(root.elementFromPoint((box.left + box.right) / 2, (box.top + box.bottom) / 2));
}
