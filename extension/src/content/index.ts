/** Runs in every frame. Until a field has the focus, it only listens for that. */

import { Session } from "../feedback/session";
import type { Field } from "../fields/field";
import { fieldAt, focusedElement } from "../fields/focus";
import { hintFor, keyOf } from "../fields/labels";
import { isPrivate } from "../fields/private";
import { ask, type PageCalls, serve } from "../protocol";

interface Visit {
  element: HTMLElement;
  ending: AbortController;
  session?: Session;
}

let visit: Visit | undefined;

function leave(): void {
  visit?.ending.abort();
  visit = undefined;
}

async function attend(current: Visit, field: Field): Promise<void> {
  const { signal } = current.ending;
  const key = keyOf(field.element);
  // Asking fails in a page that outlived an update of the extension. It stays quiet until it is reloaded.
  const askMode = () => ask("fieldMode", { key }).catch(() => null);
  let mode = await askMode();
  if (signal.aborted || !chrome.runtime?.id) return;

  // The pause and a site's switch take hold at once.
  const onSettings = async (): Promise<void> => {
    if ((await askMode()) === mode || signal.aborted) return;
    leave();
    followFocus();
  };
  chrome.storage.onChanged.addListener(onSettings);
  signal.addEventListener("abort", () => chrome.storage?.onChanged.removeListener(onSettings));
  if (mode === null) return;

  // The model loads while the first words are typed, and not for a field that merely has the focus.
  const warmUp = () => mode !== "off" && ask("warmUp", null).catch(() => null);
  field.element.addEventListener("beforeinput", warmUp, { capture: true, once: true, signal });

  current.session = new Session({
    field,
    signal,
    mode,
    hint: hintFor(field.element),
    judge: async (query) => (isPrivate(field.element) ? null : ask("annotate", query).catch(() => null)),
    onModeChosen(chosen) {
      mode = chosen;
      ask("setFieldMode", { key, mode }).catch(() => null);
    },
  });
}

function followFocus(): void {
  const element = focusedElement();
  if (element === visit?.element || visit?.session?.cardHasFocus) return;
  leave();
  const field = element && fieldAt(element);
  if (!field) return;
  visit = { element, ending: new AbortController() };
  void attend(visit, field);
}

function onBlur(): void {
  // The next element has no focus yet, and gets no event here if it is in the same shadow root.
  if (visit) setTimeout(followFocus);
}

function listen(): void {
  // `beforeinput` finds a field that got the focus unheard, or became editable afterwards.
  for (const type of ["focus", "beforeinput"]) addEventListener(type, followFocus, true);
  addEventListener("blur", onBlur, true);
  addEventListener("pagehide", leave);
}

listen();
followFocus();
// `document.open()`, with which editors fill their blank frames, wipes every listener but not this.
new MutationObserver(listen).observe(document, { childList: true });

serve<keyof PageCalls>({
  address: () => location.href,
  chooseMode({ mode }) {
    visit?.session?.chooseMode(mode);
    return null;
  },
});
