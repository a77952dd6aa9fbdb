/** Finding a bundle in a folder or a zip that someone chose. */

import { unzipSync } from "fflate";
import { type Bytes, MANIFEST, type Source } from "../engine/bundle";
import { Refusal } from "../engine/engine";

const MOST_MEGABYTES = 200;

function checkSize(bytes: number): void {
  if (bytes > MOST_MEGABYTES * 1e6) {
    throw new Refusal("too_big", `That is too big: a model can be at most ${MOST_MEGABYTES} MB.`);
  }
}

/** The bundle may lie in an inner folder, as it does when its folder was zipped. */
function locate(paths: string[], read: Source): Source {
  const [manifest, another] = paths.filter((path) => path.split(/[/\\]/).at(-1) === MANIFEST);
  if (!manifest) throw new Refusal("bad_model", `That is not a Chalknote model: it has no ${MANIFEST}.`);
  if (another)
    throw new Refusal("bad_model", `That holds more than one ${MANIFEST}. Choose one model alone.`);
  return (name) => read(manifest.slice(0, -MANIFEST.length) + name);
}

export function inFolder(files: File[]): Source {
  const byPath = new Map(files.map((file) => [file.webkitRelativePath, file]));
  return locate([...byPath.keys()], async (path) => {
    const file = byPath.get(path);
    checkSize(file?.size ?? 0);
    return file && new Uint8Array(await file.arrayBuffer());
  });
}

export async function inZip(zip: Blob): Promise<Source> {
  checkSize(zip.size);
  let size = 0;
  try {
    const entries = unzipSync(new Uint8Array(await zip.arrayBuffer()), {
      filter({ originalSize }) {
        size += originalSize;
        checkSize(size);
        return true;
      },
    });
    return locate(Object.keys(entries), (path) => entries[path] as Bytes | undefined);
  } catch (error) {
    throw error instanceof Refusal ? error : new Refusal("bad_model", "That file is not a whole zip.");
  }
}
