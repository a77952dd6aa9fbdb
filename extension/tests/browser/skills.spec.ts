import { readFile } from "node:fs/promises";
import { importModel, writeAdaptedModel } from "./support/adapted-model";
import { Installed } from "./support/browser";
import { expect, test, verdict } from "./support/fixtures";

const FRACTION = "What is 2/3 + 1/6?";

test("with no helper, an adapted bundle's skills reach the card, the table and the report", async ({
  site,
}, info) => {
  test.slow();
  const installed = await Installed.launch();
  const page = await importModel(installed, await writeAdaptedModel(info.outputPath("model")));

  await page.goto(site.page("<textarea></textarea>"));
  await page.locator("textarea").fill("Two coins are tossed. What is the probability of two heads?");
  await expect(verdict(page)).toContainText(/Maths\s+DAT\.2\s+Probability/);
  await expect(verdict(page)).toHaveAttribute("data-engine", "built-in");

  await page.goto(installed.url("paste.html"));
  await page.locator("#rows").fill(`Question\n${FRACTION}`);
  await page.getByRole("button", { name: "Tag questions" }).click();
  await expect(page.getByLabel(/^Skill 1/).first()).toHaveValue("NUM.1");
  await page.getByLabel(/^Skill 1/).selectOption("ALG.1");
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Corrections for training" }).click();
  await (await download).saveAs(info.outputPath("corrections.jsonl"));
  const saved = JSON.parse(await readFile(info.outputPath("corrections.jsonl"), "utf8"));
  expect(saved).toMatchObject({ text: FRACTION, skills: ["ALG.1"] });

  await page.getByRole("button", { name: "Report", exact: true }).click();
  await expect(page.getByRole("row", { name: /ALG\.1.*Equations\s*1$/ })).toBeVisible();
  await installed.context.close();
});
