import { type BackgroundCalls, serve } from "../protocol";
import { readSettings, rememberField, siteAccess } from "../settings";
import { modelStatus, useModel } from "./built-in";
import { fetchSchoolModel } from "./download";
import { annotate, connect, status, warmUp } from "./engines";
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
  // An editor's blank frame has no address of its own, but has the origin of the frame that made it.
  const origin = sender.url?.startsWith("http") ? undefined : sender.origin;
  const urls = [sender.tab?.url, sender.url, origin].filter(
    (url): url is string => url !== undefined && URL.canParse(url),
  );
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
  async warmUp() {
    await warmUp();
    return null;
  },
  modelStatus: ownPagesOnly(modelStatus),
  useModel: ownPagesOnly(({ hash }) => useModel(hash)),
  connect: ownPagesOnly(({ code }) => connect(code)),
  status: ownPagesOnly(status),
  takeSelection: ownPagesOnly(takeSelection),
});

chrome.contextMenus.onClicked.addListener(onMenuClick);

chrome.runtime.onStartup.addListener(() => void fetchSchoolModel());
chrome.storage.managed.onChanged?.addListener(() => void fetchSchoolModel());

chrome.runtime.onInstalled.addListener(async ({ reason }) => {
  void fetchSchoolModel();
  await createMenus();
  // A school's install reaches a pupil in the middle of something else, and again on each shared laptop.
  const { installType } = await chrome.management.getSelf();
  if (reason === "install" && installType !== "admin") await chrome.tabs.create({ url: "welcome.html" });
});
