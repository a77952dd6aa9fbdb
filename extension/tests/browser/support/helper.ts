import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";

const COMMAND = process.env.CHALKNOTE_COMMAND ?? "chalknote";

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** The real helper with the shipped model, on a port and with a secret of its own. */
export class Helper {
  readonly #home = mkdtempSync(join(tmpdir(), "chalknote-home-"));
  readonly #env = { ...process.env, CHALKNOTE_HOME: this.#home };
  #process: ChildProcess | undefined;
  readonly code: string;

  private constructor(readonly port: number) {
    this.code = execFileSync(COMMAND, ["code", "--port", `${port}`], {
      env: this.#env,
      encoding: "utf8",
    }).trim();
  }

  static async started(): Promise<Helper> {
    const helper = new Helper(await freePort());
    await helper.start();
    return helper;
  }

  get origin(): string {
    return `http://127.0.0.1:${this.port}`;
  }

  async start(): Promise<void> {
    if (this.#process) return;
    const child = spawn(COMMAND, ["serve", "--no-open", "--port", `${this.port}`], {
      env: this.#env,
      stdio: ["ignore", "pipe", "inherit"],
    });
    await Promise.race([once(child.stdout, "data"), once(child, "exit")]);
    if (child.exitCode !== null) throw new Error("The helper did not start.");
    this.#process = child;
    await fetch(`${this.origin}/v1/health`);
  }

  async stop(): Promise<void> {
    const child = this.#process;
    this.#process = undefined;
    if (child?.kill()) await once(child, "exit");
  }

  async dispose(): Promise<void> {
    await this.stop();
    rmSync(this.#home, { recursive: true });
  }
}
