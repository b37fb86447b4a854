import { attempt, SaveError } from "../core/problem";
import { examine } from "../core/save/open";
import { type OpenOptions, openAs } from "../core/save/save";
import { draftOf } from "../core/save/write";
import type { Version } from "./history";
import { optionsFor } from "./profiles";
import { readBytes, readIfPresent } from "./read";
import { replaceFile, storeSave } from "./replace";

/** Writes a version from history to `file`. What the file held goes to history in turn. */
export async function restoreVersion(
  file: string,
  version: Version,
  options: OpenOptions = optionsFor(file, undefined),
): Promise<void> {
  const [current, bytes] = [readIfPresent(file), readBytes(version.file)];
  const { save } = current ? await examine(current, options) : {};
  if (!save?.seal.sidecar || !save.seal.sign) return replaceFile(file, current, bytes);
  // Its digest is in another file, which may serve other slots too, so that is signed again rather than put back.
  const old = attempt(() => openAs(save.format, bytes, options));
  if (old instanceof SaveError) return replaceFile(file, current, bytes);
  return storeSave(file, current, { ...draftOf(old, old.root, true).save, bytes });
}
