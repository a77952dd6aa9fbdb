import { cp, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { inExtension, SHIPPED_MODEL } from "../../../scripts/bundling";
import { MANIFEST } from "../../../src/engine/bundle";

const SKILLS = inExtension("..", "tests", "fixtures", "skills-1");

/** Writes the shipped bundle into `folder`, with the tiny second graph that Python's tests keep. */
export async function writeAdaptedModel(folder: string): Promise<string> {
  const [manifest, added] = await Promise.all(
    [SHIPPED_MODEL, SKILLS].map(async (source) => JSON.parse(await readFile(join(source, MANIFEST), "utf8"))),
  );
  for (const source of [SHIPPED_MODEL, SKILLS]) await cp(source, folder, { recursive: true });
  for (const part of ["files", "labels"]) Object.assign(manifest[part], added[part]);
  await writeFile(join(folder, MANIFEST), JSON.stringify({ ...manifest, skills: added.skills }));
  return folder;
}
