import { createHash } from "node:crypto";
import { mkdir } from "node:fs/promises";
import { dirname } from "node:path";
import { writeDurably } from "../disk/durable";
import { readBytes } from "../disk/read";

/** Unsaved work, kept for VS Code's hot exit. It is encoded like the save, so nothing decrypted reaches the disk. */
export interface Backup {
  /** The fingerprint of the file that the edits were made to. */
  base: string;
  bytes: Buffer;
}

const fingerprints = new WeakMap<Buffer, string>();

export function fingerprintOf(bytes: Buffer): string {
  const fingerprint = fingerprints.get(bytes) ?? createHash("sha256").update(bytes).digest("hex");
  fingerprints.set(bytes, fingerprint);
  return fingerprint;
}

export async function writeBackup(file: string, { base, bytes }: Backup): Promise<void> {
  await mkdir(dirname(file), { recursive: true });
  await writeDurably(file, Buffer.concat([Buffer.from(`${base}\n`), bytes]));
}

export function readBackup(file: string): Backup {
  const content = readBytes(file);
  const lineEnd = content.indexOf("\n");
  return { base: content.toString("latin1", 0, lineEnd), bytes: content.subarray(lineEnd + 1) };
}
