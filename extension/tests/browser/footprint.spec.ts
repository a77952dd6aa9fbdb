/** What the extension costs a page, and what it lets out. */

import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { BUILT, Installed } from "./support/browser";
import { expect, FULL_GOAL, QUESTION, test, VAGUE_GOAL, verdict, waitOutPause } from "./support/fixtures";
import { SCRIPT_EVENTS, traced } from "./support/trace";

test("each frame loads at most 30 KB of script", async () => {
  const manifest = JSON.parse(await readFile(join(BUILT, "manifest.json"), "utf8"));
  const scripts: string[] = manifest.content_scripts.flatMap(({ js }: { js: string[] }) => js);
  const sources = await Promise.all(scripts.map((script) => readFile(join(BUILT, script))));
  expect(Buffer.concat(sources).length).toBeLessThanOrEqual(30_000);
});

test("with nobody typing, no script runs and no timer is left", async ({ page, site }) => {
  await page.goto(site.page('<textarea></textarea><p style="height:300vh">'));
  const ran = async (action: () => Promise<unknown>): Promise<string[]> =>
    (await traced(page, action))
      .map(({ name }) => name)
      .filter((name) => SCRIPT_EVENTS.includes(name) && name !== "RunMicrotasks");

  const whileTyping = await ran(async () => {
    await page.locator("textarea").fill(VAGUE_GOAL);
    await expect(verdict(page)).toBeVisible();
    await waitOutPause(page);
  });
  expect(whileTyping).toContain("TimerFire");
  expect(await ran(() => page.waitForTimeout(2000))).toEqual([]);

  await page.mouse.wheel(0, 1000);
  await expect(verdict(page)).toBeHidden();
  await waitOutPause(page);
  expect(await ran(() => page.waitForTimeout(2000))).toEqual([]);
});

test("from install onwards, the extension makes no request except to the helper", async ({
  site,
  helper,
}, info) => {
  const log = info.outputPath("net-log.json");
  const installed = await Installed.launch({ args: [`--log-net-log=${log}`] });
  const page = await installed.context.newPage();
  const address = site.page("<textarea></textarea>");
  await page.goto(address);
  await page.locator("textarea").fill(FULL_GOAL);
  // On a busy machine, the engine's first load competes with the browser's own start.
  await expect(verdict(page)).toHaveAttribute("data-engine", "built-in", { timeout: 30_000 });
  await installed.connect(helper.code);
  await page.locator("textarea").fill(QUESTION);
  await expect(verdict(page)).toHaveAttribute("data-engine", "helper");
  for (const own of ["welcome", "paste", "options", "popup"]) await page.goto(installed.url(`${own}.html`));
  await installed.context.close();

  const { events } = JSON.parse(await readFile(log, "utf8")) as {
    events: { params?: { url?: string; initiator?: string } }[];
  };
  const askedBy = (origin: string): string[] =>
    events.flatMap(({ params }) => (params?.initiator === origin && params.url ? [params.url] : []));
  const origins = askedBy(`chrome-extension://${installed.id}`).map((url) => new URL(url).origin);
  expect(new Set(origins)).toEqual(new Set([helper.origin]));
  // A content script's requests would go out in its page's name.
  const pagesOwn = ["/site.css", "/favicon.ico"].map((path) => site.origin + path);
  expect(askedBy(site.origin).filter((url) => !pagesOwn.includes(url))).toEqual([]);
});
