import { isTextControl } from "../fields/field";

export const PAUSE_MS = 350;
/** A child hunts for the next key, and half a word shouldn't be judged meanwhile. */
export const MID_WORD_PAUSE_MS = 1000;

interface Listeners {
  /** The text changed, or else the caret moved. */
  onStir(edited: boolean): void;
  onPause(): void;
}

/** Tells when typing in a field has paused. One timer runs until then, and none after. */
export function watchPauses(element: HTMLElement, signal: AbortSignal, { onStir, onPause }: Listeners): void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let composing = false;
  let midWord = false;

  function stir(edited: boolean): void {
    clearTimeout(timer);
    onStir(edited);
    if (!composing) timer = setTimeout(onPause, midWord ? MID_WORD_PAUSE_MS : PAUSE_MS);
  }

  function on<Type extends keyof HTMLElementEventMap>(
    type: Type,
    listener: (event: HTMLElementEventMap[Type]) => void,
  ): void {
    element.addEventListener(type, listener, { capture: true, signal });
  }

  on("beforeinput", ({ data, inputType }) => {
    midWord = inputType === "deleteContentBackward" || /^[\p{L}\p{N}'’]$/u.test(data ?? "");
  });
  on("input", (event) => {
    composing = (event as InputEvent).isComposing === true;
    stir(true);
  });
  on("compositionstart", () => {
    composing = true;
    stir(false);
  });
  on("compositionend", () => {
    composing = midWord = false;
    stir(true);
  });
  on("focus", () => stir(false));
  on("pointerdown", () => {
    midWord = false;
  });
  if (isTextControl(element)) {
    // No event tells that the page set the value, as it does after Send, so each key and click is a cue to look.
    for (const type of ["keyup", "click", "selectionchange"] as const) on(type, () => stir(true));
    element.form?.addEventListener("reset", () => stir(true), { signal });
  } else {
    document.addEventListener("selectionchange", () => stir(false), { signal });
  }

  // Rich editors make their own changes for paste, undo and Enter, with no input event. React mirrors a value here.
  const changes = new MutationObserver(() => stir(true));
  changes.observe(element, {
    childList: true,
    characterData: true,
    attributeFilter: ["value"],
    subtree: true,
  });

  signal.addEventListener("abort", () => {
    clearTimeout(timer);
    changes.disconnect();
  });
  stir(false);
}
