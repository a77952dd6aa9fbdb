import { byId } from "../dom";
import { ask, type Status } from "../protocol";
import { readSettings, updateSettings } from "../settings";

export function setUpConnection(): void {
  const code = byId("code", HTMLInputElement);
  const forget = byId("forget-helper", HTMLButtonElement);
  const line = byId("status", HTMLElement);
  let latest: Promise<Status>;

  async function show(pending: Promise<Status>): Promise<void> {
    latest = pending;
    const { ok, message } = await pending;
    if (latest !== pending) return;
    line.textContent = message;
    line.className = ok ? "good" : "problem";
    forget.hidden = !(await readSettings()).helper;
  }

  byId("connection", HTMLFormElement).addEventListener("submit", (event) => {
    event.preventDefault();
    void show(ask("connect", { code: code.value }));
  });
  forget.addEventListener("click", async () => {
    await updateSettings({ helper: "" });
    code.value = "";
    code.focus();
    await show(ask("status", null));
  });
  void show(ask("status", null));
}
