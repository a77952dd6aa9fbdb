/** Where a school's bundle is kept: the extension's own database, which an update leaves alone. */

import { createStore, delMany, get, keys, set } from "idb-keyval";
import { type Bundle, type Bytes, readBundle } from "./bundle";

const SHELF_FORMAT = 1;

/** Kept under the bundle's hash. */
interface Shelved {
  format: number;
  files: Record<string, Bytes>;
}

const shelf = createStore("chalknote", "bundles");

export function shelve({ hash, files }: Bundle): Promise<void> {
  return set(hash, { format: SHELF_FORMAT, files } satisfies Shelved, shelf);
}

export async function isShelved(hash: string): Promise<boolean> {
  return (await keys(shelf)).includes(hash);
}

export async function fromShelf(hash: string): Promise<Bundle | undefined> {
  const shelved = await get<Shelved>(hash, shelf);
  return shelved && readBundle((name) => shelved.files[name], hash);
}

export async function keepOnly(hashes: readonly string[]): Promise<void> {
  const others = (await keys<string>(shelf)).filter((hash) => !hashes.includes(hash));
  await delMany(others, shelf);
}
