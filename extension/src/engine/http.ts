/** The helper's HTTP interface, for the extension and for the helper's own page. */

import type { Annotation, Query } from "../annotation";
import { Refusal, Unavailable } from "./engine";

const PATIENCE_MS = 10_000;

export class HelperDown extends Unavailable {
  constructor() {
    super(
      "helper_down",
      "The Chalknote helper is not running. To start it, run “chalknote serve” in a terminal.",
    );
  }
}

export async function callHelper<Body>(url: string, request: RequestInit = {}): Promise<Body> {
  let response: Response;
  let body: Body & { error?: { code: string; message: string } };
  try {
    response = await fetch(url, {
      signal: AbortSignal.timeout(PATIENCE_MS),
      ...request,
      cache: "no-store",
      credentials: "omit",
      // A redirect could carry the text off this computer.
      redirect: "error",
    });
    body = await response.json();
  } catch {
    throw new HelperDown();
  }
  if (response.ok) return body;
  const { code = "helper_failed", message = "The helper could not answer." } = body?.error ?? {};
  throw response.status < 500 ? new Refusal(code, message) : new Unavailable(code, message);
}

export function postAnnotate(origin: string, query: Query): Promise<Annotation> {
  return callHelper(`${origin}/v1/annotate`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(query),
  });
}
