/** The first-run page, the toolbar's switches, the right-click menu, and settings that last. */

import { cp, readFile, writeFile } from "node:fs/promises";
import type { Page } from "@playwright/test";
import stored from "../fixtures/settings-1.json" with { type: "json" };
import { BUILT, Installed } from "./support/browser";
import {
  CHAT,
  expect,
  FULL_GOAL,
  feedback,
  QUESTION,
  test,
  VAGUE_GOAL,
  verdict,
  waitOutPause,
} from "./support/fixtures";

/** The toolbar's popup, opened over `page`. */
async function popupOver(page: Page, installed: Installed): Promise<Page> {
  const popup = await installed.context.newPage();
  await page.bringToFront();
  await popup.goto(installed.url("popup.html"));
  return popup;
}

for (const [name, label, off] of [
  ["a site's switch", "On for 127.0.0.1", false],
  ["the pause", "Pause everywhere", true],
] as const) {
  test(`${name} stops all reading at once, in frames too`, async ({ page, site, installed, sent }) => {
    const framed = site.page("<textarea></textarea>").replace("127.0.0.1", "localhost");
    await page.goto(site.page(`<textarea></textarea><iframe src="${framed}"></iframe>`));
    await page.locator("textarea").fill(VAGUE_GOAL);
    await expect(verdict(page)).toBeVisible();

    const popup = await popupOver(page, installed);
    await popup.getByLabel(label).setChecked(off);
    await expect(feedback(page)).toHaveCount(0);
    sent.length = 0;
    for (const field of [page.frameLocator("iframe").locator("textarea"), page.locator("textarea")]) {
      await field.fill(FULL_GOAL);
      await waitOutPause(page);
    }
    expect(sent).toEqual([]);

    await popup.getByLabel(label).setChecked(!off);
    await expect(verdict(page)).toContainText("All three met");
    await popup.close();
  });
}

test("a new install opens a page to try, and the right-click menu works", async ({ helper, site }) => {
  const installed = await Installed.launch();
  const { context } = installed;
  await installed.connect(helper.code);
  const opened = async (name: string): Promise<Page> => {
    const find = () => context.pages().find((page) => page.url() === installed.url(name));
    await expect.poll(find).toBeDefined();
    return find() as Page;
  };
  // No tool can click a native menu, so its event is raised in the worker.
  const clickMenu = (click: object) =>
    context.serviceWorkers()[0]?.evaluate(async (data) => {
      const [tab] = await chrome.tabs.query({ active: true });
      (chrome.contextMenus.onClicked as unknown as { dispatch(...args: unknown[]): void }).dispatch(
        data,
        tab,
      );
    }, click);

  const welcome = await opened("welcome.html");
  await welcome.bringToFront();
  await welcome.getByLabel("Try it here").fill(VAGUE_GOAL);
  await expect(verdict(welcome)).toContainText("Time-bound: yes");

  await welcome.goto(site.page("<textarea></textarea>"));
  await welcome.locator("textarea").fill(CHAT);
  await waitOutPause(welcome);
  await clickMenu({ menuItemId: "goal", frameId: 0 });
  await expect(verdict(welcome)).toContainText("Specific");

  await clickMenu({ menuItemId: "check", selectionText: QUESTION, pageUrl: welcome.url() });
  const paste = await opened("paste.html");
  await expect(verdict(paste)).toContainText("ESS1");
  const kept = await paste.evaluate(() =>
    Promise.all([chrome.storage.local.get(), chrome.storage.session.get()]),
  );
  expect(JSON.stringify(kept)).not.toMatch(/Moon|lunch/);
  await context.close();
});

test("settings in format 1 open whole after an update", async ({ helper }, info) => {
  const settings = { ...stored, helper: helper.code };
  const [extension, profile] = [info.outputPath("extension"), info.outputPath("profile")];
  await cp(BUILT, extension, { recursive: true });
  const before = await Installed.launch({ extension, profile });
  await before.evaluate((values) => chrome.storage.local.set(values), settings);
  await before.context.close();

  const manifest = JSON.parse(await readFile(`${extension}/manifest.json`, "utf8"));
  await writeFile(`${extension}/manifest.json`, JSON.stringify({ ...manifest, version: "99.0.0" }));
  const after = await Installed.launch({ extension, profile });
  const page = await after.context.newPage();
  await page.goto(after.url("options.html"));
  await expect(page.getByLabel("Pause Chalknote everywhere")).toBeChecked();
  await expect(page.getByText("Off on exams.example")).toBeVisible();
  await expect(page.getByRole("button", { name: "Forget my choices" })).toBeVisible();
  await expect(page.getByText("Connected to the helper")).toBeVisible();
  expect(await page.evaluate(() => chrome.storage.local.get())).toMatchObject(settings);
  await after.context.close();
});
