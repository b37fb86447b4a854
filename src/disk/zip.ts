import { unzipSync } from "fflate";
import { MAX_BYTES, MAX_ZIP_FILES, tooLarge } from "../core/limits";
import { SaveError } from "../core/problem";

export const isZip = (path: string): boolean => /\.zip$/i.test(path);

export interface ZipEntry {
  /** Relative, with forward slashes and no `..`. */
  name: string;
  read(): Buffer;
}

/** Unpacks the `wanted` files in memory, after checking the archive's claims against the limits. */
export function zipEntries(archive: Buffer, wanted: (name: string) => boolean): ZipEntry[] {
  const isWanted = (name: string): boolean => !name.endsWith("/") && wanted(safeName(name));
  let [count, size] = [0, 0];
  try {
    unzipSync(archive, {
      filter({ name, originalSize }) {
        if (++count > MAX_ZIP_FILES) throw new SaveError("the zip has more files than the limit of 10,000", "Split it");
        size += isWanted(name) ? originalSize : 0;
        if (size > MAX_BYTES) throw tooLarge();
        return false;
      },
    });
    return Object.entries(unzipSync(archive, { filter: ({ name }) => isWanted(name) })).map(([name, bytes]) => ({
      name: safeName(name),
      read: () => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length),
    }));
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
