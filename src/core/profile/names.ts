import picomatch from "picomatch/posix";
import type { Profile, ProfileEntry } from "./format";
import type { Version } from "./versions";

export const PROFILE_NAME = "savewright.json";

const BACKUP_ENDING = /\.([1-9]|bak|tmp)$/i;
const VERSION_MARK = /\.v(\d+([._]\d+)*|-[\w-]+)(?=(\.[^./]+)?$)/i;
const SAVE_NAME = /(\.(sav|save|es3|rpgsave|rmmzsave)|(^|\/)(slot_\d+|save)\.json)$/i;

export const isBackup = (path: string): boolean => BACKUP_ENDING.test(path);
export const isMigratedCopy = (path: string): boolean => VERSION_MARK.test(path.replace(BACKUP_ENDING, ""));

/** The save that `path` is, or is a backup or migrated copy of. */
export function originalName(path: string): string {
  return path.replace(BACKUP_ENDING, "").replace(VERSION_MARK, "");
}

/** `slot.json` and `slot.v2.json` both give `slot.v3.json`. */
export function migratedName(path: string, version: Version): string {
  const [ending] = BACKUP_ENDING.exec(path) ?? [""];
  const name = String(version).replace(/^v(?=\d)/i, "");
  const mark = /^\d+(\.\d+)*$/.test(name) ? name : `-${name.replace(/[^\w-]/g, "_")}`;
  // With no extension after it, the end of a dotted version would pass for a backup's number.
  const marked = (extension: string): string => `.v${extension ? mark : mark.replaceAll(".", "_")}${extension}`;
  return originalName(path).replace(/((?<=[^/\\])\.[^./\\]+)?$/, marked) + ending;
}

export function looksLikeSave(path: string): boolean {
  return SAVE_NAME.test(originalName(slashed(path)));
}

const slashed = (path: string): string => path.replaceAll("\\", "/");

/** Saves live outside the repository, so a pattern with a slash matches the end of the path. */
export function anchored(pattern: string): string {
  return pattern.startsWith("/") || pattern.startsWith("**/") ? pattern : `**/${pattern.replace(/^\.\//, "")}`;
}

const matchers = new WeakMap<string[], (path: string) => boolean>();

export function entryFor(profile: Profile | undefined, path: string): ProfileEntry | undefined {
  const names = [slashed(path), originalName(slashed(path))];
  return profile?.saves.find(({ files }) => {
    const matches = matchers.get(files) ?? picomatch(files.map(anchored), { dot: true, nocase: true });
    matchers.set(files, matches);
    return names.some((name) => matches(name));
  });
}
