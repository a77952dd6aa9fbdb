import { readdir, readFile } from "node:fs/promises";
import { join, relative, sep } from "node:path";
import { zipSync } from "fflate";

/** A folder's contents as a zip, with `changes` laid over them. The same files always give the same bytes. */
export async function zipFolder(
  folder: string,
  changes: Record<string, Uint8Array> = {},
): Promise<Uint8Array> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  const paths = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
  const files: Record<string, Uint8Array> = {};
  for (const path of paths.sort()) files[relative(folder, path).replaceAll(sep, "/")] = await readFile(path);
  return zipSync({ ...files, ...changes }, { mtime: new Date(2000, 0, 1) });
}
