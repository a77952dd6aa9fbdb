/** The right-click menu: "Check with Chalknote" on a selection, and a field's mode. */

import { MODE_NAMES } from "../card/modes";
import { askPage, type FieldMode } from "../protocol";
import { siteAccess } from "../settings";

const CHECK = "check";
const FIELD = "field";

// Held in memory for the moment that the page takes to open: an address would put it in the history.
let selection = "";

export function takeSelection(): string {
  const text = selection;
  selection = "";
  return text;
}

export async function createMenus(): Promise<void> {
  await chrome.contextMenus.removeAll();
  chrome.contextMenus.create({ id: CHECK, title: "Check with Chalknote", contexts: ["selection"] });
  chrome.contextMenus.create({ id: FIELD, title: "Chalknote reads this box as", contexts: ["editable"] });
  for (const [id, title] of Object.entries(MODE_NAMES)) {
    chrome.contextMenus.create({ id, title, parentId: FIELD, contexts: ["editable"] });
  }
}

export async function onMenuClick(
  click: chrome.contextMenus.OnClickData,
  tab?: chrome.tabs.Tab,
): Promise<void> {
  if (click.menuItemId === CHECK) {
    const { on, locked } = await siteAccess(
      [click.pageUrl, click.frameUrl].filter((url) => url !== undefined),
    );
    if (locked && !on) return;
    selection = click.selectionText ?? "";
    await chrome.tabs.create({ url: "paste.html" });
  } else if (tab?.id !== undefined) {
    const frame = { tabId: tab.id, frameId: click.frameId ?? 0 };
    // A page that was open before the install has no content script to answer.
    await askPage(frame, "chooseMode", { mode: click.menuItemId as FieldMode }).catch(() => null);
  }
}
