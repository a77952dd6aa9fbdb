/** A school hosts the extension and its model, and installs and configures it by policy alone. */

import { execFile } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { cp, readFile, writeFile } from "node:fs/promises";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, join } from "node:path";
import { promisify } from "node:util";
import { chromium } from "@playwright/test";
import { inExtension } from "../../scripts/bundling";
import { BUILT, chromiumPath } from "./support/browser";
import { CHAT, expect, feedback, test, VAGUE_GOAL, verdict, waitOutPause } from "./support/fixtures";
import { NO_NAMESPACES, underPolicy } from "./support/managed";
import { SCHOOLS_TIP, schoolModel } from "./support/school-model";

const POLICIES = { folder: "/etc/chromium", file: "policies/managed/chalknote.json" };

function selfHost(...args: string[]): Promise<{ stdout: string }> {
  const command = ["--import", "tsx", "scripts/self-host.ts", "--from", BUILT, ...args];
  return promisify(execFile)(process.execPath, command, { cwd: inExtension() });
}

test("packing never makes a key unasked, or where it would be published", async () => {
  const [key, out] = [test.info().outputPath("school.pem"), test.info().outputPath("hosted")];
  const common = ["--url", "https://school.example/", "--out", out];
  await expect(selfHost(...common, "--key", key)).rejects.toThrow("add --new-key");
  await expect(selfHost(...common, "--key", join(out, "school.pem"), "--new-key")).rejects.toThrow("outside");
  expect([key, out].filter((path) => existsSync(path))).toEqual([]);
});

test("a policy installs the self-hosted extension, and sets its sites, mode, helper and model", async ({
  site,
  helper,
}, info) => {
  test.skip(Boolean(NO_NAMESPACES), NO_NAMESPACES || "");
  test.skip(!existsSync(POLICIES.folder), `Needs a Chromium that reads ${POLICIES.folder}.`);
  test.slow();
  const hosted = info.outputPath("hosted");
  const model = await schoolModel();
  let served = { ...model.files, "model.onnx": Buffer.from("swapped on the server") } as typeof model.files;
  const modelRequests: IncomingMessage[] = [];
  const school = createServer(async (request, response) => {
    const name = decodeURIComponent(basename(new URL(request.url ?? "", "http://127.0.0.1").pathname));
    const isModel = request.url?.startsWith("/model/");
    if (isModel) modelRequests.push(request);
    const body = isModel ? served[name] : await readFile(join(hosted, name)).catch(() => undefined);
    response.writeHead(body ? 200 : 404, { "Set-Cookie": "pupil=1; Path=/" }).end(body);
  }).listen(0, "127.0.0.1");
  await once(school, "listening");
  const origin = `http://127.0.0.1:${(school.address() as AddressInfo).port}`;

  const key = info.outputPath("school.pem");
  const { stdout } = await selfHost("--url", origin, "--key", key, "--new-key", "--out", hosted);
  const [, entry, id = ""] = /ExtensionInstallForcelist: ((\w+);.*)/.exec(stdout) ?? [];
  const settings = {
    allowedSites: ["school.example"],
    blockedSites: ["exams.school.example", "school.example/*?quiz"],
    mode: "goal",
    helper: helper.code,
    modelHash: model.hash,
    modelUrl: `${origin}/model`,
  };
  const policies = {
    ExtensionInstallForcelist: [entry],
    "3rdparty": { extensions: { [id]: settings } },
    // Chromium hides an extension that a policy installed from DevTools, and so from this test.
    DeveloperToolsAvailability: 1,
  };
  const context = await chromium.launchPersistentContext("", {
    executablePath: await underPolicy(chromiumPath(), { ...POLICIES, policies }, info.outputPath()),
    ignoreDefaultArgs: ["--disable-extensions", "--disable-background-networking"],
    // The school's names lead to this test's own site, and every other name leads nowhere.
    args: ["--host-resolver-rules=MAP *.example 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
  try {
    await expect.poll(() => context.serviceWorkers()[0]?.url(), { timeout: 60_000 }).toContain(id);
    const page = await context.newPage();
    const at = (host: string, body = "<textarea></textarea>") => site.page(body).replace("127.0.0.1", host);
    const type = async (address: string, text = VAGUE_GOAL): Promise<void> => {
      await page.goto(address);
      await page.locator("textarea").fill(text);
    };

    await test.step("the mode and the helper need no click", async () => {
      await type(at("class.school.example"), CHAT);
      await expect(verdict(page)).toContainText("Specific");
      await expect(verdict(page)).toHaveAttribute("data-engine", "helper");
      expect(context.pages().filter((open) => open.url().endsWith("welcome.html"))).toEqual([]);
    });

    await test.step("blocked sites, and those not allowed, get no feedback", async () => {
      for (const address of [
        at("exams.school.example"),
        `${at("school.example")}?quiz`,
        at("games.example"),
      ]) {
        await type(address);
        await waitOutPause(page);
        await expect(feedback(page)).toHaveCount(0);
      }
      const exam = at("exams.school.example", '<iframe srcdoc="<textarea></textarea>"></iframe>');
      await page.goto(at("class.school.example", `<iframe src="${exam}" width=900 height=600></iframe>`));
      await page.frameLocator("iframe").frameLocator("iframe").locator("textarea").fill(VAGUE_GOAL);
      await waitOutPause(page);
      for (const frame of page.frames()) await expect(feedback(frame)).toHaveCount(0);
    });

    await test.step("a model that fails its hash is not used, and the card says so", async () => {
      await helper.stop();
      await type(at("class.school.example"));
      await expect(feedback(page)).toContainText("Your school’s model isn’t available");
      await page.goto(`chrome-extension://${id}/options.html`);
      await expect(page.getByText("model.onnx is not the file that the manifest lists")).toBeVisible();
      await expect(page.getByText("Your school connects the helper")).toBeVisible();
      await expect(page.getByLabel("Connection code")).toBeHidden();
    });

    await test.step("the true model is fetched once, with nothing about the pupil", async () => {
      served = model.files;
      await page.reload();
      await expect(page.getByText(/“elm-school”.* is in use/)).toBeVisible();
      const fetched = modelRequests.length;
      await page.reload();
      await expect(page.getByText(/“elm-school”.* is in use/)).toBeVisible();
      await type(at("class.school.example"));
      await expect(verdict(page)).toContainText(SCHOOLS_TIP);
      expect(modelRequests).toHaveLength(fetched);
      for (const { method, url = "", headers } of modelRequests) {
        expect([method, headers.cookie, headers.referer]).toEqual(["GET", undefined, undefined]);
        expect(Object.keys(model.files)).toContain(decodeURIComponent(url.replace("/model/", "")));
      }
    });

    await test.step("a later version under the same key is found", async () => {
      const later = info.outputPath("later");
      await cp(BUILT, later, { recursive: true });
      const manifest = JSON.parse(await readFile(join(later, "manifest.json"), "utf8"));
      await writeFile(join(later, "manifest.json"), JSON.stringify({ ...manifest, version: "99.0.0" }));
      await selfHost("--url", origin, "--key", key, "--out", hosted, "--from", later);
      await page.goto(`chrome-extension://${id}/options.html`);
      const found = await page.evaluate(() => chrome.runtime.requestUpdateCheck());
      expect(found).toEqual({ status: "update_available", version: "99.0.0" });
    });
  } finally {
    await context.close();
    school.close().closeAllConnections();
    await helper.start();
  }
});
