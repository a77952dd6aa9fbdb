/** Editable elements, from a bare `contenteditable` to a full editor, read as lines of plain text. */

import type { Box, Field, Snapshot } from "./field";
import { LONGEST_PASSAGE } from "./passage";

/** Enough characters of the lines around the caret's to hold a question's stem and choices. */
const NEARBY = 1500;
const ENDS_LINE = /^(?:P|DIV|BR|[OU]L)$/;

/** A text node, and where its text starts in the snapshot. */
interface Piece {
  node: Text;
  start: number;
}

export function selectionIn(editor: HTMLElement): Selection | null {
  // Chromium keeps a shadow root's selection from its document.
  const root = editor.getRootNode() as Partial<Document>;
  return root.getSelection?.() ?? document.getSelection();
}

function caretIn(editor: HTMLElement): Range {
  const { focusNode, focusOffset } = selectionIn(editor) ?? {};
  const caret = new Range();
  if (focusNode && editor.contains(focusNode)) caret.setStart(focusNode, focusOffset ?? 0);
  else caret.setStart(editor, editor.childNodes.length);
  return caret;
}

/** The editor's children near the caret: reading a whole book at each pause would make typing lag. */
function childrenNear(editor: HTMLElement, caret: Range): Node[] {
  const children = [...editor.childNodes];
  const here = children.findLastIndex((child) => caret.comparePoint(child, 0) <= 0);
  const reach = (step: number): number => {
    let length = 0;
    for (let index = here + step; ; index += step) {
      const child = children[index];
      if (!child || length > (ENDS_LINE.test(child.nodeName) ? NEARBY : LONGEST_PASSAGE)) return index;
      length += child.textContent?.length ?? 0;
    }
  };
  return children.slice(reach(-1) + 1, reach(1));
}

function read(editor: HTMLElement): Snapshot {
  const point = caretIn(editor);
  const { startContainer: holder, startOffset: offset } = point;
  const next = holder.childNodes[offset];
  const pieces: Piece[] = [];
  let text = "";
  let caret: number | undefined;
  let lineIsOpen = false;

  function visit(node: Node, keepsBreaks: boolean): void {
    if (node === next) caret = text.length;
    if (node.nodeType === Node.TEXT_NODE) {
      const { data } = node as Text;
      if (node === holder) caret = text.length + offset;
      if (!lineIsOpen && !keepsBreaks && !data.trim()) return; // The markup's own indentation.
      pieces.push({ node: node as Text, start: text.length });
      // One character for one, so that offsets hold.
      text += data.replace(keepsBreaks ? /\xa0/g : /[\xa0\n\t]/g, " ");
      lineIsOpen = true;
    } else if (node.nodeType === Node.ELEMENT_NODE) {
      const { display, whiteSpace } = getComputedStyle(node as Element);
      if (display === "none") return;
      const isBlock = !/^(inline|contents|ruby|math)/.test(display);
      if (node.nodeName === "BR" || (isBlock && lineIsOpen)) endLine();
      if (node === next) caret = text.length;
      for (const child of node.childNodes) visit(child, /pre|break/.test(whiteSpace));
      if (node === holder && !next) caret = text.length;
      if (isBlock && lineIsOpen) endLine();
    }
  }

  function endLine(): void {
    text += "\n";
    lineIsOpen = false;
  }

  function boxes(from: number, to: number): Box[] {
    return pieces.flatMap(({ node, start }) => {
      const [first, last] = [Math.max(from - start, 0), Math.min(to - start, node.length)];
      if (first >= last) return [];
      const range = new Range();
      range.setStart(node, first);
      range.setEnd(node, last);
      return [...range.getClientRects()];
    });
  }

  const keepsBreaks = /pre|break/.test(getComputedStyle(editor).whiteSpace);
  for (const child of childrenNear(editor, point)) visit(child, keepsBreaks);
  return { text, caret: Math.min(caret ?? text.length, text.length), boxes };
}

export function richField(editor: HTMLElement): Field {
  return { element: editor, read: () => read(editor) };
}
