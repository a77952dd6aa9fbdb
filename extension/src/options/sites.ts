import { button, byId, element, fill } from "../dom";
import { readPolicy } from "../policy";
import { readSettings, switchSite, updateSettings } from "../settings";

function siteRow(site: string): HTMLElement {
  const switchOn = button(
    { "aria-label": `Switch on for ${site}` },
    () => switchSite(site, true),
    "Switch on",
  );
  return element("li", {}, `Off on ${site}`, switchOn);
}

export function setUpSites(): void {
  const pause = byId("paused", HTMLInputElement);
  const forgetFields = byId("forget-fields", HTMLButtonElement);

  async function draw(): Promise<void> {
    const { paused, sitesOff, fields } = await readSettings();
    pause.checked = paused;
    forgetFields.hidden = fields.length === 0;
    const { allowedSites, blockedSites } = await readPolicy();
    byId("no-sites", HTMLElement).hidden = Boolean(sitesOff.length || allowedSites || blockedSites);
    fill(byId("sites", HTMLElement), ...sitesOff.map(siteRow));
  }

  pause.addEventListener("change", () => updateSettings({ paused: pause.checked }));
  forgetFields.addEventListener("click", () => updateSettings({ fields: [] }));
  chrome.storage.onChanged.addListener(draw);
  void draw();
}
