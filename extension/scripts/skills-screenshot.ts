/** Takes the picture in docs/adapt.md: the built extension alone, with the worked example's bundle. */

import { resolve } from "node:path";
import { importModel } from "../tests/browser/support/adapted-model";
import { Installed } from "../tests/browser/support/browser";
import { feedback, verdict } from "../tests/browser/support/fixtures";
import { startSite } from "../tests/browser/support/site";
import { inExtension } from "./bundling";

const FORM = `
  <style>
    body { margin: 22px 28px; background: #eef1f5; font: 600 16px system-ui }
    h1 { display: none }
    textarea { display: block; box-sizing: border-box; width: 430px; height: 110px; margin-top: 8px; padding: 12px; font: 18px/1.5 system-ui }
  </style>
  <label>Question 4 <textarea spellcheck="false"></textarea></label>`;
const QUESTION = "A bicycle costs $240. In a sale, 30% is taken off. How much does it cost now?";

const [site, installed] = [await startSite(), await Installed.launch({ deviceScaleFactor: 2 })];
try {
  const page = await importModel(installed, resolve(process.argv[2] ?? "maths-model"));
  await page.setViewportSize({ width: 850, height: 600 });
  await page.goto(site.page(FORM));
  await page.locator("textarea").fill(QUESTION);
  await verdict(page).waitFor();
  const card = await feedback(page).locator(".card").boundingBox();
  const clip = { x: 0, y: 0, width: 850, height: Math.max(160, card ? card.y + card.height : 0) + 24 };
  await page.screenshot({ path: inExtension("..", "docs", "images", "skills.png"), clip });
} finally {
  await installed.context.close();
  site.close();
}
