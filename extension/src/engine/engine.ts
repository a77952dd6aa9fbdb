import type { Annotation, Query } from "../annotation";

export type EngineName = "helper" | "built-in";

export interface Engine {
  readonly name: EngineName;
  /** Throws a `Refusal` for input that is refused, and `Unavailable` when another engine should try. */
  annotate(query: Query): Promise<Annotation>;
}

/** What a card draws: an annotation, with a notice if something needs saying, or why there is none. */
export type Answer =
  | { annotation: Annotation; engine: EngineName; notice?: string }
  | { error: { code: string; message: string } };

/** An error whose message is written for the person typing. */
export class Refusal extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

export class Unavailable extends Refusal {}

/** Any error but a refusal is a fault, and is thrown on. */
export function refusalAnswer(error: unknown): Answer {
  if (error instanceof Refusal) return { error: { code: error.code, message: error.message } };
  throw error;
}

export async function answerFrom(engine: Engine, query: Query): Promise<Answer> {
  try {
    return { annotation: await engine.annotate(query), engine: engine.name };
  } catch (error) {
    return refusalAnswer(error);
  }
}
