import { readdirSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { attempt, SaveError } from "../core/problem";
import type { Profile } from "../core/profile/format";
import { entryFor, looksLikeSave, originalName } from "../core/profile/names";
import { diskError } from "./errors";
import { readBytes } from "./read";
import { isSidecarName } from "./sidecars";
import { isZip, zipEntries } from "./zip";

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
export function collectSaves(path: string, wanted: (file: string) => boolean): Found[] {
  const isCandidate = (file: string): boolean =>
    !NOT_SAVES.test(basename(file)) && !isSidecarName(file) && wanted(file);
  const found = attempt(() => list(path, isCandidate));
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

function list(path: string, isCandidate: (file: string) => boolean): Found[] {
  try {
    if (statSync(path).isDirectory()) {
      return [...filesIn(path, "")]
        .map((within) => ({ file: join(path, within), within, read: () => readBytes(join(path, within)) }))
        .filter(({ file }) => isCandidate(file));
    }
  } catch (error) {
    throw diskError(error, path, "it cannot be read");
  }
  if (!isZip(path)) return [{ file: path, read: () => readBytes(path) }];
  return zipEntries(readBytes(path), isCandidate).map(({ name, read }) => ({
    file: `${path}/${name}`,
    within: name,
    inZip: true,
    read,
  }));
}

function* filesIn(root: string, folder: string): Generator<string> {
  const entries = readdirSync(join(root, folder), { withFileTypes: true });
  for (const entry of entries.sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }))) {
    const within = join(folder, entry.name);
    if (!entry.isDirectory()) {
      if (statSync(join(root, within), { throwIfNoEntry: false })?.isFile()) yield within;
    } else if (!entry.name.startsWith(".") && entry.name !== "node_modules") yield* filesIn(root, within);
  }
}
