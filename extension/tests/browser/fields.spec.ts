/** Which fields are read, which part of them, as what, and when. */

import { PAUSE_MS } from "../../src/feedback/pauses";
import { EDITORS, expectMarksOnQuotedWords, HOLDER, KINDS, openEditor } from "./support/editors";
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

const PRIVATE_FIELDS = [
  '<input type="password">',
  '<input type="email">',
  '<input type="search">',
  '<input autocomplete="one-time-code">',
  '<input autocomplete="billing cc-number">',
  '<input autocomplete="current-password">',
  '<input name="cardNumber">',
  '<input name="q">',
  '<input name="user_email">',
  '<input inputmode="numeric">',
  '<input style="-webkit-text-security: disc">',
  '<input placeholder="Search courses">',
  "<label>Verification code <input></label>",
  '<form role="search"><input></form>',
  '<textarea role="combobox"></textarea>',
  '<div data-chalknote="off"><textarea></textarea></div>',
];

test("private fields are never read", async ({ page, site, sent }) => {
  await page.goto(site.page(PRIVATE_FIELDS.map((field) => `<div>${field}</div>`).join("")));
  for (const field of await page.locator("input, textarea").all()) {
    await field.fill(VAGUE_GOAL);
    await page.waitForTimeout(PAUSE_MS + 150);
  }
  // A password stays one when the page shows it.
  await page
    .locator("input")
    .first()
    .evaluate((input) => input.setAttribute("type", "text"));
  await page.locator("input").first().fill(FULL_GOAL);
  await waitOutPause(page);
  expect(sent).toEqual([]);
  await expect(feedback(page)).toHaveCount(0);

  await page.goto(site.page('<label>Research goal for my job search <input name="research"></label>'));
  await page.locator("input").fill(VAGUE_GOAL);
  await expect(verdict(page)).toBeVisible();
});

test("the card goes when the text is neither goal nor question, or is sent off", async ({ page, site }) => {
  await page.goto(site.page(`<input onkeydown="if (event.key === 'Enter') this.value = ''">`));
  const field = page.locator("input");
  for (const replace of [() => field.fill(CHAT), () => field.press("Enter")]) {
    await field.fill(VAGUE_GOAL);
    await expect(verdict(page)).toBeVisible();
    await replace();
    await expect(feedback(page)).toHaveCount(0);
  }
});

for (const kind of KINDS.filter((name) => name !== "input")) {
  test(`${kind}: of several texts, the one at the caret is judged`, async ({ page, site, sent }) => {
    await page.goto(site.page(HOLDER + EDITORS));
    const field = await openEditor(page, kind);
    for (const line of [VAGUE_GOAL, "Which of these is a gas?", "A) Ice"]) {
      await page.keyboard.insertText(line);
      await page.keyboard.press("Enter");
    }
    await page.keyboard.insertText("B) Steam");
    await expect
      .poll(() => sent.at(-1))
      .toEqual({ text: "Which of these is a gas?", mode: "auto", choices: ["Ice", "Steam"] });
    await page.keyboard.press("ControlOrMeta+Home");
    await expect(verdict(page)).toContainText("Time-bound: yes");
    expect(sent.at(-1)?.text).toBe(VAGUE_GOAL);
    await expectMarksOnQuotedWords(page, field);
  });
}

test("list items are apart, and formatting inside one is not", async ({ page, site, sent }) => {
  const items = `<li>${FULL_GOAL}</li>\n  <li id="here">I want to <b>get bet</b>ter at fractions\n by <i>Friday</i></li>`;
  await page.goto(site.page(`<div contenteditable="true"><ul>\n  ${items}\n</ul></div>`));
  await page.locator("#here").click();
  await expect(verdict(page)).toContainText("Time-bound: yes");
  expect(sent.at(-1)?.text).toBe("I want to get better at fractions  by Friday");
});

test("a field in a closed shadow root, and one in another site's frame, are heard", async ({
  page,
  site,
}) => {
  const framed = site.page("<textarea></textarea>").replace("127.0.0.1", "localhost");
  await page.goto(
    site.page(`<div id="closed"></div><iframe src="${framed}" width="900" height="450"></iframe>`),
  );
  await page.locator("#closed").evaluate((host) => {
    host.attachShadow({ mode: "closed" }).appendChild(document.createElement("textarea")).focus();
  });
  await page.keyboard.insertText(VAGUE_GOAL);
  await expect(verdict(page)).toContainText("Time-bound: yes");

  const frame = page.frameLocator("iframe");
  await frame.locator("textarea").fill(QUESTION);
  await expect(frame.getByRole("status")).toContainText("ESS1");
  await expect(feedback(page)).toHaveCount(0);
});

test("under a goal's label even one word gets a tip", async ({ page, site }) => {
  for (const body of [
    '<label for="g">My goal for this term</label><textarea id="g"></textarea>',
    '<div id="l">What is your goal this term?</div><textarea aria-labelledby="l" aria-label="Your answer"></textarea>',
    '<textarea placeholder="My goal"></textarea>',
  ]) {
    await page.goto(site.page(body));
    await page.locator("textarea").fill("math");
    await expect(verdict(page)).toContainText(/Next step.*math/);
  }
  for (const kind of ["tinymce", "quill"] as const) {
    await page.goto(site.page(`<label>My goal for this term</label>${HOLDER}${EDITORS}`));
    await openEditor(page, kind);
    await page.keyboard.insertText("math");
    await expect(verdict(page)).toContainText(/Next step.*math/);
  }
});

test("no box of a worksheet is asked for what belongs in another", async ({ page, site }) => {
  const boxes = [
    "Specific: what will you do?",
    "Measurable: how will you know?",
    "Relevant: why?",
    "Time-bound: when?",
  ];
  await page.goto(site.page(boxes.map((label) => `<label>${label} <textarea></textarea></label>`).join("")));
  await page.getByLabel("Specific").fill("I want to get better at math");
  await expect(verdict(page)).toContainText("Specific: not yet");
  await expect(verdict(page)).not.toContainText(/Measurable|Time-bound/);
  await page.getByLabel("Time-bound").fill("by the end of March");
  await expect(verdict(page)).toContainText(/Time-bound: yes.*has what it needs/);
  await expect(verdict(page)).not.toContainText(/Specific|Measurable/);
  await page.getByLabel("Relevant").fill("I want to be good at my future job");
  await waitOutPause(page);
  await expect(feedback(page)).toHaveCount(0);
});

test("a field can be set to goal, question or off, and stays so", async ({ page, site, sent }) => {
  await page.goto(site.page('<div id="notes" contenteditable="true"></div>'));
  const field = page.locator("#notes");
  const choose = (name: string) => feedback(page).getByRole("button", { name, exact: true }).click();
  await field.fill(VAGUE_GOAL);
  await choose("Question");
  await expect(verdict(page)).toContainText("Topic");
  await choose("Off");
  await expect(feedback(page)).toHaveCount(0);

  await page.reload();
  sent.length = 0;
  await field.fill(CHAT);
  await waitOutPause(page);
  expect(sent).toEqual([]);
  await page.keyboard.press("Alt+Shift+K");
  await expect(verdict(page)).toContainText("off for this box");
  await waitOutPause(page);
  await page.keyboard.press("Tab");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await expect(verdict(page)).toContainText("Specific");
  await expect(feedback(page).getByRole("button", { name: "Goal", pressed: true })).toBeFocused();
});

test("half a word is not judged, and the card holds still during typing", async ({ page, site, sent }) => {
  await page.goto(site.page("<textarea cols=70></textarea>"));
  const field = page.locator("textarea");
  await field.fill("I want to get better at fractions by Friday");
  await expectMarksOnQuotedWords(page, field);
  const card = await feedback(page).locator(".card").elementHandle();
  const place = await card?.boundingBox();

  await page.keyboard.type(" nig");
  await page.waitForTimeout(PAUSE_MS + 50);
  await page.keyboard.type("ht.");
  expect(await card?.boundingBox()).toEqual(place);
  await expectMarksOnQuotedWords(page, field);
  await expect.poll(() => sent.at(-1)?.text).toMatch(/night\.$/);
  expect(sent).toHaveLength(2);
  expect(await card?.evaluate((node) => node.isConnected)).toBe(true);
});
