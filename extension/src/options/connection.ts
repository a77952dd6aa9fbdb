import { byId } from "../dom";
import { readPolicy } from "../policy";
import { ask } from "../protocol";
import { readSettings, updateSettings } from "../settings";
import { statusLine } from "./status-line";

export function setUpConnection(): void {
  const code = byId("code", HTMLInputElement);
  const forget = byId("forget-helper", HTMLButtonElement);
  const form = byId("connection", HTMLFormElement);
  const show = statusLine("status", async () => {
    forget.hidden = !(await readSettings()).helper;
    form.hidden = (await readPolicy()).helper !== undefined;
  });

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    void show(ask("connect", { code: code.value }));
  });
  forget.addEventListener("click", async () => {
    await updateSettings({ helper: "", helperModel: "" });
    code.value = "";
    code.focus();
    await show(ask("status", null));
  });
  void show(ask("status", null));
}
