/** Takes the README's picture: the built extension and the shipped model, on an ordinary form. */

import { Installed } from "../tests/browser/support/browser";
import { feedback } from "../tests/browser/support/fixtures";
import { Helper } from "../tests/browser/support/helper";
import { startSite } from "../tests/browser/support/site";
import { inExtension } from "./bundling";

const FORM = `
  <style>
    body { margin: 0; background: #eef1f5 }
    main { margin: 22px 28px; font: 16px/1.5 system-ui, sans-serif; color: #222 }
    h1 { display: none }
    label { font-weight: 600 }
    textarea { display: block; width: 410px; height: 130px; margin: 6px 0 16px; padding: 12px; font: 18px/1.6 system-ui, sans-serif; border: 1px solid #99a; border-radius: 8px }
    button { padding: 6px 18px; font: inherit }
  </style>
  <label for="goal">My goal for this week</label><textarea id="goal" spellcheck="false"></textarea>
  <button>Hand in</button>`;

const [helper, site] = [await Helper.started(), await startSite()];
const installed = await Installed.launch({ deviceScaleFactor: 2 });
try {
  await installed.connect(helper.code);
  const page = await installed.context.newPage();
  await page.setViewportSize({ width: 850, height: 600 });
  await page.goto(site.page(FORM));
  await page.locator("textarea").fill("I want to get better at fractions by Friday");
  await feedback(page).locator(".mark.deadline").waitFor();
  const { y = 0, height = 0 } = (await feedback(page).locator(".card").boundingBox()) ?? {};
  const clip = { x: 0, y: 0, width: 850, height: y + height + 28 };
  await page.screenshot({ path: inExtension("..", "docs", "images", "card.png"), clip });
} finally {
  await installed.context.close();
  await helper.dispose();
  site.close();
}
