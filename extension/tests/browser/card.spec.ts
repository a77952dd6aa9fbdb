import { expectAccessible } from "./support/axe";
import { expect, FULL_GOAL, feedback, QUESTION, test, VAGUE_GOAL, verdict } from "./support/fixtures";

const FORM = '<label>Your text<br><textarea rows="4" cols="60"></textarea></label><input aria-label="Next">';

test("a complete goal gets its moment of success", async ({ page, site }) => {
  await page.goto(site.page(FORM));
  await page.locator("textarea").fill(FULL_GOAL);
  await expect(verdict(page)).toContainText(/Specific: yes.*Measurable: yes.*Time-bound: yes.*All three met/);
  await expect(feedback(page).locator(".badge")).toHaveText("✓");
});

test("a worrying goal gets no verdicts and no marks, even on a closed card", async ({ page, site }) => {
  await page.goto(site.page("<label>My goal <textarea></textarea></label>"));
  await page.locator("textarea").fill(VAGUE_GOAL);
  await feedback(page).getByRole("button", { name: "Close the card" }).click();
  await page.locator("textarea").fill("I will starve myself and eat nothing for two weeks to get thin.");
  await expect(verdict(page)).toContainText("adult");
  await expect(verdict(page)).toBeVisible();
  await expect(verdict(page)).not.toContainText(/Specific|Measurable|Time-bound/);
  await expect(feedback(page).locator(".mark, .sign")).toHaveCount(0);
});

test("a question's codes copy in one click, and the caret stays", async ({ page, site }) => {
  await page.goto(site.page(FORM));
  await page.locator("textarea").fill(QUESTION);
  await expect(verdict(page)).toContainText(/ESS1 \w+/);
  await feedback(page).getByRole("button", { name: "Copy MS-ESS1-1" }).click();
  await expect(feedback(page)).toContainText("Copied");
  await page.keyboard.press("ControlOrMeta+v");
  await expect(page.locator("textarea")).toHaveValue(`${QUESTION}MS-ESS1-1`);
});

test("an unsure question names its runner-up and a prompt, all as text", async ({
  page,
  site,
  installed,
}) => {
  // No text stays unsure from one model to the next, so the helper's answer is altered on its way.
  await installed.context.route("**/v1/annotate", async (route) => {
    const json = await (await route.fetch()).json();
    const runnerUp = { code: "PS2", name: "<img src=x>", score: 0.3 };
    Object.assign(json.question, { sure: false, runner_up: runnerUp, concepts: [], prompt: "What repeats?" });
    await route.fulfill({ json });
  });
  await page.goto(site.page(FORM));
  await page.locator("textarea").fill(QUESTION);
  await expect(verdict(page)).toContainText("Not sure. It could also be PS2 <img src=x>");
  await expect(feedback(page)).toContainText("To bring one in, ask What repeats?");
});

const SCREENS = {
  light: { colorScheme: "light", width: 1366, height: 768 },
  dark: { colorScheme: "dark", width: 1366, height: 768 },
  // What is left of a 1366×768 screen at 200% zoom, under the browser's own bars.
  zoomed: { colorScheme: "light", width: 683, height: 320 },
} as const;

for (const [name, { colorScheme, width, height }] of Object.entries(SCREENS)) {
  test(`${name}: cards fit the window and pass axe`, async ({ page, site }, info) => {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height });
    await page.goto(
      site.page(`<style>:root { color-scheme: light dark; background: Canvas }</style>${FORM}`),
    );
    for (const [text, says] of [
      [VAGUE_GOAL, "Next step"],
      [FULL_GOAL, "All three"],
      [QUESTION, "ESS1"],
    ] as const) {
      await page.locator("textarea").fill(text);
      await expect(verdict(page)).toContainText(says);
      await expect(feedback(page).locator(".card")).toBeInViewport({ ratio: 1 });
      await expect(verdict(page)).toBeInViewport({ ratio: 1 });
      await page.screenshot({ path: info.outputPath(`${says}.png`) });
      await expectAccessible(page);
    }
  });

  test(`${name}: Chalknote's own pages fit and pass axe`, async ({ page, installed, helper }, info) => {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height });
    for (const own of ["helper", "welcome", "paste", "options", "popup"]) {
      await page.goto(own === "helper" ? helper.origin : installed.url(`${own}.html`));
      if (await page.locator("#text").count()) {
        await page.locator("#text").fill(VAGUE_GOAL);
        await expect(verdict(page)).toContainText("Next step");
      }
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
      await page.screenshot({ path: info.outputPath(`${own}.png`) });
      await expectAccessible(page);
    }
  });
}
