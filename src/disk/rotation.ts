import { resolve } from "node:path";
import { backupName, mainName } from "../core/profile/names";
import { healthOf } from "../core/recovery/copy";
import { examine } from "../core/save/open";
import type { Save } from "../core/save/save";
import { readIfPresent } from "./read";
import { sidecarsOf } from "./sidecars";

type Move = [backup: string, current: Buffer | undefined, next: Buffer];

/**
 * The writes that move `old`, which `file` holds, into the game's backups, the oldest backup first. They copy where
 * the game renames, so that no file is ever missing.
 */
export async function rotationFor(file: string, old: Buffer, { format, options, bytes }: Save): Promise<Move[]> {
  const { names = [], rotate } = format.backups ?? {};
  if (!rotate || old.equals(bytes) || mainName(resolve(file), options.entry) !== resolve(file)) return [];
  const { save, report } = await examine(old, { ...options, sidecars: sidecarsOf(file) });
  // A damaged save must never push out a good backup.
  if (healthOf(report, save) === "damaged" || report.checksum.state === "mismatch") return [];
  const moves: Move[] = [];
  let next: Buffer | undefined = old;
  for (const backup of names.map((pattern) => backupName(file, pattern))) {
    const current = readIfPresent(backup);
    // The same content twice is left by a rotation that was interrupted, which this one finishes.
    if (!next || current?.equals(next)) break;
    moves.unshift([backup, current, next]);
    next = current;
  }
  return moves;
}
