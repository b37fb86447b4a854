import { readdirSync, statSync } from "node:fs";
import { basename, dirname, extname, join, resolve } from "node:path";
import { MAX_BYTES, tooLarge } from "../core/limits";
import { attempt, SaveError } from "../core/problem";
import type { Profile } from "../core/profile/format";
import { entryFor, looksLikeSave, originalName } from "../core/profile/names";
import { diskError } from "./errors";
import { factsAbout, readBytes } from "./read";
import { isSidecarName } from "./sidecars";
import { zipAlong } from "./zip";

/** A save that was named, or found in a folder or zip. */
export interface Found {
  file: string;
  /** Its path within the folder or zip that was named; undefined if it was named itself. */
  within?: string;
  inZip?: boolean;
  read(): Buffer;
}

const NOT_SAVES = /^(\..*|savewright(\..+)?\.json|(package|package-lock|tsconfig|manifest)\.json)$/;

/** In a folder: what the profile names, what is named like a save, and any JSON. */
export function mayBeSave(file: string, profile: Profile | undefined): boolean {
  return looksLikeSave(file) || /\.json$/i.test(originalName(file)) || entryFor(profile, resolve(file)) !== undefined;
}

/** The saves at `path`: the file itself, or the `wanted` ones of a folder or zip. One that cannot be listed comes back as a save whose `read` throws. */
export function collectSaves(path: string, profile: Profile | undefined, wanted: (file: string) => boolean): Found[] {
  const found = attempt(() => listFiles(path, profile, wanted));
  if (!(found instanceof SaveError) && found.length) return found;
  const error =
    found instanceof SaveError
      ? found
      : new SaveError("it holds no saves", 'Name a file, or add its pattern to "files" in the profile');
  const read = (): never => {
    throw error;
  };
  return [{ file: path, read }];
}

/** The file at `path`, or those of a folder or zip that are `wanted` and could be saves at all. */
export function listFiles(path: string, profile: Profile | undefined, wanted?: (file: string) => boolean): Found[] {
  // `slot_1.chk` is a save if the profile asks for that ending, but not if it only says `slot_*`.
  const isSidecar = (file: string): boolean =>
    isSidecarName(file) && !entryFor(profile, resolve(file))?.files.some((glob) => glob.endsWith(extname(file)));
  const isCandidate = (file: string): boolean =>
    !NOT_SAVES.test(basename(file)) && !isSidecar(file) && (wanted?.(file) ?? true);
  try {
    const inZip = zipAlong(path);
    const isFolder = inZip ? !inZip.zip.files.has(inZip.name) : statSync(path).isDirectory();
    if (!isFolder) return [{ file: path, inZip: !!inZip, read: () => readBytes(path) }];
    const found = (
      inZip ? inZip.zip.under(inZip.name).filter((name) => !isSkipped(dirname(name))) : [...filesIn(path, "")]
    )
      .sort(byName)
      .map((within) => ({
        file: join(path, within),
        within,
        inZip: !!inZip,
        read: () => readBytes(join(path, within)),
      }))
      .filter(({ file }) => isCandidate(file));
    if (inZip && wanted && found.reduce((sum, { file }) => sum + (factsAbout(file)?.size ?? 0), 0) > MAX_BYTES)
      throw tooLarge();
    return found;
  } catch (error) {
    throw diskError(error, path, "it cannot be read");
  }
}

let collator: Intl.Collator | undefined;

function byName(a: string, b: string): number {
  // Made when first needed, since that takes longer than opening a small save.
  collator ??= new Intl.Collator("en", { numeric: true });
  return collator.compare(a, b);
}

/** Tools' folders, and the caches that engines keep beside a game's saves. */
const isSkipped = (folder: string): boolean =>
  /(^|[\\/])(\.[^\\/]|(node_modules|__MACOSX|shader_cache|vulkan|objectdb_snapshots|Analytics)($|[\\/]))/.test(folder);

function* filesIn(root: string, folder: string): Generator<string> {
  for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
    const within = join(folder, entry.name);
    if (!entry.isDirectory()) {
      if (entry.isFile() || factsAbout(join(root, within))) yield within;
    } else if (!isSkipped(entry.name)) yield* filesIn(root, within);
  }
}
