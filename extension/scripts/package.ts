/** Zips each browser's build, in `dist/` or the folder given, as its store takes it. */

import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import project from "../package.json";
import { inExtension } from "./bundling";
import { BROWSERS } from "./manifest";
import { zipFolder } from "./zip";

const MOST_MEGABYTES = 20;

const dist = process.argv[2] ?? inExtension("dist");
for (const browser of BROWSERS) {
  const zip = await zipFolder(join(dist, browser));
  const path = join(dist, `chalknote-${project.version}-${browser}.zip`);
  await writeFile(path, zip);
  console.log(`${path}  ${(zip.length / 1e6).toFixed(1)} MB`);
  if (zip.length > MOST_MEGABYTES * 1e6) {
    console.error(`That is over the limit of ${MOST_MEGABYTES} MB.`);
    process.exitCode = 1;
  }
}
