import { closeSync, openSync, readdirSync, readFileSync, readSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { MAX_BYTES, tooLarge } from "../core/limits";
import { originalName } from "../core/profile/names";
import { diskError, errorCode } from "./errors";
import { isZip, zipAlong } from "./zip";

const CHUNK_BYTES = 2 ** 20;

function holdsExactly(file: string, bytes: Buffer): boolean {
  const [descriptor, chunk] = [openSync(file, "r"), Buffer.allocUnsafe(CHUNK_BYTES)];
  try {
    // Reading on to the end also notices a file that has just grown.
    for (let start = 0; start <= bytes.length; start += CHUNK_BYTES) {
      const read = chunk.subarray(0, readSync(descriptor, chunk));
      if (!read.equals(bytes.subarray(start, start + CHUNK_BYTES))) return false;
    }
    return true;
  } finally {
    closeSync(descriptor);
  }
}

/** Undefined if there is no such file. If a large one holds `likely`, that is returned, which spares a copy. */
export function readIfPresent(file: string, likely?: Buffer): Buffer | undefined {
  try {
    const inZip = isZip(file) ? undefined : zipAlong(file);
    if (inZip) return inZip.zip.read(inZip.name);
    const { size } = statSync(file);
    if (size > MAX_BYTES) throw tooLarge();
    return size > CHUNK_BYTES && size === likely?.length && holdsExactly(file, likely) ? likely : readFileSync(file);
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

const OUT_OF_REACH = ["ENOENT", "ENOTDIR", "EACCES", "EPERM", "EBUSY", "ELOOP", "ENAMETOOLONG", "EINVAL"];

/** Taking a failing disk for an empty one would pass over a sidecar or a backup. */
function throwIfFailing(error: unknown, path: string): void {
  const code = errorCode(error);
  if (code && !OUT_OF_REACH.includes(code)) throw diskError(error, path, "it cannot be read");
}

/** A file's size, and a stamp that changes when it does. Undefined unless it is an ordinary file. */
export function factsAbout(file: string): { size: number; stamp: string } | undefined {
  try {
    const inZip = zipAlong(file);
    const packed = inZip?.zip.files.get(inZip.name);
    if (inZip) return packed && { size: packed.size, stamp: inZip.stamp };
    const stats = statSync(file, { throwIfNoEntry: false });
    return stats?.isFile() ? { size: stats.size, stamp: `${stats.ino} ${stats.size} ${stats.ctimeMs}` } : undefined;
  } catch (error) {
    throwIfFailing(error, file);
    return undefined;
  }
}

/** Listing a folder of thousands again for each of its saves would take longer than opening them. */
const WORTH_KEEPING = 200;
let listing: { folder: string; changed: number | string; names: string[] } | undefined;

/** Empty if the folder is missing or forbidden. */
export function namesIn(folder: string): string[] {
  try {
    const inZip = zipAlong(folder);
    const changed = inZip?.stamp ?? statSync(folder).mtimeMs;
    if (listing?.folder !== folder || listing.changed !== changed || listing.names.length < WORTH_KEEPING) {
      const names = inZip?.zip.under(inZip.name).filter((name) => !name.includes("/")) ?? readdirSync(folder);
      listing = { folder, changed, names };
    }
    return listing.names;
  } catch (error) {
    throwIfFailing(error, folder);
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
