/** The nine ways in which tools like this break, each over every kind of field. */

import type { Locator, Page } from "@playwright/test";
import { EDITORS, expectMarksOnQuotedWords, HOLDER, KINDS, openEditor } from "./support/editors";
import {
  expect,
  FULL_GOAL,
  feedback,
  QUESTION,
  test,
  VAGUE_GOAL,
  verdict,
  waitOutPause,
} from "./support/fixtures";

const PAGE = HOLDER + EDITORS;
const FILLER = "We walked along the river and counted the birds that we saw there.";
const STRICT = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:";
const HOSTILE_CSS = `
  html > :not(body, head), :not(:defined), [popover], section, [role=status] { display: none !important }
  * { letter-spacing: 1px !important; color: #f0f !important }
  html { font-size: 40px; transform: translateX(9px) }
  ::backdrop { background: black }`;

async function write(page: Page, text: string): Promise<void> {
  await page.keyboard.insertText(text);
}

async function replaceAll(page: Page, text: string): Promise<void> {
  await page.keyboard.press("ControlOrMeta+a");
  await write(page, text);
}

function restyle(target: Locator, css: string): Promise<void> {
  return target.evaluate((node: HTMLElement, more) => {
    node.style.cssText += more;
  }, css);
}

async function expectCardUsable(page: Page): Promise<void> {
  await expect(verdict(page)).toContainText("Time-bound: yes");
  await expect(feedback(page).locator(".card")).toBeInViewport({ ratio: 1 });
  // Playwright refuses to click what is covered or inert.
  await feedback(page).getByRole("button", { name: "Close the card" }).click();
  await expect(verdict(page)).toBeHidden();
}

for (const kind of KINDS) {
  test.describe(kind, () => {
    const oneLine = kind === "input";

    test("1. marks follow their words", async ({ page, site }) => {
      await page.goto(
        site.page(`<div id="above"></div><div id="parent">${PAGE}</div><p style="height:200vh">`),
      );
      const field = await openEditor(page, kind);
      for (let line = 0; line < (oneLine ? 0 : 6); line++) {
        await write(page, FILLER);
        await page.keyboard.press("Enter");
      }
      await write(page, VAGUE_GOAL);
      await expectMarksOnQuotedWords(page, field);

      const scrollField = (by: number) =>
        field.evaluate((node, pixels) => {
          const scroller = node === document.body ? document.documentElement : node;
          scroller.scrollTo(scroller.scrollWidth, scroller.scrollHeight - scroller.clientHeight + pixels);
        }, by);
      const changes: Record<string, () => Promise<unknown>> = {
        "the field scrolls": () => scrollField(-4),
        "the page scrolls": () => page.evaluate(() => scrollBy(0, 40)),
        "content arrives above": () => restyle(page.locator("#above"), "height: 77px"),
        "the field is resized": async () => {
          await restyle(page.locator(".holder"), `width: ${oneLine ? 400 : 251.5}px`);
          await scrollField(0);
        },
        "the field is padded": async () => {
          await restyle(field, "padding: 13px 21px");
          await scrollField(0);
        },
        "a parent is transformed": () =>
          restyle(
            page.locator("#parent"),
            "transform: translate(50px, 10px) scale(1.25); transform-origin: 0 0",
          ),
        "the page is zoomed": async () => {
          await restyle(page.locator("html"), "zoom: 1.25");
          await scrollField(0);
        },
      };
      for (const [what, change] of Object.entries(changes)) {
        await test.step(what, async () => {
          await change();
          await expectMarksOnQuotedWords(page, field);
        });
      }
      if (oneLine) return;
      await scrollField(-10_000);
      await expect(feedback(page).locator(".mark")).toHaveCount(0);
    });

    test("2. a blank frame with spellcheck off is heard", async ({ page, site }) => {
      await page.goto(site.page('<iframe width="1000" height="500"></iframe>'));
      await page.locator("iframe").evaluate((frame: HTMLIFrameElement, body) => {
        frame.contentDocument?.open();
        frame.contentDocument?.write(
          `<!doctype html><link rel="stylesheet" href="/site.css"><body spellcheck="false">${body}`,
        );
        frame.contentDocument?.close();
      }, PAGE);
      const [frame = page.mainFrame()] = page.mainFrame().childFrames();
      await openEditor(frame, kind);
      await write(page, VAGUE_GOAL);
      await expect(verdict(frame)).toContainText("Time-bound: yes");
    });

    test("3. nothing of ours is saved", async ({ page, site }) => {
      await page.goto(site.page(PAGE));
      const field = await openEditor(page, kind);
      await write(page, VAGUE_GOAL);
      await expectMarksOnQuotedWords(page, field);
      const expected = /tinymce|quill|prosemirror/.test(kind) ? `<p>${VAGUE_GOAL}</p>` : VAGUE_GOAL;
      expect(await page.evaluate(() => window.saved())).toBe(expected);
      expect(await page.locator("body").innerHTML()).not.toContain("chalknote");
      expect(await field.evaluate(() => document.body.outerHTML)).not.toContain("chalknote");
      await page.locator("h1").click();
      await expect(feedback(page)).toHaveCount(0);
      expect(await page.evaluate(() => window.saved())).toBe(expected);
    });

    test("4. focus, keys, caret, undo and scroll are left alone", async ({ page, site }) => {
      await page.goto(site.page(`<p style="height:150vh"></p>${PAGE}`));
      const field = await openEditor(page, kind);
      await field.evaluate(() => {
        addEventListener("keydown", ({ key, defaultPrevented }) => {
          if (key === "Escape") document.title = `Escape ${defaultPrevented}`;
        });
      });
      await write(page, VAGUE_GOAL);
      await page.keyboard.press("ArrowLeft");
      const layout = () => page.evaluate(() => [scrollX, scrollY, document.documentElement.scrollHeight]);
      const before = await layout();
      await expect(verdict(page)).toBeVisible();

      await page.keyboard.press("Escape");
      await expect(verdict(page)).toBeHidden();
      // ProseMirror claims Escape for itself.
      expect(await field.evaluate(() => document.title)).toBe(`Escape ${kind === "prosemirror"}`);
      await feedback(page).locator(".badge").click();
      await expect(verdict(page)).toBeVisible();
      await expect(field).toBeFocused();
      await page.keyboard.press("Alt+Shift+K");
      await expect(feedback(page).getByRole("button", { name: "Close the card" })).toBeFocused();
      await page.keyboard.press("Escape");

      await page.keyboard.press("s");
      await expect.poll(() => page.evaluate(() => window.saved())).toContain("by Fridays.");
      expect(await layout()).toEqual(before);
      await page.keyboard.press("ControlOrMeta+z");
      await expect.poll(() => page.evaluate(() => window.saved())).not.toContain("Fridays");
    });

    test("5. a late field is found in a shadow root and in a modal dialog", async ({ page, site }) => {
      await page.goto(site.page(`<div id="late"></div>${EDITORS}`));
      await page.locator("#late").evaluate((node, holder) => {
        node.attachShadow({ mode: "open" }).innerHTML = `<link rel="stylesheet" href="/site.css">${holder}`;
      }, HOLDER);
      const inShadow = await openEditor(page, kind);
      await write(page, VAGUE_GOAL);
      await expectMarksOnQuotedWords(page, inShadow);

      await page.goto(
        site.page(`<dialog style="overflow:hidden; translate:-9px">${HOLDER}</dialog>${EDITORS}`),
      );
      await page.locator("dialog").evaluate((dialog: HTMLDialogElement) => dialog.showModal());
      const inDialog = await openEditor(page, kind);
      await write(page, VAGUE_GOAL);
      await expectMarksOnQuotedWords(page, inDialog);
      await expectCardUsable(page);
      await expect(page.locator("dialog")).toBeVisible();
    });

    test("6. it works after the worker stops and the helper restarts", async ({
      page,
      site,
      installed,
      helper,
    }) => {
      await page.goto(site.page(PAGE));
      const field = await openEditor(page, kind);
      await write(page, VAGUE_GOAL);
      await expect(verdict(page)).toContainText("Time-bound: yes");
      await helper.stop();
      await Promise.all([installed.stopWorker(), helper.start()]);
      await field.click();
      await replaceAll(page, QUESTION);
      await expect(verdict(page)).toContainText("ESS1");
      await expect(verdict(page)).toHaveAttribute("data-engine", "helper");
    });

    test("7. a long text costs one short query, and a late answer is dropped", async ({
      page,
      site,
      installed,
      sent,
    }) => {
      await page.goto(site.page(PAGE));
      await openEditor(page, kind);
      await write(page, `${FILLER} `.repeat(230));
      if (!oneLine) await page.keyboard.press("Enter");

      let release = (): void => {};
      const held = new Promise<void>((resolve) => {
        release = resolve;
      });
      await installed.context.route("**/v1/annotate", async (route) => {
        if (route.request().postData()?.includes("3 books")) await held;
        await route.continue();
      });
      await page.keyboard.type(FULL_GOAL);
      await expect.poll(() => sent.at(-1)?.text).toBe(FULL_GOAL);
      expect(sent.length).toBeLessThan(4);

      await replaceAll(page, QUESTION);
      await expect(verdict(page)).toContainText("ESS1");
      const answered = installed.context.waitForEvent("requestfinished");
      release();
      await answered;
      await page.waitForTimeout(200);
      await expect(verdict(page)).toContainText("ESS1", { timeout: 1 });
    });

    test("8. marks hold after emoji, and composition is not judged", async ({
      page,
      site,
      installed,
      sent,
    }) => {
      await page.goto(site.page(PAGE));
      const field = await openEditor(page, kind);
      await write(page, "🎯👩🏽‍🔬 I want to get better at fractions by ");
      const keyboard = await installed.context.newCDPSession(page);
      await keyboard.send("Input.imeSetComposition", { text: "Fri", selectionStart: 3, selectionEnd: 3 });
      await waitOutPause(page);
      expect(sent.filter(({ text }) => text.endsWith("Fri"))).toEqual([]);
      await write(page, "Friday");
      await expect(feedback(page).locator("q.deadline")).toHaveText(/^(by )?Friday$/);
      await expectMarksOnQuotedWords(page, field);
    });

    test("9. a strict policy and the page's own CSS leave the card whole", async ({ page, site }) => {
      await page.goto(site.page(PAGE, { "Content-Security-Policy": STRICT }));
      await page.evaluate((css) => {
        const sheet = new CSSStyleSheet();
        sheet.replaceSync(css);
        document.adoptedStyleSheets = [sheet];
      }, HOSTILE_CSS);
      const field = await openEditor(page, kind);
      await write(page, VAGUE_GOAL);
      await expectMarksOnQuotedWords(page, field);
      await expect(verdict(page)).toHaveCSS("color", "rgb(29, 42, 38)");
      await expect(verdict(page)).toHaveCSS("font-size", "14px");
      await expect(verdict(page)).toHaveCSS("letter-spacing", "normal");
      await expectCardUsable(page);
    });
  });
}

const WHOLE_DOCUMENT_EDITORS: Record<string, (frame: HTMLIFrameElement) => void> = {
  "an editable body": (frame) => {
    frame.contentDocument?.body.setAttribute("contenteditable", "true");
    frame.contentDocument?.body.setAttribute("spellcheck", "false");
  },
  "a written document": (frame) => {
    frame.contentDocument?.open();
    frame.contentDocument?.write(
      '<!doctype html><body contenteditable="true" spellcheck="false"><p><br></p></body>',
    );
    frame.contentDocument?.close();
  },
  "design mode": (frame) => {
    if (frame.contentDocument) frame.contentDocument.designMode = "on";
  },
};

for (const [name, makeEditable] of Object.entries(WHOLE_DOCUMENT_EDITORS)) {
  test(`2. a blank frame with ${name} is heard, and left clean`, async ({ page, site }) => {
    await page.goto(site.page('<iframe width="500" height="80"></iframe>'));
    await page.locator("iframe").evaluate(makeEditable);
    const body = page.frameLocator("iframe").locator("body");
    await body.click();
    await write(page, VAGUE_GOAL);
    await expectMarksOnQuotedWords(page, body);
    expect(await body.evaluate(() => document.documentElement.outerHTML)).not.toContain("chalknote");
    await page.locator("iframe").evaluate((frame) => frame.remove());
    await expect(feedback(page)).toHaveCount(0);
  });
}
