/**
 * Text and choices as one run of tokens, as `chalknote/tokens.py` makes them. The JavaScript port of
 * `tokenizers` gives no offsets, so the one kind of tokenizer that bundles hold is read here.
 */

import * as v from "valibot";
import { type Bytes, parseFile, TOKENIZER } from "./bundle";
import type { Manifest } from "./manifest";

/** Any other kind of tokenizer is refused, rather than read wrongly. */
const tokenizerSchema = v.object({
  added_tokens: v.strictTuple([]),
  normalizer: v.object({
    type: v.literal("BertNormalizer"),
    clean_text: v.literal(true),
    handle_chinese_chars: v.literal(true),
    strip_accents: v.nullable(v.literal(true)),
    lowercase: v.literal(true),
  }),
  pre_tokenizer: v.object({ pattern: v.object({ Regex: v.literal("[\\p{L}\\p{N}]+|\\S") }) }),
  model: v.object({
    type: v.literal("WordPiece"),
    unk_token: v.string(),
    continuing_subword_prefix: v.string(),
    max_input_chars_per_word: v.number(),
    // Not `v.record`, which would drop the word "constructor".
    vocab: v.custom<Record<string, number>>((vocab) => vocab instanceof Object),
  }),
});

const WORD = /[\p{L}\p{N}]+|\S/gu;
const PLAIN = /^[ -~\t\r\n]*$/;
const DROPPED = /[\p{Cc}\p{Cf}\p{Co}\ufffd]/u;
const SPACE = /[\p{White_Space}\p{Cs}]/u;
const CHINESE =
  /[\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\u{20000}-\u{2a6df}\u{2a700}-\u{2b81f}\u{2b920}-\u{2ceaf}\u{2f800}-\u{2fa1f}]/u;

/** Where a word lies in its text, in UTF-16 units. */
export interface Bounds {
  start: number;
  end: number;
}

export interface Tokens {
  /** The text's tokens, then `[SEP]` and the tokens of each choice. */
  ids: number[];
  /** For each of the text's own tokens, the whole word that it belongs to. */
  words: Bounds[];
}

function normalized(character: string): string {
  if (PLAIN.test(character)) return character.toLowerCase();
  if (DROPPED.test(character)) return "";
  if (SPACE.test(character)) return " ";
  const bare = character.normalize("NFD").replace(/\p{Mn}/gu, "");
  return CHINESE.test(character) ? ` ${bare} ` : bare.toLowerCase();
}

/** Each word as the vocabulary spells it, and where it was typed. */
function* wordsOf(text: string): Generator<[string, Bounds]> {
  let clean = "";
  const origins: Bounds[] = [];
  let start = 0;
  for (const character of text) {
    const origin = { start, end: start + character.length };
    clean += normalized(character);
    while (origins.length < clean.length) origins.push(origin);
    start = origin.end;
  }
  for (const { 0: word, index } of clean.matchAll(WORD)) {
    yield [word, { start: origins[index]?.start ?? 0, end: origins[index + word.length - 1]?.end ?? 0 }];
  }
}

export class Splitter {
  readonly #model: v.InferOutput<typeof tokenizerSchema>["model"];

  constructor(tokenizer: Bytes) {
    this.#model = parseFile(TOKENIZER, tokenizer, tokenizerSchema).model;
    Object.setPrototypeOf(this.#model.vocab, null);
  }

  split(text: string, choices: readonly string[] = []): Tokens {
    const tokens = this.#encode(text);
    for (const choice of choices) {
      const { ids } = this.#encode(choice);
      if (ids.length) tokens.ids.push(this.#id("[SEP]"), ...ids);
    }
    return tokens;
  }

  /** One window as the graph takes it. */
  frame(ids: readonly number[]): number[] {
    return [this.#id("[CLS]"), ...ids, this.#id("[SEP]")];
  }

  #id(token: string): number {
    const id = this.#model.vocab[token];
    if (id === undefined) throw new Error(`The tokenizer has no ${token}.`);
    return id;
  }

  #encode(text: string): Tokens {
    const tokens: Tokens = { ids: [], words: [] };
    for (const [word, bounds] of wordsOf(text)) {
      for (const id of this.#pieces(word) ?? [this.#id(this.#model.unk_token)]) {
        tokens.ids.push(id);
        tokens.words.push(bounds);
      }
    }
    return tokens;
  }

  /** The longest known piece, again and again. Null for a word that can't be spelt. */
  #pieces(word: string): number[] | null {
    const { vocab, continuing_subword_prefix, max_input_chars_per_word } = this.#model;
    if ([...word].length > max_input_chars_per_word) return null;
    const pieces: number[] = [];
    for (let start = 0, end = word.length; start < word.length; ) {
      const id = vocab[(start ? continuing_subword_prefix : "") + word.slice(start, end)];
      if (id !== undefined) {
        pieces.push(id);
        [start, end] = [end, word.length];
      } else if (--end === start) return null;
    }
    return pieces;
  }
}

/** Where each window begins. The last is drawn back so that it too is full. */
export function windowStarts(length: number, { size, stride }: Manifest["windows"]): number[] {
  const last = Math.max(0, length - size);
  return [...Array.from({ length: Math.ceil(last / stride) }, (_, index) => index * stride), last];
}
