/** Reading a model bundle, wherever its files lie: in the extension, a chosen folder, storage or a server. */

import * as v from "valibot";
import { sha256 } from "./digest";
import { Refusal } from "./engine";
import { FORMAT, type Manifest, manifestSchema } from "./manifest";

export const MANIFEST = "manifest.json";
export const GRAPH = "model.onnx";
export const TOKENIZER = "tokenizer.json";
export const SKILLS_GRAPH = "skills.onnx";
export const SKILLS_TOKENIZER = "skills-tokenizer.json";

export type Bytes = Uint8Array<ArrayBuffer>;
/** Gives a file of the bundle by name, or undefined if it is missing. */
export type Source = (name: string) => Promise<Bytes | undefined> | Bytes | undefined;

export interface Bundle {
  manifest: Manifest;
  /** The manifest's SHA-256. It lists the other files' hashes, so this names the whole bundle. */
  hash: string;
  /** The manifest and every file that it lists. */
  files: Record<string, Bytes> & Record<typeof GRAPH | typeof TOKENIZER, Bytes>;
}

export function damaged(reason: string): Refusal {
  return new Refusal("bad_model", `The model is incomplete or damaged (${reason}).`);
}

export function parseFile<Schema extends v.GenericSchema>(
  name: string,
  bytes: Bytes,
  schema: Schema,
): v.InferOutput<Schema> {
  const parsed = v.safeParse(v.pipe(v.string(), v.parseJson(), schema), new TextDecoder().decode(bytes));
  if (parsed.success) return parsed.output;
  throw damaged(`${name}: cannot read ${v.getDotPath(parsed.issues[0]) ?? "it"}`);
}

/** Opens a bundle, checking each file against the manifest, and the manifest against `expectedHash`. */
export async function readBundle(source: Source, expectedHash?: string): Promise<Bundle> {
  async function read(name: string): Promise<Bytes> {
    const bytes = await source(name);
    if (!bytes) throw damaged(`${name} is missing`);
    return bytes;
  }

  const manifestBytes = await read(MANIFEST);
  const hash = await sha256(manifestBytes);
  if (expectedHash && hash !== expectedHash) {
    throw new Refusal("wrong_model", `That is not the model that your school named: its hash is ${hash}.`);
  }
  const { format } = parseFile(MANIFEST, manifestBytes, v.pick(manifestSchema, ["format"]));
  if (format > FORMAT) {
    throw new Refusal("newer_model", `The model has the newer format ${format}. Update Chalknote.`);
  }
  const manifest = parseFile(MANIFEST, manifestBytes, manifestSchema);

  const names = new Set([GRAPH, TOKENIZER, ...Object.keys(manifest.files)]);
  const listed = await Promise.all(
    Array.from(names, async (name) => {
      const bytes = await read(name);
      if ((await sha256(bytes)) === manifest.files[name]) return [name, bytes];
      throw damaged(`${name} is not the file that the manifest lists`);
    }),
  );
  return { manifest, hash, files: Object.fromEntries([[MANIFEST, manifestBytes], ...listed]) };
}
