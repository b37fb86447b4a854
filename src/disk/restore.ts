import { attempt, SaveError } from "../core/problem";
import { openAs, type Save } from "../core/save/save";
import { draftOf } from "../core/save/write";
import type { Version } from "./history";
import { readBytes, readIfPresent } from "./read";
import { replaceFile, storeSave } from "./replace";
import type { SaveReader } from "./save-reader";

/**
 * Puts the bytes of a save in `file` as they are, and leaves the game's backups alone. `known` is those bytes opened,
 * if the caller has them. What the file held goes to history.
 */
export async function placeBytes(
  file: string,
  expected: Buffer | undefined,
  bytes: Buffer,
  reader: SaveReader,
  known?: Save,
): Promise<void> {
  const opened = async (content: Buffer | undefined): Promise<Save | undefined> =>
    content && (await reader.read(file, () => content)).save;
  // Only while the file and its sidecar still agree can a recipe that no profile states be found.
  const signed = known?.seal.sidecar ? known : ((await opened(expected)) ?? (await opened(bytes)));
  if (!signed?.seal.sidecar || !signed.seal.sign) return replaceFile(file, expected, bytes);
  // Its digest is in another file, which may serve other slots too, so that is signed again rather than put back.
  const old = attempt(() => openAs(signed.format, bytes, signed.options));
  if (old instanceof SaveError) return replaceFile(file, expected, bytes);
  return storeSave(file, expected, { ...draftOf(old, old.root, true).save, bytes }, { rotates: false });
}

export async function restoreVersion(file: string, version: Version, reader: SaveReader): Promise<void> {
  return placeBytes(file, readIfPresent(file), readBytes(version.file), reader);
}
