import { spawnSync } from "node:child_process";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";

export const NO_NAMESPACES =
  spawnSync("unshare", ["--map-root-user", "--mount", "true"]).status !== 0 &&
  "Needs Linux's unshare, to give one browser a policy that no other sees.";

const quoted = (word: string): string => `'${word.replaceAll("'", "'\\''")}'`;

/**
 * A command that starts `browser` with `policies` at `folder`/`file`. It is mounted there for that process
 * alone, so the computer's own policies are never written to and there is nothing to clean up.
 */
export async function underPolicy(
  browser: string,
  { folder, file, policies }: { folder: string; file: string; policies: object },
  scratch: string,
): Promise<string> {
  const [standIn, command] = [join(scratch, "policy"), join(scratch, "managed-browser")];
  await mkdir(dirname(join(standIn, file)), { recursive: true });
  await writeFile(join(standIn, file), JSON.stringify(policies));
  const inside = `mount --bind ${quoted(standIn)} ${quoted(folder)} && exec "$0" "$@"`;
  const script = `#!/bin/sh\nexec unshare --map-root-user --mount sh -c ${quoted(inside)} ${quoted(browser)} "$@"\n`;
  await writeFile(command, script, { mode: 0o755 });
  return command;
}
