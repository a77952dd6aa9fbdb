/** The Firefox build, in real Firefox. Playwright drives only its own patched one, so Puppeteer does here. */

import { once } from "node:events";
import { existsSync, realpathSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Browser, launch, type Page } from "puppeteer-core";
import which from "which";
import { zipFolder } from "../../scripts/zip";
import { MID_WORD_PAUSE_MS } from "../../src/feedback/pauses";
import { BUILT } from "./support/browser";
import { expect, QUESTION, test, VAGUE_GOAL } from "./support/fixtures";
import { NO_NAMESPACES, underPolicy } from "./support/managed";
import { SCHOOLS_TIP, schoolModel } from "./support/school-model";

const ID = "chalknote@chalknote";
const BUILT_FOR_FIREFOX = join(BUILT, "..", "firefox");
const FIREFOX =
  process.env.FIREFOX ??
  which.sync("firefox-esr", { nothrow: true }) ??
  which.sync("firefox", { nothrow: true }) ??
  "";

test.skip(!FIREFOX, "Put Firefox on PATH, or name it in FIREFOX.");
test.slow();

function start(executablePath: string): Promise<Browser> {
  return launch({ browser: "firefox", executablePath, timeout: 90_000 });
}

/** The engine and the verdict, or null where there is no card. */
function card(page: Page): Promise<string | null> {
  return page.evaluate(() => {
    const host = document.querySelector("chalknote-feedback");
    const status = host?.shadowRoot?.querySelector<HTMLElement>("[role=status]");
    return status ? `${status.dataset.engine}: ${status.textContent}` : null;
  });
}

async function type(page: Page, address: string, text: string): Promise<void> {
  await page.goto(address);
  await page.click("#box");
  await page.keyboard.type(text);
}

test("typing in Firefox gets feedback from the built-in engine", async ({ site }) => {
  const browser = await start(FIREFOX);
  try {
    await browser.installExtension(BUILT_FOR_FIREFOX);
    await expect.poll(async () => (await browser.pages()).length, "the first-run page opens").toBe(2);
    const page = await browser.newPage();
    await type(page, site.page("<textarea id=box></textarea>"), VAGUE_GOAL);
    await expect
      .poll(() => card(page), { timeout: 30_000 })
      .toMatch(/^built-in: .*Specific: not yet.*Time-bound: yes.*“get better/);
    await type(page, site.page("<div id=box contenteditable><p><br></div>"), QUESTION);
    await expect.poll(() => card(page)).toMatch(/^built-in: .*ESS1/);

    // Firefox has its own rules for a page's style policy, and its own measures of an input.
    const input = '<div class="holder"><input id=box></div>';
    await type(page, site.page(input, { "Content-Security-Policy": "style-src 'self'" }), VAGUE_GOAL);
    const mark = "chalknote-feedback >>> .mark.vague";
    await expect.poll(() => page.$(mark).then(Boolean)).toBe(true);
    const marked = await page.$eval(mark, (node) => {
      const { left, right, top, height } = node.getBoundingClientRect();
      return [left + 1, right - 1].map((x) => document.caretPositionFromPoint(x, top + height / 2)?.offset);
    });
    expect(await page.$eval("chalknote-feedback >>> q.vague", (quote) => quote.textContent)).toBe(
      VAGUE_GOAL.slice(marked[0], marked[1]),
    );
  } finally {
    await browser.close();
  }
});

test("a Firefox ESR policy installs it unsigned, and sets its helper, model and blocked sites", async ({
  site,
  helper,
}, info) => {
  const folder = join(dirname(realpathSync(FIREFOX)), "distribution");
  test.skip(Boolean(NO_NAMESPACES), NO_NAMESPACES || "");
  test.skip(
    !FIREFOX.includes("esr") || !existsSync(folder),
    "Needs Firefox ESR, with a distribution folder.",
  );
  const xpi = info.outputPath("chalknote.xpi");
  await writeFile(xpi, await zipFolder(BUILT_FOR_FIREFOX));
  const model = await schoolModel();
  const school = createServer(({ url = "" }, response) =>
    response.end(model.files[decodeURIComponent(url.slice(1))]),
  ).listen(0, "127.0.0.1");
  await once(school, "listening");
  const settings = {
    helper: helper.code,
    blockedSites: ["localhost"],
    modelHash: model.hash,
    modelUrl: `http://127.0.0.1:${(school.address() as AddressInfo).port}`,
  };
  const policies = {
    ExtensionSettings: {
      [ID]: { installation_mode: "force_installed", install_url: pathToFileURL(xpi).href },
    },
    Preferences: { "xpinstall.signatures.required": { Value: false, Status: "locked" } },
    "3rdparty": { Extensions: { [ID]: settings } },
  };
  const managed = { folder, file: "policies.json", policies: { policies } };
  const browser = await start(await underPolicy(FIREFOX, managed, info.outputPath()));
  try {
    const page = await browser.newPage();
    const address = site.page("<textarea id=box></textarea>");
    // The install takes a moment after Firefox starts.
    await expect(async () => {
      await type(page, address, VAGUE_GOAL);
      await expect.poll(() => card(page), { timeout: 4000 }).toMatch(/^helper: .*Time-bound: yes/);
    }).toPass({ timeout: 60_000 });

    await helper.stop();
    await type(page, address, VAGUE_GOAL);
    await expect
      .poll(() => card(page), { timeout: 30_000 })
      .toMatch(new RegExp(`^built-in: .*${SCHOOLS_TIP}`));

    const frame = `<iframe id=box src="${site.page("<textarea style='position:fixed;inset:0;width:100%;height:100%'></textarea>")}"></iframe>`;
    for (const blocked of [address, site.page(frame)]) {
      await type(page, blocked.replace("127.0.0.1", "localhost"), VAGUE_GOAL);
      await new Promise((resolve) => setTimeout(resolve, MID_WORD_PAUSE_MS + 500));
      const last = page.frames().at(-1);
      expect(await last?.$eval("textarea", ({ value }) => value)).toBe(VAGUE_GOAL);
      expect(await last?.$("chalknote-feedback")).toBeNull();
    }
  } finally {
    await browser.close();
    school.close().closeAllConnections();
    await helper.start();
  }
});
