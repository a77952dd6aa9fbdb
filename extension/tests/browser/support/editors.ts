import { expect, type Frame, type Locator, type Page } from "@playwright/test";
import type { EditorKind } from "../site/editors";
import { feedback } from "./fixtures";

const TYPED_INTO: Record<EditorKind, string> = {
  textarea: "textarea",
  input: "input",
  contenteditable: ".editable",
  react: "textarea",
  tinymce: "iframe",
  quill: ".ql-editor",
  prosemirror: ".ProseMirror",
};

export const KINDS = Object.keys(TYPED_INTO) as EditorKind[];
export const EDITORS = '<script type="module" src="/editors.js"></script>';
export const HOLDER = '<div class="holder"></div>';

/** Puts an editor into the page's holder, clicks into it, and gives the element that takes the keys. */
export async function openEditor(scope: Page | Frame, kind: EditorKind): Promise<Locator> {
  const holder = scope.locator(".holder");
  await scope.waitForFunction(() => "mountEditor" in window);
  await holder.evaluate((node: HTMLElement, name) => window.mountEditor(name, node), kind);
  const outer = holder.locator(TYPED_INTO[kind]);
  const field = kind === "tinymce" ? outer.contentFrame().locator("body") : outer;
  await field.click();
  return field;
}

/**
 * The words that lie under each mark, found by asking the browser which character is at the mark's two ends.
 * That shares nothing with how marks are placed.
 */
export async function wordsUnderMarks(page: Page, field: Locator): Promise<string[]> {
  const marks = await feedback(page)
    .locator(".mark")
    .evaluateAll((nodes) => nodes.map((node) => node.getBoundingClientRect().toJSON() as DOMRect));
  return field.evaluate((node, boxes) => {
    const { x = 0, y = 0, width = innerWidth } = frameElement?.getBoundingClientRect() ?? {};
    const border = frameElement?.clientLeft ?? 0;
    const scale = (innerWidth + 2 * border) / width;
    const root = node.getRootNode();
    const shadowRoots = root instanceof ShadowRoot ? [root] : [];
    return boxes.map(({ left, right, top, bottom }) => {
      const middle = ((top + bottom) / 2 - y) * scale - border;
      const [from, to] = [left + 1, right - 1].map((end) =>
        document.caretPositionFromPoint((end - x) * scale - border, middle, { shadowRoots }),
      );
      const text = (node as HTMLInputElement).value ?? from?.offsetNode.textContent ?? "";
      return text.slice(from?.offset, to?.offset);
    });
  }, marks);
}

/** The marks lie under exactly the words that the card quotes. */
export async function expectMarksOnQuotedWords(page: Page, field: Locator): Promise<void> {
  const words = (phrases: string[]): string[] => phrases.join(" ").split(/\s+/).filter(Boolean).sort();
  await expect(async () => {
    const quoted = words(await feedback(page).locator("q").allTextContents());
    expect(quoted).not.toEqual([]);
    expect(words(await wordsUnderMarks(page, field))).toEqual(quoted);
  }).toPass({ timeout: 8000, intervals: [50] });
}
