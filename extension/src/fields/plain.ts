/** Textareas and inputs. Browsers don't say where their words are, so a hidden copy is laid out alike. */

import { element } from "../dom";
import type { Box, Field, TextControl } from "./field";

const SHAPES_TEXT =
  /^(font|text-(align|indent|transform|rendering|wrap)|letter-spacing|word-|white-space|overflow-wrap|line-|tab-size|hyphens|direction|unicode-bidi)/;

/** The width that lines wrap at. `clientWidth` knows of scroll bars but is rounded, which would move wraps. */
function lineWidth(control: TextControl, style: CSSStyleDeclaration): number {
  const sum = (...lengths: string[]): number =>
    lengths.reduce((total, px) => total + Number.parseFloat(px), 0);
  const padding = sum(style.paddingLeft, style.paddingRight);
  const trim =
    style.boxSizing === "border-box" ? padding + sum(style.borderLeftWidth, style.borderRightWidth) : 0;
  const exact = sum(style.width) - trim;
  if (control.localName === "input") return exact;
  return exact - Math.round(exact - (control.clientWidth - padding));
}

export function plainField(control: TextControl): Field {
  const ruler = element("div", { class: "ruler" });
  // Two blocks, so that typing in one line doesn't lay out all those above it again.
  const [above, line] = [element("div"), element("div")];
  ruler.attachShadow({ mode: "closed" }).append(above, line);
  const style = getComputedStyle(control);
  let copied: string[] | undefined;

  function layOut(text: string, start: number, end: number): number {
    copied ??= [...style].filter((name) => SHAPES_TEXT.test(name));
    for (const name of copied) ruler.style.setProperty(name, style.getPropertyValue(name));
    ruler.style.width = `${lineWidth(control, style)}px`;
    ruler.style.zoom = `${control.currentCSSZoom ?? 1}`;
    ruler.lang = control.closest<HTMLElement>("[lang]")?.lang ?? "";
    if (control.localName === "input") {
      const padding = Number.parseFloat(style.paddingTop) + Number.parseFloat(style.paddingBottom);
      ruler.style.whiteSpace = "pre";
      ruler.style.lineHeight = `${control.clientHeight - padding}px`;
    }
    const first = text.slice(0, start).lastIndexOf("\n") + 1;
    const last = text.indexOf("\n", end);
    for (const [block, part] of [
      [above, text.slice(0, first)],
      [line, `${text.slice(first, last < 0 ? undefined : last)}\n`],
    ] as const) {
      if (block.textContent !== part) block.textContent = part;
    }
    return first;
  }

  function boxes(text: string, start: number, end: number): Box[] {
    const first = layOut(text, start, end);
    const range = new Range();
    range.setStart(line.firstChild as Text, start - first);
    range.setEnd(line.firstChild as Text, end - first);

    const origin = ruler.getBoundingClientRect();
    const outer = control.getBoundingClientRect();
    const zoom = ruler.currentCSSZoom ?? 1;
    // `clientLeft` counts a scroll bar on the left, but in Firefox it also counts an input's padding.
    const edge =
      control.localName === "input" ? Number.parseFloat(style.borderLeftWidth) : control.clientLeft;
    const insetX = edge + Number.parseFloat(style.paddingLeft) - control.scrollLeft;
    const insetY = control.clientTop + Number.parseFloat(style.paddingTop) - control.scrollTop;
    const x = (at: number): number =>
      outer.left + (((at - origin.left) / zoom + insetX) * outer.width) / control.offsetWidth;
    const y = (at: number): number =>
      outer.top + (((at - origin.top) / zoom + insetY) * outer.height) / control.offsetHeight;
    return [...range.getClientRects()].map(({ left, top, right, bottom }) => ({
      left: x(left),
      top: y(top),
      right: x(right),
      bottom: y(bottom),
    }));
  }

  return {
    element: control,
    ruler,
    read() {
      const text = control.value;
      return {
        text,
        caret: control.selectionEnd ?? text.length,
        boxes: (start, end) => boxes(text, start, end),
      };
    },
  };
}
