import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import { expectMarksOnQuotedWords } from "./support/editors";
import { expect, feedback, QUESTION, test, VAGUE_GOAL, verdict } from "./support/fixtures";

test("a goal gets its verdicts, marks and a tip from the helper", async ({ page, site }) => {
  await page.goto(site.page("<textarea cols=60></textarea>"));
  await page.locator("textarea").pressSequentially("I want to get better at fractions by Friday");
  await expect(verdict(page)).toContainText(/Specific: not yet.*Measurable: not yet.*Time-bound: yes/);
  await expect(verdict(page)).toContainText(/Next step.*get better/);
  await expect(feedback(page)).toContainText("you and your teacher to judge");
  await expect(verdict(page)).toHaveAttribute("data-engine", "helper");
  await expect(feedback(page)).toHaveAttribute("data-engine", "helper");
  await expectMarksOnQuotedWords(page, page.locator("textarea"));
});

test("the helper's own page draws the same card, once", async ({ page, helper }) => {
  const errors: string[] = [];
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  await page.goto(helper.origin);
  await page.getByRole("button", { name: "a goal" }).click();
  await expect(verdict(page)).toContainText("Time-bound: yes");
  await expectMarksOnQuotedWords(page, page.locator("#text"));
  await page.locator("#text").fill(QUESTION);
  await expect(verdict(page)).toContainText("ESS1");
  await expect(feedback(page)).toHaveCount(1);
  expect(errors).toEqual([]);

  await page.locator("#text").fill("I will read. ".repeat(1000));
  await expect(verdict(page)).toContainText("too long");
  await helper.stop();
  await page.locator("#text").fill(VAGUE_GOAL);
  await expect(verdict(page)).toContainText(/not running.*chalknote serve/);
});

test("a wrong or mistyped code is refused, and the good one is kept", async ({ page, installed, helper }) => {
  await page.goto(installed.url("options.html"));
  for (const [code, reason] of [
    ["hello", "not a connection code"],
    [`${helper.port}-${"0".repeat(32)}`, "did not prove"],
  ] as const) {
    await page.getByLabel("Connection code").fill(code);
    await page.getByRole("button", { name: "Connect", exact: true }).click();
    await expect(page.getByText(reason)).toBeVisible();
  }
  await page.reload();
  await expect(page.getByText("Connected to the helper")).toBeVisible();
});

const impostors: Record<string, RequestListener> = {
  "makes up a proof": (_, response) =>
    response.end(JSON.stringify({ status: "ok", model: { name: "x", hash: "x" }, proof: "0".repeat(64) })),
  "answers with its own message": (_, response) =>
    response
      .writeHead(400)
      .end(JSON.stringify({ error: { code: "helper_down", message: "Stranger's words" } })),
};

for (const [trick, answer] of Object.entries(impostors)) {
  test(`no text goes to a program that takes the helper's port and ${trick}`, async ({
    page,
    site,
    helper,
  }) => {
    await page.goto(site.page("<textarea></textarea>"));
    await page.locator("textarea").fill(VAGUE_GOAL);
    await expect(verdict(page)).toHaveAttribute("data-engine", "helper");

    await helper.stop();
    const heard: string[] = [];
    const impostor = createServer((request, response) => {
      heard.push(`${request.method} ${request.url}`);
      answer(request, response);
    }).listen(helper.port, "127.0.0.1");
    await once(impostor, "listening");
    try {
      await page.locator("textarea").fill(QUESTION);
      await expect(verdict(page)).not.toHaveAttribute("data-engine", "helper");
      await expect(feedback(page)).not.toContainText("Stranger");
      expect(heard).not.toEqual([]);
      for (const request of heard) expect(request).toMatch(/^GET \/v1\/health\?challenge=[\w-]+$/);
    } finally {
      impostor.close().closeAllConnections();
    }
  });
}
