import { cp, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { inExtension, SHIPPED_MODEL } from "../../../scripts/bundling";
import { MANIFEST } from "../../../src/engine/bundle";
import type { Installed } from "./browser";

const SKILLS = inExtension("..", "tests", "fixtures", "skills-1");
const PATIENCE_MS = 60_000;

/** Writes the shipped bundle into `folder`, with the tiny second graph that Python's tests keep. */
export async function writeAdaptedModel(folder: string): Promise<string> {
  const [manifest, added] = await Promise.all(
    [SHIPPED_MODEL, SKILLS].map(async (source) => JSON.parse(await readFile(join(source, MANIFEST), "utf8"))),
  );
  for (const source of [SHIPPED_MODEL, SKILLS]) await cp(source, folder, { recursive: true });
  for (const part of ["files", "labels"]) Object.assign(manifest[part], added[part]);
  await writeFile(join(folder, MANIFEST), JSON.stringify({ ...manifest, skills: added.skills }));
  return folder;
}

/** Imports a bundle as a user does, and gives the page on which that was done. */
export async function importModel(installed: Installed, folder: string): Promise<Page> {
  // Chromium drops a folder that is chosen in a hidden tab, so the first-run page must have opened by then.
  if (installed.context.pages().length < 2) await installed.context.waitForEvent("page");
  const page = await installed.context.newPage();
  await page.goto(installed.url("options.html"));
  const chooser = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: "Import a folder" }).click();
  await (await chooser).setFiles(folder);
  await page.getByText(/The model “.*”.* is in use/).waitFor({ timeout: PATIENCE_MS });
  return page;
}
