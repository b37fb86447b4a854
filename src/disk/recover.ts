import { basename, resolve } from "node:path";
import { inFile, SaveError } from "../core/problem";
import { salvagedName } from "../core/profile/names";
import { type Salvaged, salvage } from "../core/recovery/salvage";
import type { Slot } from "../core/recovery/slot";
import { ProjectFolder } from "./project";
import { readIfPresent } from "./read";
import { placeBytes } from "./restore";
import type { SaveReader } from "./save-reader";

/** Why `slot` has nothing to restore, for a slot whose main file is not intact. */
export function nothingToRestore({ copies }: Slot): SaveError {
  const stop = copies.find(({ health }) => health === "newer" || health === "locked");
  if (stop?.health === "newer") {
    const reason = `${basename(stop.file)} is from a newer build, and an older copy would lose its progress`;
    return new SaveError(reason, "Nothing was written; use that build");
  }
  if (stop)
    return new SaveError(`${basename(stop.file)} cannot be checked without the right key`, "Give the game's key first");
  return new SaveError("there is no intact copy", "Salvage it if it was cut short, or restore a version from history");
}

/** Writes the copy `from` to `target`, byte for byte. What `target` held goes to history. */
export async function restoreCopy(from: string, target: string, reader: SaveReader): Promise<void> {
  const save = await reader.open(from);
  await placeBytes(target, readIfPresent(target), save.bytes, reader, save);
}

export interface SalvagePlan extends Salvaged {
  /** The file that was cut short. */
  source: string;
  /** The copy that fills it, or could. */
  older?: string;
  /** Where the result goes unless the user says otherwise. */
  target: string;
}

/** Salvages `file`, or if that is not cut short the newest copy in its slot that is. Nothing is written. */
export async function planSalvage(
  file: string,
  slot: Slot,
  reader: SaveReader,
  { fills, from }: { fills: boolean; from?: string },
): Promise<SalvagePlan> {
  const cut = slot.copies.filter(({ report }) => report.problems.some(({ fault }) => fault === "cut"));
  const chosen = cut.find((copy) => resolve(copy.file) === resolve(file)) ?? cut[0];
  const older = from ?? slot.copies.find(({ health }) => health === "intact")?.file;
  const like = older === undefined ? undefined : await reader.open(older);
  // A cut inside a cipher shows only as a key that does not fit.
  const source =
    chosen?.file ?? slot.copies.find((copy) => copy.file === file && copy.report.checksum.state === "needs-key")?.file;
  if (source === undefined)
    throw new SaveError(
      "only a save that was cut short can be salvaged",
      "Restore a backup, or a version from history",
    );
  const { bytes, options, error } = await reader.read(source);
  if (!bytes) throw error;
  const project = new ProjectFolder(reader.profile?.file);
  const { key = options.key, checksumKey = options.checksumKey } = like?.options ?? {};
  const salvaged = await salvage(bytes, { ...options, key, checksumKey }, { older: like, fills, project }).catch(
    (thrown) => {
      throw inFile(source, thrown);
    },
  );
  return { ...salvaged, source, older, target: salvagedName(slot.main) };
}
