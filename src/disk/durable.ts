import { randomBytes } from "node:crypto";
import type { Stats } from "node:fs";
import { mkdir, open, readdir, rename, rm, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { errorCode } from "./errors";

/** On Windows a rename fails for as long as a scanner or the game holds the file open. */
const LOCKED = new Set(["EPERM", "EBUSY", "EACCES"]);
const RETRY_MILLISECONDS = [10, 20, 50, 100, 200, 400, 800];

const TEMPORARY_PREFIX = ".savewright-";
const LITTER_AGE_MILLISECONDS = 60 * 60 * 1000;

export interface DurableOptions {
  /** The file being replaced, whose permissions and owner carry over. */
  like?: Stats;
  /** Runs just before each attempt to rename, and stops the write by throwing. */
  lastCheck?(): void;
}

/** Afterwards, even after a power cut, `target` is whole: either as it was or `bytes`. */
export async function writeDurably(
  target: string,
  bytes: Uint8Array | Uint8Array[],
  { like, lastCheck }: DurableOptions = {},
): Promise<void> {
  // Not `.tmp`, which is the game's own name.
  const temporary = join(dirname(target), TEMPORARY_PREFIX + randomBytes(6).toString("hex"));
  try {
    const handle = await open(temporary, "wx", like?.mode);
    try {
      for (const part of [bytes].flat()) await handle.writeFile(part);
      // Not every file system has owners or modes, and only an administrator may give a file away.
      if (like) await Promise.allSettled([handle.chmod(like.mode), handle.chown(like.uid, like.gid)]);
      await handle.sync();
    } finally {
      await handle.close();
    }
    await renamePatiently(temporary, target, lastCheck);
  } catch (error) {
    await rm(temporary, { force: true }).catch(() => undefined);
    throw error;
  }
  await syncFolder(dirname(target));
  await removeLitter(dirname(target)).catch(() => undefined);
}

const swept = new Set<string>();

/** A process that was killed leaves its temporary file behind. One this old belongs to no write that is under way. */
async function removeLitter(folder: string): Promise<void> {
  if (swept.size === swept.add(folder).size) return;
  for (const name of await readdir(folder)) {
    if (!name.startsWith(TEMPORARY_PREFIX) || !/^[\da-f]{12}$/.test(name.slice(TEMPORARY_PREFIX.length))) continue;
    const file = join(folder, name);
    if (Date.now() - (await stat(file)).mtimeMs > LITTER_AGE_MILLISECONDS) await rm(file);
  }
}

async function renamePatiently(from: string, to: string, lastCheck?: () => void): Promise<void> {
  for (let attempt = 0; ; attempt++) {
    lastCheck?.();
    try {
      return await rename(from, to);
    } catch (error) {
      if (attempt === RETRY_MILLISECONDS.length || !LOCKED.has(errorCode(error) ?? "")) throw error;
      await delay(RETRY_MILLISECONDS[attempt]);
    }
  }
}

/** Makes a folder and those above it, so that they too outlast a power cut. */
export async function makeFolder(folder: string, mode?: number): Promise<void> {
  const first = await mkdir(folder, { recursive: true, mode });
  // On Windows `first` may be spelled otherwise, so its length is all that is compared.
  for (let made = folder; first && made.length >= first.length && dirname(made) !== made; made = dirname(made))
    await syncFolder(dirname(made));
}

async function syncFolder(folder: string): Promise<void> {
  try {
    const handle = await open(folder, "r");
    await handle.sync().finally(() => handle.close());
  } catch {
    // Windows and some network disks cannot sync a folder. The rename has happened, so the write has not failed.
  }
}
