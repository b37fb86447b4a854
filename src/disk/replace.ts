import { constants } from "node:fs";
import { access, mkdir, realpath, stat } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { SaveError } from "../core/problem";
import type { Save } from "../core/save/save";
import { writeDurably } from "./durable";
import { diskError, ifPresent } from "./errors";
import { History, savewrightHome } from "./history";
import { readIfPresent } from "./read";

/** The file is not what the writer last saw, so writing would lose someone else's work. */
export class ChangedOnDisk extends SaveError {
  constructor(file: string) {
    super(
      "the file changed after it was opened, probably because the game saved",
      "Nothing was written; open it again",
    );
    this.inFile(file);
  }
}

/** The path without links. Renaming onto a link would replace the link and leave the real save as it was. */
export async function realPathOf(file: string): Promise<string> {
  const absolute = resolve(file);
  const real = await ifPresent(realpath(absolute));
  return (
    real ?? (dirname(absolute) === absolute ? absolute : join(await realPathOf(dirname(absolute)), basename(absolute)))
  );
}

/**
 * The one way that a save is written. `expected` is what the file must still hold, or undefined if it must not exist.
 * The old bytes go to history first, and the file is never there in part.
 */
export async function replaceFile(
  file: string,
  expected: Buffer | undefined,
  bytes: Buffer,
  history = new History(),
): Promise<void> {
  try {
    const target = await realPathOf(file);
    const checkUnchanged = (): void => {
      const current = readIfPresent(target);
      if (current && expected ? !current.equals(expected) : current !== expected) throw new ChangedOnDisk(file);
    };
    checkUnchanged();
    if (expected?.equals(bytes)) return;
    const like = await ifPresent(stat(target));
    if (like && expected) {
      if (!like.isFile()) throw new SaveError("this is not an ordinary file", "Write to another path");
      // A rename would go through even though the file is marked read-only.
      await access(target, constants.W_OK);
      await history.keep(target, expected).catch((error) => {
        throw diskError(
          error,
          savewrightHome(),
          `the old content of ${basename(file)} cannot be kept here, so it was not replaced`,
        );
      });
    } else await mkdir(dirname(target), { recursive: true });
    // Checked again after the slow steps: a running game may have saved meanwhile.
    await writeDurably(target, bytes, { like, lastCheck: checkUnchanged });
  } catch (error) {
    throw diskError(error, file, "it cannot be written, and is as it was");
  }
}

/** Writes a drafted save to `file`, which must still hold `expected`. */
export function storeSave(file: string, expected: Buffer | undefined, save: Save): Promise<void> {
  return replaceFile(file, expected, save.bytes);
}
