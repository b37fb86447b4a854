import { createHash } from "node:crypto";
import { mkdir } from "node:fs/promises";
import { dirname } from "node:path";
import { applyPatch } from "../core/patch/apply";
import { MAX_TRIED, makePatch } from "../core/patch/make";
import { formatPatch, parsePatch } from "../core/patch/operation";
import { attempt, SaveError } from "../core/problem";
import { parseJson } from "../core/readable/parse";
import type { Save } from "../core/save/save";
import { sameValue } from "../core/value/equal";
import type { Value } from "../core/value/value";
import { writeDurably } from "../disk/durable";
import { readBytes } from "../disk/read";

/** Unsaved work, kept for VS Code's hot exit. It is encoded like the save, so nothing decrypted reaches the disk. */
export interface Backup {
  /** The fingerprint of the file that the edits were made to. */
  base: string;
  bytes: Buffer;
  /** The edits, if `bytes` are still without them. */
  patch?: string;
}

const fingerprints = new WeakMap<Buffer, string>();

export function fingerprintOf(bytes: Buffer): string {
  const fingerprint = fingerprints.get(bytes) ?? createHash("sha256").update(bytes).digest("hex");
  fingerprints.set(bytes, fingerprint);
  return fingerprint;
}

/** VS Code asks for a backup a second after each edit, and encoding a larger save would hold up the next. */
const QUICK_TO_ENCODE = 2_000_000;

/** The edits of a large save as a patch that is known to bring them back. Undefined if they are to be encoded instead. */
export function editsAsPatch(save: Save, root: Value): string | undefined {
  if (save.bytes.length < QUICK_TO_ENCODE || save.document.isEncrypted) return undefined;
  const operations = attempt(() => makePatch(save.root, root, save.document.scope, () => false));
  if (operations instanceof SaveError || operations.length > MAX_TRIED) return undefined;
  const patch = formatPatch(operations);
  const restored = attempt(() => withEdits(save, patch));
  return restored instanceof SaveError || !sameValue(restored, root) ? undefined : patch;
}

export function withEdits({ root, document }: Save, patch: string | undefined): Value {
  return patch === undefined ? root : applyPatch(root, document.scope, parsePatch(parseJson(patch))).root;
}

/** One line with the fingerprint and any patch as a JSON string, then the bytes. */
export async function writeBackup(file: string, { base, bytes, patch }: Backup): Promise<void> {
  await mkdir(dirname(file), { recursive: true });
  await writeDurably(file, [Buffer.from(`${base}${JSON.stringify(patch) ?? ""}\n`), bytes]);
}

export function readBackup(file: string): Backup {
  const content = readBytes(file);
  const lineEnd = content.indexOf("\n");
  const [base, patch] = content.toString("utf8", 0, lineEnd).split(/(?<=^\w+)(?=")/);
  return { base, patch: patch && JSON.parse(patch), bytes: content.subarray(lineEnd + 1) };
}
