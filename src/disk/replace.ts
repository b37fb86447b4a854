import { constants } from "node:fs";
import { access, readlink, realpath, rm, stat } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { unwrapMarkedText } from "../core/layers/byte-order-mark";
import { SaveError } from "../core/problem";
import type { Save } from "../core/save/save";
import { makeFolder, writeDurably } from "./durable";
import { diskError, ifPresent } from "./errors";
import { History, savewrightHome } from "./history";
import { readIfPresent } from "./read";
import { rotationFor } from "./rotation";
import { sidecarPath } from "./sidecars";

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

const MAX_LINKS = 40;

/** The path without links. Renaming onto a link would replace the link and leave the real save as it was. */
export async function realPathOf(file: string, linksLeft = MAX_LINKS): Promise<string> {
  const absolute = resolve(file);
  const real = await ifPresent(realpath(absolute));
  if (real || dirname(absolute) === absolute) return real ?? absolute;
  const folder = await realPathOf(dirname(absolute), linksLeft);
  // A link may lead to a save that is not there yet.
  const linked = await readlink(absolute).catch(() => undefined);
  if (linked && linksLeft === 0) throw Object.assign(new Error("A loop of links"), { code: "ELOOP" });
  return linked ? realPathOf(resolve(folder, linked), linksLeft - 1) : join(folder, basename(absolute));
}

const unwritable = (error: unknown, file: string): unknown =>
  diskError(error, file, "it cannot be written, and is as it was");

/** Does every step but the write itself, which it returns. */
async function prepare(file: string, expected: Buffer | undefined, bytes: Buffer, history: History) {
  try {
    const target = await realPathOf(file);
    const checkUnchanged = (): void => {
      const current = readIfPresent(target, expected);
      if (current && expected ? !current.equals(expected) : current !== expected) throw new ChangedOnDisk(file);
    };
    checkUnchanged();
    if (expected?.equals(bytes)) return async (): Promise<void> => undefined;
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
    } else await makeFolder(dirname(target));
    // Checked again after the slow steps: a running game may have saved meanwhile.
    return (): Promise<void> =>
      writeDurably(target, bytes, { like, lastCheck: checkUnchanged }).catch((error) => {
        throw unwritable(error, file);
      });
  } catch (error) {
    throw unwritable(error, file);
  }
}

/**
 * The one way that a file is written. `expected` is what it must still hold, or undefined if it must not exist.
 * The old bytes go to history first, and the file is never there in part.
 */
export async function replaceFile(
  file: string,
  expected: Buffer | undefined,
  bytes: Buffer,
  history = new History(),
): Promise<void> {
  const write = await prepare(file, expected, bytes, history);
  await write();
}

/** Replaces a file that people edit, keeping its byte order mark and the encoding that this stands for. */
export function replaceText(file: string, expected: Buffer | undefined, text: string): Promise<void> {
  const bytes = Buffer.from(text);
  return replaceFile(file, expected, (expected && unwrapMarkedText(expected)?.wrap(bytes, bytes)) ?? bytes);
}

/** Takes a file away, into history. */
export async function retireFile(file: string): Promise<void> {
  try {
    const [target, bytes] = [await realPathOf(file), readIfPresent(file)];
    if (bytes) await new History().keep(target, bytes).then(() => rm(file));
  } catch (error) {
    throw unwritable(error, file);
  }
}

/** Writes a drafted save to `file`, which must still hold `expected`, with its sidecar and any backups that its profile asks for. */
export async function storeSave(
  file: string,
  expected: Buffer | undefined,
  save: Save,
  { rotates = true } = {},
): Promise<void> {
  const { sidecar } = save.seal;
  const history = new History();
  const companion = sidecar && sidecarPath(file, sidecar.pattern);
  if (sidecar && companion) await checkOwnSidecar(file, companion, sidecar.pattern, save.options.sidecars?.owner);
  const old = companion ? readIfPresent(companion) : undefined;
  const writeSave = await prepare(file, expected, save.bytes, history);
  const writeSidecar = sidecar && companion && (await prepare(companion, old, sidecar.contentFor(old), history));
  for (const [backup, current, next] of rotates && expected ? await rotationFor(file, expected, save) : [])
    await replaceFile(backup, current, next, history);
  await writeSave();
  if (!writeSidecar) return;
  await writeSidecar().catch(async (error) => {
    // The new save beside the old digest would be refused.
    await (expected ? replaceFile(file, save.bytes, expected, history) : rm(await realPathOf(file)));
    throw error;
  });
}

async function checkOwnSidecar(file: string, companion: string, pattern: string, source = file): Promise<void> {
  const [target, shared, origin, theirs] = await Promise.all(
    [file, companion, source, sidecarPath(source, pattern)].map((each) => realPathOf(each)),
  ).catch((error) => Promise.reject(unwritable(error, file)));
  if (shared !== target && (shared !== theirs || target === origin)) return;
  throw new SaveError(
    `its checksum would go in ${basename(companion)}, which belongs to ${basename(source)}`,
    "Nothing was written; choose another folder",
  ).inFile(file);
}
