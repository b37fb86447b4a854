import picomatch from "picomatch/posix";
import type { Profile, ProfileEntry } from "./format";

export const PROFILE_NAME = "savewright.json";

const BACKUP_ENDING = /\.([1-9]|bak|tmp)$/i;
const VERSION_MARK = /\.v\d+(?=(\.[^./]+)?$)/i;
const SAVE_NAME = /(\.(sav|save|es3|rpgsave|rmmzsave)|(^|\/)(slot_\d+|save)\.json)$/i;

export const isBackup = (path: string): boolean => BACKUP_ENDING.test(path);
export const isMigratedCopy = (path: string): boolean => VERSION_MARK.test(path.replace(BACKUP_ENDING, ""));

/** The save that `path` is, or is a backup or migrated copy of. */
export function originalName(path: string): string {
  return path.replace(BACKUP_ENDING, "").replace(VERSION_MARK, "");
}

/** `slot.json` and `slot.v2.json` both give `slot.v3.json`. */
export function migratedName(path: string, version: number): string {
  const [ending] = BACKUP_ENDING.exec(path) ?? [""];
  return originalName(path).replace(/((?<=[^/\\])\.[^./\\]+)?$/, (extension) => `.v${version}${extension}`) + ending;
}

export function looksLikeSave(path: string): boolean {
  return SAVE_NAME.test(originalName(slashed(path)));
}

const slashed = (path: string): string => path.replaceAll("\\", "/");

/** Saves live outside the repository, so a pattern with a slash matches the end of the path. */
export function anchored(pattern: string): string {
  return pattern.startsWith("/") || pattern.startsWith("**/") ? pattern : `**/${pattern.replace(/^\.\//, "")}`;
}

export function entryFor(profile: Profile | undefined, path: string): ProfileEntry | undefined {
  const names = [slashed(path), originalName(slashed(path))];
  return profile?.saves.find(({ files }) => {
    const matches = picomatch(files.map(anchored), { dot: true, nocase: true });
    return names.some((name) => matches(name));
  });
}
