import { type BackgroundCalls, serve } from "../protocol";
import { readSettings, rememberField, siteAccess } from "../settings";
import { annotate, connect, status } from "./engines";
import { createMenus, onMenuClick, takeSelection } from "./menus";

type Sender = chrome.runtime.MessageSender;

function isOwnPage(sender: Sender): boolean {
  return sender.url?.startsWith(chrome.runtime.getURL("")) ?? false;
}

/** A content script shares a process with its page, so it is not trusted with these calls. */
function ownPagesOnly<Body, Reply>(handle: (body: Body) => Reply): (body: Body, sender: Sender) => Reply {
  return (body, sender) => {
    if (!isOwnPage(sender)) throw new Error("Only Chalknote's own pages may ask this.");
    return handle(body);
  };
}

async function mayRead(sender: Sender): Promise<boolean> {
  if (isOwnPage(sender)) return true;
  const urls = [sender.tab?.url, sender.url].filter((url) => url !== undefined);
  const [{ paused }, { on }] = await Promise.all([readSettings(), siteAccess(urls)]);
  return on && !paused;
}

serve<keyof BackgroundCalls>({
  async annotate(query, sender) {
    if (await mayRead(sender)) return annotate(query);
    return { error: { code: "off", message: "Chalknote is off on this site." } };
  },
  async fieldMode({ key }, sender) {
    if (!(await mayRead(sender))) return null;
    const { fields, mode } = await readSettings();
    return fields.find((field) => field.key === key)?.mode ?? mode;
  },
  async setFieldMode({ key, mode }) {
    await rememberField(key, mode);
    return null;
  },
  connect: ownPagesOnly(({ code }) => connect(code)),
  status: ownPagesOnly(status),
  takeSelection: ownPagesOnly(takeSelection),
});

chrome.contextMenus.onClicked.addListener(onMenuClick);

chrome.runtime.onInstalled.addListener(async ({ reason }) => {
  await createMenus();
  // A school's install reaches a pupil in the middle of something else, and again on each shared laptop.
  const { installType } = await chrome.management.getSelf();
  if (reason === "install" && installType !== "admin") await chrome.tabs.create({ url: "welcome.html" });
});
