import { relative } from "node:path";
import { extname, parse } from "node:path/posix";
import picomatch from "picomatch/posix";
import type { Profile, ProfileEntry } from "./format";
import type { Version } from "./versions";

export const PROFILE_NAME = "savewright.json";
/** The files from which a game's save folder is worked out. */
export const PROJECT_FILES = { godot: "project.godot", unity: "ProjectSettings/ProjectSettings.asset" };

const BACKUP_ENDING = /\.([1-9]|bak|tmp)$/i;
/** What we put in the name of a file that is made from a save. */
const VERSION_MARK = /\.(v\d+([._]\d+)*|v-[\w-]+|salvaged)(?=(\.[^./\\]+)?$)/i;
const SAVE_NAME = /(\.(sav|save|es3|rpgsave|rmmzsave)|(^|\/)(slot_\d+|save)\.json|(save|slot)[^/]*\.(dat|bin))$/i;

export const isBackup = (path: string): boolean => BACKUP_ENDING.test(path);
export const isMigratedCopy = (path: string): boolean => VERSION_MARK.test(path.replace(BACKUP_ENDING, ""));

/** The save that `path` is, or is a backup or migrated copy of. */
export function originalName(path: string): string {
  return path.replace(BACKUP_ENDING, "").replace(VERSION_MARK, "");
}

const EXTENSION = /((?<=[^/\\])\.[^./\\]+)?$/;

export const salvagedName = (path: string): string => originalName(path).replace(EXTENSION, ".salvaged$&");

/** `slot.json` and `slot.v2.json` both give `slot.v3.json`. */
export function migratedName(path: string, version: Version): string {
  const [ending] = BACKUP_ENDING.exec(path) ?? [""];
  const name = String(version).replace(/^v(?=\d)/i, "");
  const mark = /^\d+(\.\d+)*$/.test(name) ? name : `-${name.replace(/[^\w-]/g, "_")}`;
  // With no extension after it, the end of a dotted version would pass for a backup's number.
  const marked = (extension: string): string => `.v${extension ? mark : mark.replaceAll(".", "_")}${extension}`;
  return originalName(path).replace(EXTENSION, marked) + ending;
}

export function looksLikeSave(path: string): boolean {
  return SAVE_NAME.test(originalName(slashed(path)));
}

export const slashed = (path: string): string => path.replaceAll("\\", "/");

/** On Windows, the same file has many spellings. */
export const isSamePath = (a: string, b: string): boolean => relative(a, b) === "";

/** The digits of a name, but not those of an extension such as `.es3`. */
export const SLOT_NUMBER = /(?<!\.\w*(?=\w*$))\d+/g;

export const slotNumberIn = (name: string): string | undefined => originalName(name).match(SLOT_NUMBER)?.[0];

/** The pattern for a save's name and, unless it is `exact`, for the other slots too. */
export function globFor(name: string, exact = false): string {
  const escaped = originalName(name).replace(/[[\]{}()!*?]/g, "\\$&");
  return exact ? escaped : escaped.replace(SLOT_NUMBER, "*");
}

/** Saves live outside the repository, so a pattern with a slash matches the end of the path. */
export function anchored(pattern: string): string {
  return pattern.startsWith("/") || pattern.startsWith("**/") ? pattern : `**/${pattern.replace(/^\.\//, "")}`;
}

/** `path` with its last part put into a pattern such as `{stem}.old`. */
export function backupName(path: string, pattern: string): string {
  const { base, name } = parse(slashed(path));
  return path.slice(0, -base.length) + pattern.replace(/\{(name|stem)\}/, (_, part) => (part === "name" ? base : name));
}

/** Those that `glob` spells out: two for `*.{sav,dat}`, and none for `slot.*`. */
function extensionsOf(glob: string): string[] {
  const [, listed] = /^\.\{(.*)\}$/.exec(extname(glob)) ?? [];
  return (listed?.split(",").map((each) => `.${each}`) ?? [extname(glob)]).filter((each) => !/[*?[]/.test(each));
}

/** The saves of which `path` could be a backup under the names that `entry` gives. */
function namedBackupOf(path: string, { files, backups }: ProfileEntry): string[] {
  const { base } = parse(slashed(path));
  return (backups?.names ?? []).flatMap((pattern) => {
    const [before, part, after] = pattern.split(/\{(name|stem)\}/);
    if (base.length <= before.length + after.length || !base.startsWith(before) || !base.endsWith(after)) return [];
    const save = path.slice(0, -base.length) + base.slice(before.length, base.length - after.length);
    return part === "name" ? [save] : files.flatMap(extensionsOf).map((extension) => save + extension);
  });
}

/** The file that the game saves to, of which `path` is a backup or a leftover; else `path` itself. */
export function mainName(path: string, entry: ProfileEntry | undefined): string {
  const named = entry && namedBackupOf(path, entry).find((save) => isNamedBy(entry, save));
  return named ?? path.replace(BACKUP_ENDING, "");
}

const matchers = new WeakMap<string[], (path: string) => boolean>();

function isNamedBy({ files }: ProfileEntry, path: string): boolean {
  const matches = matchers.get(files) ?? picomatch(files.map(anchored), { dot: true, nocase: true });
  matchers.set(files, matches);
  return matches(slashed(path));
}

export function entryFor(profile: Profile | undefined, path: string): ProfileEntry | undefined {
  return profile?.saves.find((entry) =>
    [path, originalName(slashed(path)), ...namedBackupOf(path, entry)].some((name) => isNamedBy(entry, name)),
  );
}
