import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { pathToFileURL } from "node:url";
import type { Locator, Page } from "@playwright/test";
import Papa from "papaparse";
import { expectAccessible } from "./support/axe";
import { CHAT, expect, FULL_GOAL, QUESTION, test, VAGUE_GOAL } from "./support/fixtures";

const MARKUP = "I will read <img src=x onerror=alert(1)> 3 books by May.";
const CLASS = [
  ["Name", "Class", "What is your goal this term?"],
  ["Pupil 10", "7B", FULL_GOAL],
  ["Pupil 9", "7B", VAGUE_GOAL],
  ["Pupil 3", "7A", MARKUP],
  ["Pupil 4", "7A", ""],
  ["Pupil 5", "7A", CHAT],
];
const BANK = `::Moon::${QUESTION}{}\n\n::Cells::What does the nucleus of a cell do?{=It holds DNA ~It moves}\n`;

async function drop(page: Page, name: string, text: string): Promise<void> {
  const dataTransfer = await page.evaluateHandle(
    (file) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([file.text], file.name));
      return transfer;
    },
    { name, text },
  );
  await page.locator(".drop").dispatchEvent("drop", { dataTransfer });
}

function press(page: Page, name: string): Promise<void> {
  return page.getByRole("button", { name, exact: true }).press("Enter");
}

async function downloaded(page: Page, name: string, saveAs?: string): Promise<string> {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, name)]);
  if (saveAs) await download.saveAs(saveAs);
  return readFile(await download.path(), "utf8");
}

function records(text: string): Record<string, string>[] {
  return Papa.parse<Record<string, string>>(text, { header: true, skipEmptyLines: true }).data;
}

function results(page: Page): Locator {
  return page.locator(".results");
}

test("a dropped class is corrected by keyboard, and every download carries it", async ({
  page,
  helper,
}, info) => {
  await page.goto(helper.origin);
  await drop(page, "7.csv", Papa.unparse(CLASS));
  const rows = results(page).getByRole("rowheader");
  await expect(rows).toHaveCount(5);
  await expect(rows.first()).toContainText("may not be a goal");
  await expect(rows.last()).toContainText("blank");
  await expect(results(page)).toContainText(MARKUP);

  await page.getByLabel("Time-bound: Pupil 10").press("Space");
  await page.getByLabel("Time-bound: Pupil 9").focus();
  await page.keyboard.press("Tab");
  await page.keyboard.press("Space");
  await expect(page.getByLabel("Care: Pupil 9")).toBeFocused();
  await expectAccessible(page);

  const [first, second] = records(await downloaded(page, "Table (CSV)"));
  expect(first).toMatchObject({ Name: "Pupil 10", "Chalknote time-bound": "no" });
  expect(first?.["Chalknote tip"]).toContain("By when?");
  expect(second?.["Chalknote status"]).toContain("care");

  const corrections = await downloaded(page, "Corrections for training");
  expect(corrections.trim().split("\n")).toHaveLength(2);
  expect(corrections).not.toContain("Pupil");
  await expect(results(page)).toContainText("holds pupils’ own words");

  await downloaded(page, "Report (HTML)", info.outputPath("report.html"));
  await page.goto(pathToFileURL(info.outputPath("report.html")).href);
  await expect(results(page)).toContainText("What to teach next");
  await expect(page.locator("main")).not.toContainText(/Pupil \d|books|fractions|care/);
  await expectAccessible(page);

  await press(page, "Teacher’s view");
  await expect(results(page)).toContainText(
    /Read first.*Pupil 9.*No goal found.*Pupil 4.*Each goal.*Pupil 3/,
  );
  await expectAccessible(page);

  await press(page, "Slips");
  await expect(page.locator(".slip b")).toHaveText(["Pupil 3", "Pupil 10"]);
  await expectAccessible(page);
  await page.emulateMedia({ media: "print" });
  expect(await page.locator("body").innerText()).not.toMatch(/Pupil 9|No slip|Print/);
  expect((await page.pdf()).toString("latin1").match(/\/Type \/Page\b/g)).toHaveLength(2);
});

test("the page asks which column is meant, and names what is wrong with a file", async ({ page, helper }) => {
  await page.goto(helper.origin);
  const choose = (name: string, text: string): Promise<void> =>
    page.getByLabel("Drop a file here").setInputFiles({ name, mimeType: "", buffer: Buffer.from(text) });
  await choose("bank.gift", "One?{T}\n\nTwo?{");
  await expect(page.locator("#results")).toContainText("damaged at line 3");

  await choose("boxes.csv", "Name,My goal,When is the goal due?\nPupil 1,Read 3 books,by the end of March");
  await page.getByLabel("My goal").check();
  await page.getByLabel("When is the goal due?").check();
  await expectAccessible(page);
  await press(page, "Read these columns");
  await expect(results(page)).toContainText("Read 3 books by the end of March");
  await expect(page.getByLabel("Time-bound: Pupil 1")).toBeChecked();
});

test("a dropped bank comes back as tagged GIFT and a Q-matrix, corrected", async ({ page, helper }) => {
  await page.goto(helper.origin);
  await drop(page, "bank.gift", BANK);
  await expect(page.getByLabel("Topic: Moon")).toHaveValue(/^ESS1/);
  await page.getByLabel("Topic: Cells").pressSequentially("PS4.A");
  await expect(page.getByLabel("Standard: Cells")).toHaveValue("");
  await page.getByLabel("Standard: Cells").selectOption("MS-PS4-1");
  await expectAccessible(page);

  const gift = await downloaded(page, "GIFT with tags");
  expect(gift).toMatch(/^\$CATEGORY: .*Tagged by Chalknote/);
  expect(gift).toMatch(
    /\[tag:chalknote:PS4\] \[tag:chalknote:PS4\.A\] \[tag:chalknote:MS-PS4-1\].*\n::Cells::/,
  );
  expect(records(await downloaded(page, "Q-matrix (CSV)"))).toMatchObject([
    { item: "Moon", PS4: "0", ESS1: "1" },
    { item: "Cells", PS4: "1", ESS1: "0" },
  ]);
  await expect(results(page)).toContainText("too few items");

  await press(page, "Report");
  await expect(results(page)).toContainText("practices are not judged");
  await page.getByLabel("Or only these standards").fill("ms-ps4-1, PS4-2");
  await expect(page.locator(".gaps li")).toHaveText([/^MS-PS4-2/]);
  await page.emulateMedia({ colorScheme: "dark" });
  await expectAccessible(page);
});

test("the command's report needs no other file, and saves again with corrections", async ({ page }, info) => {
  const [bank, path] = ["../server/chalknote/samples/science-bank.gift", info.outputPath("bank.html")];
  execFileSync(process.env.CHALKNOTE_COMMAND ?? "chalknote", ["tag", bank, "-o", path], { stdio: "ignore" });
  const requests: string[] = [];
  page.on("request", (request) => requests.push(request.url()));
  await page.goto(pathToFileURL(path).href);
  await expect(page.getByRole("table", { name: "Questions by topic and concept" })).toBeVisible();
  expect(requests).toHaveLength(1);
  await expectAccessible(page);

  await press(page, "Table");
  await page.getByLabel("Topic: Seasons").selectOption("PS4.A");
  await downloaded(page, "Report (HTML)", path);
  await page.reload();
  await press(page, "Table");
  await expect(page.getByLabel("Topic: Seasons")).toHaveValue("PS4.A");
});

test("with no helper, the paste page gives back a table to copy, and the reports", async ({
  page,
  installed,
}) => {
  await page.goto(installed.url("paste.html"));
  await page.evaluate(() => chrome.storage.local.clear());
  const box = page.getByLabel("Rows from a spreadsheet");

  async function copied(): Promise<Record<string, string>[]> {
    await press(page, "Copy the table");
    await expect(results(page)).toContainText("Copied");
    await box.clear();
    await box.press("ControlOrMeta+V");
    return records(await box.inputValue());
  }

  const many = Array.from({ length: 50 }, (_, number) => [`Other ${number}`, "7C", FULL_GOAL]);
  await box.fill(Papa.unparse([...CLASS, ...many], { delimiter: "\t" }));
  await press(page, "Check goals");
  await press(page, "Next rows");
  await expect(results(page).getByRole("rowheader")).toHaveCount(5);
  expect((await copied()).slice(0, 5)).toMatchObject([
    { Name: "Pupil 10", "Chalknote measurable": "yes" },
    { Name: "Pupil 9", "Chalknote measurable": "no" },
    { Name: "Pupil 3" },
    { "Chalknote status": "blank" },
    { "Chalknote status": "may not be a goal" },
  ]);
  await expectAccessible(page);
  await press(page, "Class view");
  await expect(box).toBeHidden();

  await press(page, "Table");
  await box.fill(`Space quiz\n1. ${QUESTION}\na) Its orbit\nb) Clouds\n2. What is a cell?`);
  await press(page, "Tag questions");
  await expect(results(page)).toContainText("Its orbit · Clouds");
  expect((await copied())[0]).toMatchObject({ "Choice 2": "Clouds", "Chalknote topic": "ESS1" });
  expect(await downloaded(page, "Report (HTML)")).toContain(QUESTION);
});
