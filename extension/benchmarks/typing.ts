/**
 * Types into 3,000-word fields and reports the longest stretch of the extension's script, with the layout
 * that it forces. The pages have no script of their own, so all of it is the extension's.
 */

import type { Installed } from "../tests/browser/support/browser";
import { VAGUE_GOAL, verdict, waitOutPause } from "../tests/browser/support/fixtures";
import type { Site } from "../tests/browser/support/site";
import { SCRIPT_EVENTS, type TraceEvent, traced } from "../tests/browser/support/trace";

const SENTENCE = "We walked along the river and counted birds all day. ";
const PARAGRAPHS = Array.from({ length: 60 }, (_, index) => `${SENTENCE.repeat(5)}${index}.`);
const SIZE = 'style="width: 700px; height: 400px; overflow: auto; font: 16px sans-serif"';
const FIELDS = {
  "textarea, 60 paragraphs": `<textarea id="field" ${SIZE}>${PARAGRAPHS.join("\n")}\n</textarea>`,
  "textarea, 1 paragraph": `<textarea id="field" ${SIZE}>${SENTENCE.repeat(300)}</textarea>`,
  "editable, 60 paragraphs": `<div id="field" contenteditable ${SIZE}><p>${PARAGRAPHS.join("<p>")}<p><br></div>`,
  "editable, a span a word": `<div id="field" contenteditable ${SIZE}><p>${PARAGRAPHS.join(" <p>").replace(/\w+\.? /g, "<span>$&</span>")}<p><br></div>`,
};

function longest(events: TraceEvent[], names: string[], clock: "dur" | "tdur"): number {
  const lengths = events.filter(({ name }) => names.includes(name)).map((event) => event[clock] ?? 0);
  return Math.round(lengths.reduce((most, length) => Math.max(most, length), 0) / 100) / 10;
}

/** Prints a row for each field, and gives the longest of all. */
export async function longestTask(installed: Installed, site: Site): Promise<number> {
  const rows: Record<string, Record<string, number>> = {};
  for (const [name, body] of Object.entries(FIELDS)) {
    const page = await installed.context.newPage();
    await page.goto(site.page(body));
    const field = await page.locator("#field").boundingBox();
    // Only real keys and clicks here: a locator would run Playwright's own script in the page.
    const events = await traced(page, async () => {
      await page.mouse.click((field?.x ?? 0) + 20, (field?.y ?? 0) + 20);
      await page.keyboard.press("ControlOrMeta+End");
      for (const words of [VAGUE_GOAL.slice(0, -1), " and then get better at decimals too."]) {
        await page.keyboard.type(words, { delay: 60 });
        await waitOutPause(page);
      }
    });
    await verdict(page).getByText("Time-bound").waitFor();
    rows[name] = {
      "our longest, ms": longest(events, SCRIPT_EVENTS, "dur"),
      "in processor time": longest(events, SCRIPT_EVENTS, "tdur"),
      "longest whole task, the browser's work included": longest(events, ["RunTask"], "tdur"),
    };
    await page.close();
  }
  console.table(rows);
  return Math.max(...Object.values(rows).map((row) => row["our longest, ms"] ?? 0));
}
