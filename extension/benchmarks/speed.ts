/** Measures the built extension against each speed target, in one run of Chromium. Name parts to run only those. */

import { stat } from "node:fs/promises";
import { cpus } from "node:os";
import { join } from "node:path";
import { zipFolder } from "../scripts/zip";
import { BUILT, Installed } from "../tests/browser/support/browser";
import { VAGUE_GOAL, verdict, waitOutPause } from "../tests/browser/support/fixtures";
import { startSite } from "../tests/browser/support/site";
import { SCRIPT_EVENTS, traced } from "../tests/browser/support/trace";
import { againstStock } from "./against-stock";
import { latencies } from "./latency";
import { percentile } from "./texts";
import { longestTask } from "./typing";

const IDLE_MS = 10_000;

type Row = [measure: string, value: number, most: number, note?: string];

const [site, installed] = [await startSite(), await Installed.launch()];

const PARTS: Record<string, () => Promise<Row[]>> = {
  async latency() {
    const { warm, cold } = await latencies(installed, site);
    const row = (name: string, times: number[], most: number): Row => [
      `Pause to card, ${name}, 95th percentile, ms`,
      percentile(times, 0.95),
      most,
      `median ${percentile(times, 0.5).toFixed(1)}, ${times.length} texts`,
    ];
    return [row("warm", warm, 30), row("cold", cold, 1000)];
  },
  async stock() {
    const { ours, stock } = await againstStock(installed);
    const note = `${ours.toFixed(1)} ms against ${stock.toFixed(1)} ms`;
    return [["Time a text, as a share of Transformers.js's", ours / stock, 0.5, note]];
  },
  async typing() {
    return [["Our longest task in a 3,000-word field, ms", await longestTask(installed, site), 16]];
  },
  async idle() {
    const page = await installed.context.newPage();
    await page.goto(site.page("<textarea></textarea>"));
    await page.locator("textarea").fill(VAGUE_GOAL);
    await verdict(page).waitFor();
    await waitOutPause(page);
    const events = await traced(page, () => page.waitForTimeout(IDLE_MS), "all");
    await page.close();
    const runs = events.filter(({ name }) => SCRIPT_EVENTS.includes(name) && name !== "RunMicrotasks");
    return [
      ["Timers and scripts run with nobody typing", runs.length, 0, `page and worker, ${IDLE_MS / 1000} s`],
    ];
  },
  async size() {
    return [
      ["Script in each frame, KB", (await stat(join(BUILT, "content.js"))).size / 1e3, 30],
      ["Zip, MB", (await zipFolder(BUILT)).length / 1e6, 20],
    ];
  },
};

try {
  const rows: Row[] = [];
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS)) {
    const part = PARTS[name];
    if (!part) throw new Error(`The parts are: ${Object.keys(PARTS).join(", ")}.`);
    rows.push(...(await part()));
  }
  console.log(`Chromium ${installed.context.browser()?.version()} on ${cpus()[0]?.model}, built-in engine\n`);
  console.log("| Measure | Result | At most | Met | |\n|---|---|---|---|---|");
  for (const [measure, value, most, note = ""] of rows) {
    console.log(
      `| ${measure} | ${Number(value.toPrecision(3))} | ${most} | ${value <= most ? "yes" : "NO"} | ${note} |`,
    );
  }
} finally {
  await installed.context.close();
  site.close();
}
