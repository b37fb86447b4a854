import type { Version } from "./history";
import { readBytes, readIfPresent } from "./read";
import { replaceFile } from "./replace";

/** Writes a version from history to `file`. What the file held goes to history in turn. */
export function restoreVersion(file: string, version: Version): Promise<void> {
  return replaceFile(file, readIfPresent(file), readBytes(version.file));
}
