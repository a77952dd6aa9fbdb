/** Takes the README's pictures of both reports, from the samples and the shipped model. */

import { chromium } from "@playwright/test";
import { chromiumPath } from "../tests/browser/support/browser";
import { Helper } from "../tests/browser/support/helper";
import { inExtension } from "./bundling";

const PICTURES = [
  { sample: "a sample class", view: "Class view", file: "class-report.png" },
  { sample: "a sample bank", view: "Report", file: "bank-report.png" },
];
const TALLEST = 1250;

const helper = await Helper.started();
const browser = await chromium.launch({ executablePath: chromiumPath() });
try {
  const page = await browser.newPage({ viewport: { width: 1040, height: 800 }, deviceScaleFactor: 1.5 });
  for (const { sample, view, file } of PICTURES) {
    await page.goto(helper.origin);
    await page.getByRole("button", { name: sample }).click();
    await page.getByRole("button", { name: view, exact: true }).click();
    const clip = await page.locator(".results").evaluate((results, tallest) => {
      const { x, y, width, height } = results.getBoundingClientRect();
      return { x: x - 16, y: y + scrollY + 2, width: width + 32, height: Math.min(height + 8, tallest) };
    }, TALLEST);
    await page.screenshot({ path: inExtension("..", "docs", "images", file), fullPage: true, clip });
  }
} finally {
  await browser.close();
  await helper.dispose();
}
