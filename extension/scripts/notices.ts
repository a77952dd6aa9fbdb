import { readdir, readFile } from "node:fs/promises";
import { inExtension } from "./bundling";

/** The licence of each package that the bundled files come from. */
export async function notices(inputs: string[]): Promise<string> {
  const folders = new Set(
    inputs.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []),
  );
  const entries = [...folders].sort().map(async (folder) => {
    const { name, version, license } = JSON.parse(
      await readFile(inExtension(folder, "package.json"), "utf8"),
    );
    const file = (await readdir(inExtension(folder))).find((entry) => /^licen[cs]e/i.test(entry));
    const text = file ? await readFile(inExtension(folder, file), "utf8") : "";
    return `${name} ${version} (${license})\n\n${text}`.trim();
  });
  const heading = "Chalknote includes these packages. The model's sources are in model/MODEL_CARD.md.";
  return `${[heading, ...(await Promise.all(entries))].join("\n\n----\n\n")}\n`;
}
