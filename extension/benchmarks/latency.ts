/** From the end of the pause to the card, as the page sees it. */

import type { Page } from "@playwright/test";
import { PAUSE_MS } from "../src/feedback/pauses";
import type { Installed } from "../tests/browser/support/browser";
import { verdict, waitOutPause } from "../tests/browser/support/fixtures";
import type { Site } from "../tests/browser/support/site";
import { TEXTS } from "./texts";

const COLD_STARTS = 20;

/**
 * The pause is counted from the field's last event, so a late timer counts against us. The observer is
 * called once the card is written, laid out and placed. The screen shows it at its next refresh.
 */
const WATCH = `void (window.shown = new Promise((resolve) => {
  let stirred;
  for (const type of ["input", "selectionchange"]) {
    document.querySelector("textarea").addEventListener(type, () => { stirred = performance.now(); });
  }
  const card = document.querySelector("chalknote-feedback").shadowRoot.querySelector("[role=status]");
  new MutationObserver(() => resolve(performance.now() - stirred - ${PAUSE_MS}))
    .observe(card, { childList: true });
}))`;

async function timeToCard(page: Page, text: string): Promise<number> {
  await page.keyboard.press("ControlOrMeta+A");
  await page.evaluate(WATCH);
  await page.keyboard.insertText(text);
  return page.evaluate<number>("shown");
}

/** Those texts that get a card of their own kind, so that each changes what the last one showed. */
async function alternating(installed: Installed): Promise<string[]> {
  const kinds = await installed.evaluate(async (texts) => {
    const asked = texts.map((text) =>
      chrome.runtime.sendMessage({ name: "annotate", body: { text, mode: "auto" } }),
    );
    return (await Promise.all(asked)).map(({ reply }) => reply.annotation.kind);
  }, TEXTS);
  let last = "";
  return TEXTS.filter((text, index) => {
    if (text.includes("\n") || kinds[index] === "other" || kinds[index] === last) return false;
    last = kinds[index];
    return true;
  });
}

/** Cold is the worst case: the worker is stopped, and nothing wakes it before the pause has ended. */
export async function latencies(
  installed: Installed,
  site: Site,
): Promise<Record<"warm" | "cold", number[]>> {
  const [first = "", ...texts] = await alternating(installed);
  const page = await installed.context.newPage();
  await page.goto(site.page("<textarea cols=80 rows=6></textarea>"));
  await page.locator("textarea").click();
  await waitOutPause(page);
  await page.keyboard.insertText(first);
  await verdict(page).waitFor();

  const times = { cold: [] as number[], warm: [] as number[] };
  for (const [index, text] of texts.entries()) {
    if (index < COLD_STARTS) await installed.stopWorker();
    times[index < COLD_STARTS ? "cold" : "warm"].push(await timeToCard(page, text));
  }
  await page.close();
  return times;
}
