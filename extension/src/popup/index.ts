import { byId } from "../dom";
import { askPage } from "../protocol";
import { readSettings, siteAccess, siteOf, switchSite, updateSettings } from "../settings";

const DRAWN_ON_CANVAS = /^https:\/\/docs\.google\.com\/(document|presentation|spreadsheets)\//;

/** The page tells its own address, which spares the permission to see every tab's. */
async function pageAddress(): Promise<string | null> {
  const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });
  if (tab?.id === undefined) return null;
  return askPage({ tabId: tab.id, frameId: 0 }, "address", null).catch(() => null);
}

async function setUpPause(): Promise<void> {
  const pause = byId("paused", HTMLInputElement);
  pause.checked = (await readSettings()).paused;
  pause.addEventListener("change", () => updateSettings({ paused: pause.checked }));
}

async function setUpSite(): Promise<void> {
  const note = byId("note", HTMLElement);
  const address = await pageAddress();
  if (!address) {
    note.textContent =
      "Chalknote is not running on this page. If it was open before Chalknote was added, reload it.";
    return;
  }
  const site = siteOf(address);
  const { on, locked } = await siteAccess([address]);
  const toggle = byId("site-on", HTMLInputElement);
  toggle.checked = on;
  toggle.disabled = locked;
  toggle.addEventListener("change", () => switchSite(site, toggle.checked));
  byId("site-name", HTMLElement).textContent = site === "file:" ? "local files" : site;
  byId("site", HTMLElement).hidden = false;
  if (locked) note.textContent = "Your school decides this for this site.";
  else if (DRAWN_ON_CANVAS.test(address)) {
    note.textContent =
      "Chalknote can’t read Google Docs, Slides or Sheets. Copy your text and paste it in to check it.";
  }
}

void setUpPause();
void setUpSite();
