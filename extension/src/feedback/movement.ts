import { ancestorsOf } from "../fields/field";

const EVERY_PERCENT = Array.from({ length: 101 }, (_, percent) => percent / 100);

/** Calls `onMove` whenever an element or its text may have moved on screen. Nothing polls. */
export function watchMovement(element: HTMLElement, onMove: () => void, signal: AbortSignal): void {
  const page = element.ownerDocument;
  const view = page.defaultView as Window & typeof globalThis;
  const lineage = [element, ...ancestorsOf(element)];
  const moved = (): void => {
    onMove();
    watchPlace();
  };

  // These events don't leave a shadow root, so each root on the way up is heard.
  for (const target of new Set([view, page.fonts, ...lineage.map((node) => node.getRootNode())])) {
    for (const type of ["scroll", "resize", "transitionend", "animationend", "loadingdone"]) {
      target.addEventListener(
        type,
        (event) => {
          // A spinner elsewhere on the page is no reason to work.
          const source = event.target as Element;
          if (source.nodeType !== Node.ELEMENT_NODE || lineage.includes(source) || element.contains(source))
            moved();
        },
        { capture: true, passive: true, signal },
      );
    }
  }

  const resizes = new view.ResizeObserver(onMove);
  resizes.observe(element);
  const restyles = new MutationObserver(onMove);
  for (const node of lineage) restyles.observe(node, { attributeFilter: ["style", "class"] });

  // No event tells that content above has pushed an element along, but it then leaves its own outline.
  let shifts: IntersectionObserver | undefined;
  function watchPlace(): void {
    shifts?.disconnect();
    const { top, right, bottom, left } = element.getBoundingClientRect();
    const { clientWidth, clientHeight } = page.scrollingElement ?? page.documentElement;
    const insets = [top, clientWidth - right, clientHeight - bottom, left];
    shifts = new view.IntersectionObserver(
      () => {
        const now = element.getBoundingClientRect();
        if (!signal.aborted && (now.top !== top || now.left !== left)) moved();
      },
      {
        root: page,
        rootMargin: insets.map((inset) => `${-Math.floor(inset)}px`).join(" "),
        threshold: EVERY_PERCENT,
      },
    );
    shifts.observe(element);
  }
  watchPlace();

  signal.addEventListener("abort", () => {
    for (const observer of [resizes, restyles, shifts]) observer?.disconnect();
  });
}
