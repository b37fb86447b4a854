import { readFileSync, statSync } from "node:fs";
import { crc32 } from "node:zlib";
import type { UnzipFileFilter, Unzipped } from "fflate";
import { MAX_BYTES, MAX_ZIP_FILES, tooLarge } from "../core/limits";
import { attempt, SaveError } from "../core/problem";

export const isZip = (path: string): boolean => /\.zip$/i.test(path);

/** Each unpacking walks the whole directory, so files are unpacked in batches of about this size. */
const BATCH_BYTES = 16 * 1024 * 1024;

const damagedZip = (): SaveError =>
  new SaveError("the zip is damaged, encrypted or not a zip", "Unpack it with another tool, or ask for it again");

/** An archive whose files are unpacked when they are read, and never onto the disk. */
export class Zip {
  /** By a name that is relative, has forward slashes and no `..`. */
  readonly files = new Map<string, { stored: string; size: number; batch: number }>();
  private readonly batchOf = new Map<string, number>();
  private unpacked?: { batch: number; files: Unzipped | SaveError };

  constructor(private readonly archive: Buffer) {
    let [count, batch, room] = [0, 0, BATCH_BYTES];
    this.unzip(({ name: stored, originalSize: size }) => {
      if (++count > MAX_ZIP_FILES) throw new SaveError("the zip has more files than the limit of 10,000", "Split it");
      if (/[\\/]$/.test(stored) || !safeName(stored)) return false;
      if (size > room) [batch, room] = [batch + 1, BATCH_BYTES];
      room -= size;
      let name = safeName(stored);
      while (this.files.has(name)) name = `repeated/${name}`;
      this.files.set(name, { stored, size, batch });
      this.batchOf.set(stored, batch);
      return false;
    });
  }

  /** Undefined if it has no such file. */
  read(name: string): Buffer | undefined {
    const { stored, size, batch } = this.files.get(name) ?? {};
    if (stored === undefined || size === undefined || batch === undefined) return undefined;
    if (size > MAX_BYTES) throw tooLarge();
    if (this.unpacked?.batch !== batch)
      this.unpacked = { batch, files: attempt(() => this.unzip((file) => this.batchOf.get(file.name) === batch)) };
    // One damaged file must not take its batch with it.
    const { files } = this.unpacked;
    const bytes = (files instanceof SaveError ? this.unzip((file) => file.name === stored) : files)[stored];
    // The library neither checks a CRC nor tells it. Unchecked, damage to the zip would be blamed on the player's save.
    const crc = Buffer.alloc(4);
    crc.writeUInt32LE(crc32(bytes));
    if (this.archive.lastIndexOf(crc) < 0) throw damagedZip();
    return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  /** The files at any depth in a folder, relative to it. */
  under(folder: string): string[] {
    const prefix = folder && `${folder}/`;
    return [...this.files.keys()].filter((name) => name.startsWith(prefix)).map((name) => name.slice(prefix.length));
  }

  private unzip(filter: UnzipFileFilter): Unzipped {
    // Not imported, since setting up its tables would slow every command.
    const { unzipSync }: typeof import("fflate") = require("fflate");
    try {
      return unzipSync(this.archive, { filter });
    } catch (error) {
      if (error instanceof SaveError) throw error;
      throw damagedZip();
    }
  }
}

function safeName(name: string): string {
  return name
    .split(/[\\/]/)
    .filter((part) => part !== "" && part !== "." && part !== ".." && !part.endsWith(":"))
    .join("/");
}

let latest: { stamp: string; zip: Zip } | undefined;

/** A path may lead into a zip as into a folder: `report.zip/saves/slot_0.json`. Undefined for any other path. */
export function zipAlong(path: string): { zip: Zip; name: string; stamp: string } | undefined {
  for (const { index } of path.matchAll(/\.zip(?=[\\/]|$)/gi)) {
    const file = path.slice(0, index + ".zip".length);
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats?.isFile()) continue;
    if (stats.size > MAX_BYTES) throw tooLarge();
    const stamp = `${stats.ino} ${stats.size} ${stats.mtimeMs} ${file}`;
    if (latest?.stamp !== stamp) latest = { stamp, zip: new Zip(readFileSync(file)) };
    return { ...latest, name: safeName(path.slice(file.length)) };
  }
  return undefined;
}
