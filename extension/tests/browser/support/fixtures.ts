import { test as base, type Frame, type Locator, type Page } from "@playwright/test";
import type { Query } from "../../../src/annotation";
import { MID_WORD_PAUSE_MS } from "../../../src/feedback/pauses";
import { Installed } from "./browser";
import { Helper } from "./helper";
import { type Site, startSite } from "./site";

export { expect } from "@playwright/test";

/** Texts clear-cut enough for any model worth shipping. */
export const VAGUE_GOAL = "I want to get better at fractions by Friday.";
export const FULL_GOAL = "I will read 3 books by the end of March.";
export const QUESTION = "Why does the Moon appear to change shape during a month?";
export const CHAT = "Thanks, see you at lunch!";

interface Shared {
  helper: Helper;
  site: Site;
  /** One browser for many tests, connected to `helper`. Its settings are put back after each. */
  installed: Installed;
}

export const test = base.extend<{ sent: Query[] }, Shared>({
  helper: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const helper = await Helper.started();
      await use(helper);
      await helper.dispose();
    },
    { scope: "worker" },
  ],
  site: [
    // biome-ignore lint/correctness/noEmptyPattern: As above.
    async ({}, use) => {
      const site = await startSite();
      await use(site);
      site.close();
    },
    { scope: "worker" },
  ],
  installed: [
    async ({ helper }, use) => {
      const installed = await Installed.launch();
      await installed.connect(helper.code);
      await use(installed);
      await installed.context.close();
    },
    { scope: "worker" },
  ],
  page: async ({ installed, helper }, use) => {
    const page = await installed.context.newPage();
    await use(page);
    await installed.context.unrouteAll({ behavior: "ignoreErrors" });
    await page.goto(installed.url("manifest.json"));
    await page.evaluate(async (code) => {
      await chrome.storage.local.clear();
      await chrome.storage.local.set({ helper: code });
    }, helper.code);
    await page.close();
    await helper.start();
  },
  /** Every query that reaches the helper during the test. */
  sent: async ({ installed }, use) => {
    const queries: Query[] = [];
    const record = (request: { url(): string; postDataJSON(): Query }): void => {
      if (request.url().endsWith("/v1/annotate")) queries.push(request.postDataJSON());
    };
    installed.context.on("request", record);
    await use(queries);
    installed.context.off("request", record);
  },
});

export function feedback(scope: Page | Frame): Locator {
  return scope.locator("chalknote-feedback");
}

export function verdict(scope: Page | Frame): Locator {
  return feedback(scope).getByRole("status");
}

/** Waits out the longest pause, for tests that nothing happens. */
export function waitOutPause(page: Page): Promise<void> {
  return page.waitForTimeout(MID_WORD_PAUSE_MS + 300);
}
