import { basename, dirname, resolve } from "node:path";
import { comparisonOf, listChanges } from "../core/insight/compare";
import { withModules } from "../core/on-demand";
import { attempt, SaveError } from "../core/problem";
import type { Profile } from "../core/profile/format";
import { backupName, entryFor, mainName } from "../core/profile/names";
import { type Copy, describeCopy } from "../core/recovery/copy";
import { fullReport } from "../core/recovery/diagnose";
import { isSound, judgeSlot, type Slot } from "../core/recovery/slot";
import { unreadable } from "../core/save/open";
import { openAs, type Save } from "../core/save/save";
import { factsAbout, namesIn } from "./read";
import type { Reading, SaveReader } from "./save-reader";

/** The files of one slot that exist, in the order of `Slot.copies`. */
export interface SlotFiles {
  main: string;
  copies: Pick<Copy, "file" | "role">[];
}

const USUAL_BACKUPS = [..."123456789", "bak"].map((ending) => `{name}.${ending}`);

const mainOf = (file: string, profile: Profile | undefined): string => {
  const entry = entryFor(profile, resolve(file));
  return file.slice(0, -basename(file).length) + basename(mainName(resolve(file), entry));
};

function slotWith(main: string, profile: Profile | undefined, find: (file: string) => string | undefined): SlotFiles {
  const stated = entryFor(profile, resolve(main))?.backups?.names;
  const patterns: [pattern: string, role: Copy["role"]][] = [
    ["{name}", "main"],
    ...[...new Set([...(stated ?? []), ...USUAL_BACKUPS])].map((pattern): [string, Copy["role"]] => [
      pattern,
      !stated || stated.includes(pattern) ? "backup" : "unread",
    ]),
    ["{name}.tmp", "leftover"],
  ];
  const copies = patterns.flatMap(([pattern, role]) => {
    const file = find(backupName(main, pattern));
    return file === undefined ? [] : [{ file, role }];
  });
  return { main, copies: copies.filter((copy, index) => copies.findIndex(({ file }) => file === copy.file) === index) };
}

/** Windows and its users write `.BAK` for `.bak`. */
function finderIn(files: string[]): (file: string) => string | undefined {
  const folded = (file: string): string => file.replace(/\.\w+$/, (ending) => ending.toLowerCase());
  const known = new Map([
    ...files.map((file) => [folded(file), file] as const),
    ...files.map((file) => [file, file] as const),
  ]);
  return (file) => known.get(file);
}

export function groupIntoSlots(files: string[], profile: Profile | undefined): SlotFiles[] {
  const find = finderIn(files);
  return [...new Set(files.map((file) => mainOf(file, profile)))].map((main) => slotWith(main, profile, find));
}

/** The slot that `file` belongs to, whether or not that file exists. */
export function slotOf(file: string, profile: Profile | undefined): SlotFiles {
  const folder = file.slice(0, -basename(file).length);
  // The file itself too, since a disk that ignores case may list it under another spelling.
  const files = [...namesIn(dirname(file)).map((name) => folder + name), ...(factsAbout(file) ? [file] : [])];
  return slotWith(mainOf(file, profile), profile, finderIn(files));
}

export interface Depth {
  /** Opens the backups even if the main file is intact. */
  allCopies?: boolean;
  /** Says of a file whether its values are to be checked too. */
  checksValues?(file: string): boolean;
  /** A file that the caller has read already. */
  known?: { file: string; reading: Reading };
}

const MAX_DIFFERENCES = 20;

export async function surveySlot(
  { main, copies: files }: SlotFiles,
  reader: SaveReader,
  depth: Depth = {},
): Promise<Slot> {
  const copies: Copy[] = [];
  // Only those that will be compared, since each may be large.
  const changed: { copy: Copy; save: Save }[] = [];
  const unexplained = new Map<Copy, Buffer>();
  let intact: { file: string; save: Save } | undefined;
  for (const { file, role } of files) {
    const isSpare = role !== "leftover" && isSound({ copies });
    if (isSpare && !depth.allCopies && !depth.checksValues?.(file)) continue;
    const reading = depth.known?.file === file ? depth.known.reading : await reader.read(file);
    const { save, bytes } = reading;
    const report = depth.checksValues?.(file) ? fullReport(reading) : reading.report;
    const copy = describeCopy(file, role, bytes?.length ?? factsAbout(file)?.size ?? 0, report, save);
    copies.push(copy);
    if (save && copy.health === "intact" && role !== "leftover") intact = { file, save };
    if (save?.seal.state === "mismatch" && !reading.finding) changed.push({ copy, save });
    if (intact?.file === file) describeDifferences(changed.splice(0), intact);
    if (!save && bytes && !copy.fault) unexplained.set(copy, bytes);
  }
  if (intact) await explain(unexplained, intact.save);
  if (intact) describeDifferences(changed, intact);
  return judgeSlot(main, copies, entryFor(reader.profile, resolve(main))?.backups !== undefined);
}

/** An intact copy shows the format of those that are too damaged to show it. */
async function explain(unexplained: Map<Copy, Buffer>, { format, options }: Save): Promise<void> {
  for (const [copy, bytes] of unexplained) {
    const error = await withModules(() => attempt(() => openAs(format, bytes, options)));
    if (error instanceof SaveError && error.fault)
      Object.assign(copy, describeCopy(copy.file, copy.role, copy.size, unreadable(error, format).report));
  }
}

function describeDifferences(changed: { copy: Copy; save: Save }[], intact: { file: string; save: Save }): void {
  for (const { copy, save } of changed) {
    const lines = listChanges(comparisonOf(intact.save, save, true), MAX_DIFFERENCES);
    copy.differences = {
      from: intact.file,
      lines: lines.length ? lines : ["No value differs, apart from digests and times."],
    };
  }
}

/** One file, whatever lies beside it. */
export async function copyOf(file: string, reader: SaveReader, content?: () => Buffer): Promise<Copy> {
  const { bytes, report, save } = await reader.read(file, content);
  return describeCopy(file, "main", bytes?.length ?? 0, report, save);
}
