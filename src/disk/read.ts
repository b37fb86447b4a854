import { readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { MAX_BYTES, tooLarge } from "../core/limits";
import { originalName } from "../core/profile/names";
import { diskError, errorCode } from "./errors";

/** Undefined if there is no such file. */
export function readIfPresent(file: string): Buffer | undefined {
  try {
    if (statSync(file).size > MAX_BYTES) throw tooLarge();
    return readFileSync(file);
  } catch (error) {
    if (errorCode(error) === "ENOENT") return undefined;
    throw diskError(error, file, "it cannot be read");
  }
}

export function readBytes(file: string): Buffer {
  const bytes = readIfPresent(file);
  if (!bytes) throw diskError({ code: "ENOENT" }, file, "it cannot be read");
  return bytes;
}

/** Listing a folder of thousands again for each of its saves would take longer than opening them. */
const WORTH_KEEPING = 200;
let listing: { folder: string; changed: number; names: string[] } | undefined;

/** Empty if the folder cannot be listed. */
export function namesIn(folder: string): string[] {
  try {
    const changed = statSync(folder).mtimeMs;
    if (listing?.folder !== folder || listing.changed !== changed || listing.names.length < WORTH_KEEPING)
      listing = { folder, changed, names: readdirSync(folder) };
    return listing.names;
  } catch {
    return [];
  }
}

const MAX_NEIGHBOURS = 8;

/** The save's backups and the other slots beside it, as far as they can be read. */
export function* neighboursOf(file: string): Generator<Buffer> {
  const family = (name: string): string => originalName(name).replace(/\d+/g, "");
  const [folder, own] = [dirname(file), basename(file)];
  try {
    const names = namesIn(folder).filter((name) => name !== own && family(name) === family(own));
    for (const name of names.slice(0, MAX_NEIGHBOURS)) yield readBytes(join(folder, name));
  } catch {
    // They are only a hint, and the caller says so when it has had none.
  }
}
