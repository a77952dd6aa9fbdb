/** Packs the Chrome and Edge build under a school's own key, with the update manifest to host beside it. */

import { createPrivateKey, generateKeyPairSync } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, isAbsolute, join, relative, resolve } from "node:path";
import { Readable } from "node:stream";
import { parseArgs } from "node:util";
import crx3 from "crx3";
import { inExtension } from "./bundling";
import { zipFolder } from "./zip";

function fail(message: string): never {
  console.error(message);
  process.exit(1);
}

/** npm runs a script in its package's folder, but a path is meant from where the command was typed. */
function typed(path: string): string {
  return resolve(process.env.INIT_CWD ?? ".", path);
}

const { values } = parseArgs({
  options: {
    url: { type: "string", default: "" },
    key: { type: "string", default: "" },
    "new-key": { type: "boolean", default: false },
    from: { type: "string", default: inExtension("dist", "chrome") },
    out: { type: "string", default: inExtension("dist", "self-hosted") },
  },
});
if (!values.key || !/^https?:\/\/[^?#&]+$/.test(values.url) || !URL.canParse(values.url)) {
  fail("Usage: npm run self-host -- --url https://HOST/FOLDER/ --key FILE.pem [--new-key] [--out FOLDER]");
}
const folder = new URL(values.url.replace(/\/?$/, "/"));
const [keyPath, from, out] = [typed(values.key), typed(values.from), typed(values.out)];

const fromOut = relative(out, keyPath);
if (!fromOut.startsWith("..") && !isAbsolute(fromOut))
  fail(`Keep the key outside ${out}, which is published.`);
// A key made for a mistyped path would give the extension a new ID, and no laptop would ever update.
if (values["new-key"]) {
  if (existsSync(keyPath)) fail(`${keyPath} exists. Leave out --new-key to use it.`);
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  await mkdir(dirname(keyPath), { recursive: true });
  await writeFile(keyPath, privateKey.export({ type: "pkcs8", format: "pem" }), { mode: 0o600 });
}
const key = await readFile(keyPath)
  .then(createPrivateKey)
  .catch(() => null);
if (key?.asymmetricKeyType !== "rsa")
  fail(`${keyPath} is not an RSA key. To make a first one, add --new-key.`);

const manifest = JSON.parse(await readFile(join(from, "manifest.json"), "utf8"));
const updateUrl = new URL("update.xml", folder).href;
const crxName = `chalknote-${manifest.version}.crx`;
// A policy's address is used for the first install alone. Updates follow the manifest's.
const zip = await zipFolder(from, {
  "manifest.json": Buffer.from(JSON.stringify({ ...manifest, update_url: updateUrl }, null, 2)),
});
await mkdir(out, { recursive: true });
const { appId } = await crx3(Readable.from([zip]), {
  keyPath,
  crxPath: join(out, crxName),
  xmlPath: join(out, "update.xml"),
  crxURL: new URL(crxName, folder).href,
  appVersion: manifest.version,
  browserVersion: manifest.minimum_chrome_version,
});
console.log(`Publish the files in ${out} at ${folder}`);
console.log(`Extension ID: ${appId}`);
console.log(`ExtensionInstallForcelist: ${appId};${updateUrl}`);
