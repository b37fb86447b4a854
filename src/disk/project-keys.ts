import { statSync } from "node:fs";
import { join } from "node:path";
import { examine } from "../core/save/open";
import type { OpenOptions } from "../core/save/save";
import { projectFiles } from "./project-files";
import { readBytes } from "./read";

export interface ProjectKey {
  /** The field and its file. */
  name: string;
  secret: string;
}

/** An Inspector field such as `_hmacKey`, or Easy Save's `encryptionPassword`, in Unity's YAML. */
const FIELD =
  /^ +(\w*(?:hmac|secret|salt|password|(?:save|sign|signing|checksum|hash|crypt|cryption|aes|xor)_?key)\w*): +(\S.*?)\s*$/gim;
const [MAX_FILE_BYTES, MAX_KEYS] = [50_000_000, 20];
const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r" };

export function scalarOf(yaml: string): string {
  if (/^'.*'$/.test(yaml)) return yaml.slice(1, -1).replaceAll("''", "'");
  if (!/^".*"$/.test(yaml)) return yaml;
  return yaml
    .slice(1, -1)
    .replace(/\\(?:x(\w{2})|u(\w{4})|U(00\w{6})|(.))/g, (_, byte, unit, point, other) =>
      other
        ? (ESCAPES[other] ?? other)
        : String.fromCodePoint(Number.parseInt(byte ?? unit ?? point, 16) % 0x110000 || 0),
    );
}

/** What looks like a key in the scenes, prefabs and assets of a project. */
export function keysInProject(root: string): ProjectKey[] {
  const keys = new Map<string, ProjectKey>();
  for (const path of projectFiles(root, /\.(unity|prefab|asset)$/i)) {
    if (statSync(join(root, path)).size > MAX_FILE_BYTES) continue;
    for (const [, field, yaml] of readBytes(join(root, path)).toString().matchAll(FIELD)) {
      const secret = scalarOf(yaml);
      // References, lists and switches have such names too.
      if (!/^([{[]|[01]?$)/.test(yaml) && secret && !keys.has(secret))
        keys.set(secret, { name: `${field} in ${path}`, secret });
    }
  }
  return [...keys.values()].slice(0, MAX_KEYS);
}

/** The first of the project's keys that opens and verifies a save. */
export async function projectKeyFor(
  root: string,
  bytes: Buffer,
  options: OpenOptions,
): Promise<ProjectKey | undefined> {
  for (const key of keysInProject(root))
    if (!(await examine(bytes, { ...options, key: key.secret })).report.keyMayHelp) return key;
  return undefined;
}
