import { type UnzipFileFilter, type Unzipped, unzipSync } from "fflate";
import { MAX_BYTES, MAX_ZIP_FILES, tooLarge } from "../core/limits";
import { attempt, SaveError } from "../core/problem";

export const isZip = (path: string): boolean => /\.zip$/i.test(path);

export interface ZipEntry {
  /** Relative, with forward slashes and no `..`. */
  name: string;
  read(): Buffer;
}

/** Each unpacking walks the whole directory, so files are unpacked in batches of about this size. */
const BATCH_BYTES = 16 * 1024 * 1024;

/** Lists the `wanted` files, after checking the archive's claims against the limits. They are unpacked when read. */
export function zipEntries(archive: Buffer, wanted: (name: string) => boolean): ZipEntry[] {
  const batchOf = new Map<string, number>();
  let [count, size] = [0, 0];
  unzip(archive, ({ name, originalSize }) => {
    if (++count > MAX_ZIP_FILES) throw new SaveError("the zip has more files than the limit of 10,000", "Split it");
    if (name.endsWith("/") || !wanted(safeName(name))) return false;
    batchOf.set(name, Math.floor(size / BATCH_BYTES));
    size += originalSize;
    if (size > MAX_BYTES) throw tooLarge();
    return false;
  });
  let unpacked: { batch: number; files: Unzipped | SaveError } | undefined;
  const read = (name: string, batch: number): Buffer => {
    if (unpacked?.batch !== batch)
      unpacked = { batch, files: attempt(() => unzip(archive, (file) => batchOf.get(file.name) === batch)) };
    // One damaged file must not take its batch with it.
    const files = unpacked.files instanceof SaveError ? unzip(archive, (file) => file.name === name) : unpacked.files;
    return Buffer.from(files[name].buffer, files[name].byteOffset, files[name].length);
  };
  return Array.from(batchOf, ([name, batch]) => ({ name: safeName(name), read: () => read(name, batch) }));
}

function unzip(archive: Buffer, filter: UnzipFileFilter): Unzipped {
  try {
    return unzipSync(archive, { filter });
  } catch (error) {
    if (error instanceof SaveError) throw error;
    throw new SaveError(
      "the zip is damaged, encrypted or not a zip",
      "Unpack it with another tool, or ask for it again",
    );
  }
}

function safeName(name: string): string {
  return name
    .split(/[\\/]/)
    .filter((part) => part !== "" && part !== "." && part !== ".." && !part.endsWith(":"))
    .join("/");
}
