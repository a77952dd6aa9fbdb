/** The built-in engine: alone, standing in for a helper, and with a school's model. */

import { once } from "node:events";
import { cp, mkdir, readFile, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { zipSync } from "fflate";
import { BUILT, Installed } from "./support/browser";
import { FULL_GOAL, feedback, QUESTION, test, VAGUE_GOAL, verdict } from "./support/fixtures";
import { SCHOOLS_TIP, schoolModel } from "./support/school-model";

// Loading a model takes a while on a busy machine.
const expect = test.expect.configure({ timeout: 30_000 });

async function choose(options: Page, name: string, path: string): Promise<void> {
  const chooser = options.waitForEvent("filechooser");
  await options.getByRole("button", { name }).click();
  await (await chooser).setFiles(path);
}

async function importZip(options: Page, files: Record<string, Uint8Array> | Buffer): Promise<void> {
  const zip = test.info().outputPath("model.zip");
  await writeFile(zip, Buffer.isBuffer(files) ? files : zipSync(files, { level: 0 }));
  await choose(options, "Import a zip", zip);
}

test("with no helper and no network, the extension answers, after its worker was stopped too", async ({
  site,
}) => {
  const installed = await Installed.launch();
  const page = await installed.context.newPage();
  await page.goto(site.page("<textarea></textarea>"));
  await installed.context.setOffline(true);
  await page.locator("textarea").fill(`🎉 ${VAGUE_GOAL}`);
  await expect(verdict(page)).toContainText(/Specific: not yet.*Time-bound: yes.*“get better/);
  await expect(verdict(page)).toHaveAttribute("data-engine", "built-in");
  await installed.stopWorker();
  await page.locator("textarea").fill(QUESTION);
  await expect(verdict(page)).toContainText("ESS1");

  await page.goto(installed.url("options.html"));
  const answers = await page.evaluate(
    (texts) =>
      Promise.all(
        texts.map((text) => chrome.runtime.sendMessage({ name: "annotate", body: { text, mode: "auto" } })),
      ),
    [FULL_GOAL, QUESTION, FULL_GOAL, "a".repeat(10_001)],
  );
  const outcomes = answers.map(({ reply }) => reply.annotation?.kind ?? reply.error.code);
  expect(outcomes).toEqual(["goal", "question", "goal", "too_long"]);
  expect(answers[2]).toEqual(answers[0]);
  await installed.context.close();
});

test("the built-in engine stands in for a helper that stops or hangs, and hands back", async ({
  page,
  site,
  helper,
}) => {
  const answered = async (text: string, says: string, engine: string): Promise<void> => {
    await page.locator("textarea").fill(text);
    await expect(verdict(page)).toContainText(says);
    await expect(verdict(page)).toHaveAttribute("data-engine", engine, { timeout: 500 });
  };
  await page.goto(site.page("<textarea></textarea>"));
  await answered(VAGUE_GOAL, "Specific", "helper");
  await helper.stop();
  await answered(QUESTION, "ESS1", "built-in");
  await expect(feedback(page)).not.toContainText("differs");

  const hung = createServer(() => {}).listen(helper.port, "127.0.0.1");
  await once(hung, "listening");
  try {
    await answered(VAGUE_GOAL, "Specific", "built-in");
  } finally {
    hung.close().closeAllConnections();
  }
  await helper.start();
  // One text more may go to the built-in engine, while the helper is greeted on the side.
  await expect(async () => {
    await page.locator("textarea").fill(`${QUESTION} ${Date.now()}?`);
    await expect(verdict(page)).toHaveAttribute("data-engine", "helper", { timeout: 1500 });
  }).toPass();
});

test("a school's model is imported whole, outlasts bad imports and an update, and is given up", async ({
  site,
  helper,
}, info) => {
  test.slow();
  const [extension, profile, folder] = ["extension", "profile", "elm"].map((name) =>
    info.outputPath(name),
  ) as [string, string, string];
  const { files, hash } = await schoolModel();
  await mkdir(folder);
  for (const [name, bytes] of Object.entries(files)) await writeFile(join(folder, name), bytes);
  await cp(BUILT, extension, { recursive: true });

  let installed = await Installed.launch({ extension, profile });
  // Chromium drops a folder that is chosen in a hidden tab, so the first-run page must have opened by then.
  await expect.poll(() => installed.context.pages()).toHaveLength(2);
  let page = await installed.context.newPage();
  await page.goto(installed.url("options.html"));
  await choose(page, "Import a folder", folder);
  await expect(page.getByText(/“elm-school”.* is in use/)).toBeVisible();

  const tiny = { "model.onnx": Buffer.from("not a graph") };
  const { "school notes.txt": _, ...withoutNotes } = (await schoolModel(tiny)).files;
  for (const [bad, reason] of [
    [Buffer.from("hello"), "not a whole zip"],
    [{ "photo.png": Buffer.from("x") }, "has no manifest.json"],
    [{ "manifest.json": Buffer.from('{"format": 99}') }, "newer format 99"],
    [{ ...files, ...tiny }, "model.onnx is not the file that the manifest lists"],
    [withoutNotes, "school notes.txt is missing"],
    [(await schoolModel(tiny)).files, "cannot load model.onnx"],
  ] as const) {
    await importZip(page, bad);
    await expect(page.getByText(reason)).toContainText("Nothing was changed");
  }

  // This is format 1 of the store. Every later release must open a bundle that is laid out so.
  const kept = await page.evaluate(async () => {
    const done = <Result>(request: IDBRequest<Result>) =>
      new Promise<Result>((resolve) => request.addEventListener("success", () => resolve(request.result)));
    const database = await done(indexedDB.open("chalknote"));
    const store = database.transaction("bundles").objectStore("bundles");
    const [keys, [{ format, files }]] = await Promise.all([done(store.getAllKeys()), done(store.getAll())]);
    return { keys, format, names: Object.keys(files).sort(), ...(await chrome.storage.local.get("model")) };
  });
  expect(kept).toEqual({ keys: [hash], format: 1, names: Object.keys(files).sort(), model: hash });
  await installed.connect(helper.code);
  await installed.context.close();

  const manifest = JSON.parse(await readFile(join(extension, "manifest.json"), "utf8"));
  await writeFile(join(extension, "manifest.json"), JSON.stringify({ ...manifest, version: "99.0.0" }));
  await helper.stop();
  try {
    installed = await Installed.launch({ extension, profile });
    page = await installed.context.newPage();
    const address = site.page("<textarea></textarea>");
    const type = async (): Promise<void> => {
      await page.goto(address);
      await page.locator("textarea").fill(VAGUE_GOAL);
      await expect(verdict(page)).toHaveAttribute("data-engine", "built-in");
    };
    await type();
    await expect(verdict(page)).toContainText(SCHOOLS_TIP);
    await expect(feedback(page)).toContainText("differs from the helper’s");

    await page.goto(installed.url("options.html"));
    await page.getByRole("button", { name: "Go back to the standard model" }).click();
    await expect(page.getByText("The standard model is in use")).toBeVisible();
    await type();
    await expect(feedback(page)).not.toContainText(new RegExp(`${SCHOOLS_TIP}|differs`));

    // As a Mac zips a folder.
    const nested = Object.entries(files).flatMap(([name, bytes]) => [
      [`elm/${name}`, bytes],
      [`__MACOSX/elm/._${name}`, Buffer.from("x")],
    ]);
    await page.goto(installed.url("options.html"));
    await importZip(page, Object.fromEntries(nested));
    await expect(page.getByText(/“elm-school”.* is in use/)).toBeVisible();
    await installed.context.close();
  } finally {
    await helper.start();
  }
});
