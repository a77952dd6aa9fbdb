/** Every message that passes between the parts of the extension. */

import type { Mode, Query } from "./annotation";
import type { Answer } from "./engine/engine";

export type FieldMode = Mode | "off";

export interface Status {
  /** Whether texts are being judged, and a sentence that says by what, or why not. */
  ok: boolean;
  message: string;
}

/** What the background answers. */
export interface BackgroundCalls {
  annotate(query: Query): Answer;
  /** How to read a field of the sender's page, or null where Chalknote is off and must not read it. */
  fieldMode(field: { key: string }): FieldMode | null;
  setFieldMode(field: { key: string; mode: FieldMode }): null;
  /** Typing has begun, so a text to judge is on its way. */
  warmUp(nothing: null): null;
  connect(connection: { code: string }): Status;
  status(nothing: null): Status;
  /** Which model the built-in engine has. First fetches the one that a policy names, if it is missing. */
  modelStatus(nothing: null): Status;
  /** Turns the built-in engine to a shelved bundle if it runs, or with "" to the one that ships. */
  useModel(model: { hash: string }): Status;
  /** The text that "Check with Chalknote" was chosen on. It is handed over once. */
  takeSelection(nothing: null): string;
}

/** What a page's content script answers. */
export interface PageCalls {
  address(nothing: null): string;
  chooseMode(choice: { mode: FieldMode }): null;
}

type Calls = BackgroundCalls & PageCalls;
type Body<Name extends keyof Calls> = Parameters<Calls[Name]>[0];
type Reply<Name extends keyof Calls> = ReturnType<Calls[Name]>;
type Sender = chrome.runtime.MessageSender;

export type Handlers<Names extends keyof Calls> = {
  [Name in Names]: (body: Body<Name>, sender: Sender) => Reply<Name> | Promise<Reply<Name>>;
};

type Envelope<Value> = { reply: Value } | { failed: string };

function opened<Value>(envelope: Envelope<Value>): Value {
  if ("failed" in envelope) throw new Error(envelope.failed);
  return envelope.reply;
}

export async function ask<Name extends keyof BackgroundCalls>(
  name: Name,
  body: Body<Name>,
): Promise<Reply<Name>> {
  return opened<Reply<Name>>(await chrome.runtime.sendMessage({ name, body }));
}

export async function askPage<Name extends keyof PageCalls>(
  frame: { tabId: number; frameId: number },
  name: Name,
  body: Body<Name>,
): Promise<Reply<Name>> {
  const { tabId, frameId } = frame;
  return opened<Reply<Name>>(await chrome.tabs.sendMessage(tabId, { name, body }, { frameId }));
}

export function serve<Names extends keyof Calls>(handlers: Handlers<Names>): void {
  chrome.runtime.onMessage.addListener((message: { name: Names; body: Body<Names> }, sender, respond) => {
    if (!Object.hasOwn(handlers, message.name)) return false;
    (async () => handlers[message.name](message.body, sender))().then(
      (reply) => respond({ reply }),
      (error: unknown) => respond({ failed: String(error) }),
    );
    return true;
  });
}
