import { type BrowserContext, chromium, expect, type Worker } from "@playwright/test";
import which from "which";
import { inExtension } from "../../../scripts/bundling";

export const BUILT = process.env.CHALKNOTE_EXTENSION ?? inExtension("dist", "chrome");

export function chromiumPath(): string {
  const path =
    process.env.CHROMIUM ??
    which.sync("chromium", { nothrow: true }) ??
    which.sync("chromium-browser", { nothrow: true });
  if (!path)
    throw new Error("Put Chromium on PATH, or name it in CHROMIUM. Branded Chrome can't load the extension.");
  return path;
}

interface LaunchOptions {
  extension?: string;
  /** A profile's folder. By default a new one is made and removed. */
  profile?: string;
  args?: string[];
  deviceScaleFactor?: number;
}

/** Chromium with the built extension, freshly installed. */
export class Installed {
  private constructor(
    readonly context: BrowserContext,
    readonly id: string,
  ) {}

  static async launch(options: LaunchOptions = {}): Promise<Installed> {
    const { extension = BUILT, profile = "", args = [], deviceScaleFactor = 1 } = options;
    const context = await chromium.launchPersistentContext(profile, {
      executablePath: chromiumPath(),
      args: [`--disable-extensions-except=${extension}`, `--load-extension=${extension}`, ...args],
      // Scroll bars take room from a field's text.
      ignoreDefaultArgs: ["--hide-scrollbars"],
      viewport: { width: 1366, height: 768 },
      deviceScaleFactor,
    });
    const worker: Worker = context.serviceWorkers()[0] ?? (await context.waitForEvent("serviceworker"));
    return new Installed(context, new URL(worker.url()).host);
  }

  url(page: string): string {
    return `chrome-extension://${this.id}/${page}`;
  }

  /** Runs a function where the extension's APIs are. */
  async evaluate<Result, Argument>(
    run: (argument: Argument) => Result,
    argument?: Argument,
  ): Promise<Awaited<Result>> {
    const page = await this.context.newPage();
    await page.goto(this.url("manifest.json"));
    const result = await page.evaluate(run as (argument: unknown) => Result, argument);
    await page.close();
    return result;
  }

  /** Connects as a user does, on the options page. */
  async connect(code: string): Promise<void> {
    const page = await this.context.newPage();
    await page.goto(this.url("options.html"));
    await page.getByLabel("Connection code").fill(code);
    await page.getByRole("button", { name: "Connect", exact: true }).click();
    await expect(page.getByText("Connected to the helper")).toBeVisible();
    await page.close();
  }

  /** Stops the worker as the browser does after 30 idle seconds. */
  async stopWorker(): Promise<void> {
    const page = await this.context.newPage();
    const devtools = await this.context.newCDPSession(page);
    const stopped = new Promise<void>((resolve) => {
      devtools.on("ServiceWorker.workerVersionUpdated", ({ versions }) => {
        if (versions.some(({ runningStatus }) => runningStatus === "stopped")) resolve();
      });
    });
    await devtools.send("ServiceWorker.enable");
    await devtools.send("ServiceWorker.stopAllWorkers");
    await stopped;
    await page.close();
  }
}
