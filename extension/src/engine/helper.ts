import type { Annotation, Query } from "../annotation";
import { parseCode } from "./code";
import { hex } from "./digest";
import { type Engine, Unavailable } from "./engine";
import { callHelper, HelperDown, postAnnotate } from "./http";

export interface ModelIdentity {
  name: string;
  hash: string;
}

const PROOF_PATIENCE_MS = 2000;

async function expectedProof(secret: string, port: number, challenge: string): Promise<string> {
  const utf8 = new TextEncoder();
  const hmac = { name: "HMAC", hash: "SHA-256" };
  const key = await crypto.subtle.importKey("raw", utf8.encode(secret), hmac, false, ["sign"]);
  return hex(await crypto.subtle.sign(hmac, key, utf8.encode(`chalknote:${port}:${challenge}`)));
}

/** The helper that a connection code names. */
export class HelperEngine implements Engine {
  readonly name = "helper";
  readonly port: number;
  readonly #secret: string;
  /** The model that the helper served when it last proved itself. */
  model: ModelIdentity | undefined;

  constructor(code: string) {
    const parts = parseCode(code);
    if (!parts) {
      throw new Unavailable(
        "bad_code",
        "That is not a connection code. Run “chalknote code” and paste the whole line that it prints.",
      );
    }
    this.port = parts.port;
    this.#secret = parts.secret;
  }

  get #origin(): string {
    return `http://127.0.0.1:${this.port}`;
  }

  /** Has whatever listens on the port answer a fresh challenge, and says which model it serves. */
  async prove(): Promise<ModelIdentity> {
    const challenge = crypto.randomUUID();
    const health = await callHelper<{ proof?: string; model: ModelIdentity } | null>(
      `${this.#origin}/v1/health?challenge=${challenge}`,
      { signal: AbortSignal.timeout(PROOF_PATIENCE_MS) },
    ).catch((error: unknown) => {
      if (error instanceof HelperDown) throw error;
      return null; // Until it has proved itself, even its error messages are a stranger's words.
    });
    if (health?.proof !== (await expectedProof(this.#secret, this.port, challenge))) {
      throw new Unavailable(
        "helper_unproven",
        `The program on port ${this.port} did not prove that it is your helper, so no text goes to it. ` +
          "Run “chalknote code” and connect again.",
      );
    }
    this.model = health.model;
    return health.model;
  }

  async annotate(query: Query): Promise<Annotation> {
    // Before every text: the helper may have exited since the last, and another program taken its port.
    await this.prove();
    return postAnnotate(this.#origin, query);
  }
}
