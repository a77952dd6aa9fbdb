import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { SHIPPED_MODEL } from "../../../scripts/bundling";
import { type Bundle, type Bytes, MANIFEST, readBundle } from "../../../src/engine/bundle";
import { sha256 } from "../../../src/engine/digest";

/** Every tip of the school's model holds this. */
export const SCHOOLS_TIP = "At Elm School we ask";

/** The shipped bundle as a school might change it: its own name and wording, and one more file. */
export async function schoolModel(
  changes: Record<string, Bytes> = {},
): Promise<Pick<Bundle, "files" | "hash">> {
  const shipped = await readBundle((name) => readFile(join(SHIPPED_MODEL, name)));
  const files = { ...shipped.files, "school notes.txt": Buffer.from("Year 7"), ...changes };
  const manifest = JSON.parse(new TextDecoder().decode(shipped.files[MANIFEST]));
  manifest.name = "elm-school";
  for (const facet of Object.keys(manifest.tips.missing)) manifest.tips.missing[facet] = SCHOOLS_TIP;
  for (const [name, bytes] of Object.entries(files)) {
    if (name !== MANIFEST) manifest.files[name] = await sha256(bytes);
  }
  const sealed = Buffer.from(JSON.stringify(manifest));
  return { files: { ...files, [MANIFEST]: sealed }, hash: await sha256(sealed) };
}
