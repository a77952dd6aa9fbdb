import { byId } from "../dom";
import { readBundle } from "../engine/bundle";
import { Refusal } from "../engine/engine";
import { shelve } from "../engine/shelf";
import { readPolicy } from "../policy";
import { ask, type Status } from "../protocol";
import { readSettings } from "../settings";
import { inFolder, inZip } from "./chosen-bundle";
import { statusLine } from "./status-line";

async function importBundle(files: [File, ...File[]]): Promise<Status> {
  try {
    const source = files[0].webkitRelativePath ? inFolder(files) : await inZip(files[0]);
    const bundle = await readBundle(source, (await readPolicy()).modelHash);
    await shelve(bundle);
    // Asks the browser to spare the model when the disk fills up.
    void navigator.storage.persist();
    return await ask("useModel", { hash: bundle.hash });
  } catch (error) {
    const reason = error instanceof Refusal ? error.message : `The model could not be kept (${error}).`;
    return { ok: false, message: `${reason} Nothing was changed.` };
  }
}

export function setUpModel(): void {
  const forget = byId("forget-model", HTMLButtonElement);
  const show = statusLine("model-status", async () => {
    forget.hidden = !(await readSettings()).model || Boolean((await readPolicy()).modelHash);
  });

  for (const kind of ["folder", "zip"]) {
    const input = byId(`model-${kind}`, HTMLInputElement);
    byId(`import-${kind}`, HTMLButtonElement).addEventListener("click", () => input.click());
    input.addEventListener("change", async () => {
      const [first, ...rest] = input.files ?? [];
      if (first) await show(importBundle([first, ...rest]));
      input.value = ""; // Or choosing the same file again, once mended, would go unheard.
    });
  }
  forget.addEventListener("click", () => {
    byId("import-folder", HTMLButtonElement).focus();
    void show(ask("useModel", { hash: "" }));
  });
  void show(ask("modelStatus", null));
}
