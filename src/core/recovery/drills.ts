import { createHash } from "node:crypto";
import type { Sidecar } from "../checksum/slot";
import { withVersion } from "../migration/migrate";
import { replacedAt } from "../patch/path";
import { attempt, SaveError } from "../problem";
import { backupName } from "../profile/names";
import type { Version } from "../profile/versions";
import { Place, pointerOf } from "../readable/place";
import { examine } from "../save/open";
import type { Save } from "../save/save";
import { standingOf } from "../save/version";
import { freshDraft } from "../save/write";
import { outsideStrings } from "../syntax/brackets";
import { floatValue, intValue, isContainer, isNumber, type Value } from "../value/value";
import { type Copy, describeCopy } from "./copy";
import { judgeSlot } from "./slot";

/** One failure that a game must survive: the files of a slot, and what a sound game does with them. */
export interface Drill {
  name: string;
  description: string;
  files: Map<string, Buffer>;
  sidecar?: Sidecar;
  /** The file that a sound game loads; null if it must load none. */
  loads: string | null;
  should: string;
}

export interface DrillOptions {
  /** The save's file name. */
  name: string;
  seed: number;
  older?: Save;
}

/** The content of the main file and of its first backup and leftover, where they differ from the good save. */
interface Setting {
  description: string;
  main?: Buffer;
  /** Holds the digest of `main`, if that was signed and its digest is kept beside it. */
  sidecar?: Sidecar;
  firstBackup?: Buffer;
  leftover?: Buffer;
  /** Known from how it was made, since without a current version the files alone do not show it. */
  outcome?: Pick<Drill, "loads" | "should">;
}

const DEFAULT_BACKUPS = ["{name}.1", "{name}.2"];

/** The drills that apply to `save`, and the reason for each that does not. */
export async function drillsFor(
  save: Save,
  options: DrillOptions,
): Promise<{ drills: Drill[]; skipped: Record<string, string> }> {
  const { name } = options;
  const backups = (save.format.backups?.names ?? DEFAULT_BACKUPS).map((pattern) => backupName(name, pattern));
  const [drills, skipped]: [Drill[], Record<string, string>] = [[], {}];
  for (const [drill, setting] of Object.entries(settingsFor(save, options, backups.length))) {
    if (typeof setting === "string") {
      skipped[drill] = setting;
      continue;
    }
    const { description, main, firstBackup, leftover, outcome, sidecar = save.seal.sidecar } = setting;
    const files = new Map(backups.map((backup, index) => [backup, (index === 0 && firstBackup) || save.bytes]));
    if (main) files.set(name, main);
    if (leftover) files.set(`${name}.tmp`, leftover);
    drills.push({
      name: drill,
      description,
      files,
      sidecar,
      ...(outcome ?? (await outcomeOf(save, name, backups, files))),
    });
  }
  return { drills, skipped };
}

function settingsFor(
  save: Save,
  { name, seed, older }: DrillOptions,
  backupCount: number,
): Record<string, Setting | string> {
  const { bytes, document } = save;
  const half = bytes.subarray(0, bytes.length >> 1);
  const zeros = Buffer.alloc(bytes.length);
  const random = (purpose: string, below: number): number =>
    createHash("sha256").update(`${seed} ${purpose}`).digest().readUInt32LE() % below;
  const text = document.syntax.marks && document.content.bytes;
  const rewrapped = (content: Buffer): Buffer =>
    document.wrap(content, document.wrappers.slice(0, document.content.mark ? -1 : undefined));
  return {
    empty: { description: "The save has no bytes.", main: Buffer.alloc(0) },
    "cut-in-half": { description: "Only the first half of the save was written.", main: half },
    "zero-filled": { description: "The save has its length, but every byte is zero.", main: zeros },
    "number-changed": numberChanged(save, random),
    "bracket-deleted": text ? bracketDeleted(text, rewrapped, random) : "The save is not text.",
    "utf-16": text
      ? { description: "A text editor saved it as UTF-16.", main: rewrapped(Buffer.from(`\ufeff${text}`, "utf16le")) }
      : "The save is not text.",
    interrupted: {
      description: "The game stopped between moving the old save away and renaming the new one.",
      leftover: bytes,
    },
    "two-bad": backupCount
      ? { description: "The save is zero-filled, and its first backup is cut in half.", main: zeros, firstBackup: half }
      : "The profile says that the game has no backups.",
    "too-new": tooNew(save),
    "too-old": older
      ? {
          description: "The save is from an earlier version.",
          main: older.bytes,
          sidecar: older.seal.sidecar,
          outcome: { loads: name, should: `Load ${name}, and migrate it.` },
        }
      : "No older save was given.",
  };
}

type Random = (purpose: string, below: number) => number;
const MAX_NUMBERS = 500;

function numberChanged({ format, document, seal }: Save, random: Random): Setting | string {
  const kept = [format.version?.at, seal.path && pointerOf(seal.path)];
  const numbers: { place: Place; value: Value }[] = [];
  const queue = [{ place: Place.ROOT, value: document.root }];
  for (const { place, value } of queue) {
    if (isNumber(value) && !kept.includes(place.path) && Math.abs(Number(value.text)) < 2 ** 20)
      numbers.push({ place, value });
    for (let index = 0; isContainer(value) && index < value.entries.length && queue.length < 10 * MAX_NUMBERS; index++)
      queue.push({ place: place.child(value, index), value: value.entries.valueAt(index) });
  }
  if (numbers.length === 0) return "The save has no number to change.";
  const { place, value } = numbers[random("number", Math.min(numbers.length, MAX_NUMBERS))];
  // Flipping the lowest bit keeps a number within the range of its type.
  const number = Math.trunc(Number((value as { text: string }).text)) ^ 1;
  const changed = value.kind === "int" ? intValue(String(number)) : floatValue(number);
  const description = `${place.path} was changed to ${changed.text}, and the save was not signed again.`;
  return { description, main: document.write(replacedAt(document.root, place.segments, changed)) };
}

function bracketDeleted(text: Buffer, wrap: (content: Buffer) => Buffer, random: Random): Setting | string {
  const closers: number[] = [];
  outsideStrings(text, (byte, offset) => void ((byte === 0x5d || byte === 0x7d) && closers.push(offset)));
  if (closers.length === 0) return "The save has no bracket.";
  const offset = closers[random("bracket", closers.length)];
  const description = `The ${String.fromCharCode(text[offset])} at byte ${offset} was deleted.`;
  return { description, main: wrap(Buffer.concat([text.subarray(0, offset), text.subarray(offset + 1)])) };
}

function nextAfter(version: Version): Version {
  return typeof version === "number"
    ? Math.floor(version) + 1
    : version.replace(/\d+/, (major) => String(Number(major) + 1));
}

function tooNew(save: Save): Setting | string {
  const { version, current = version } = standingOf(save.root, save.format);
  if (current === undefined || nextAfter(current) === current)
    return "No profile says where the version is, or what would follow it.";
  const draft = attempt(() => freshDraft(save, withVersion({ save, root: save.root }, nextAfter(current)), false));
  if (draft instanceof SaveError) return draft.message;
  const should = "Say that the save is from a newer version, load no backup in its place, and leave it as it is.";
  return {
    description: `The save is signed, at version ${nextAfter(current)}.`,
    main: draft.save.bytes,
    sidecar: draft.save.seal.sidecar,
    outcome: { loads: null, should },
  };
}

async function outcomeOf(
  good: Save,
  name: string,
  backups: string[],
  files: Map<string, Buffer>,
): Promise<Pick<Drill, "loads" | "should">> {
  // The good save's format, so that a recipe that was found on opening judges the spoiled copies too.
  const options = {
    ...good.options,
    entry: { files: [], ...good.format, checksum: good.format.checksum ?? null },
    neighbours: undefined,
  };
  const copies: Copy[] = [];
  for (const file of [name, ...backups]) {
    const bytes = files.get(file);
    const { save, report } = !bytes ? {} : await examine(bytes, options);
    if (bytes && report) copies.push(describeCopy(file, file === name ? "main" : "backup", bytes.length, report, save));
  }
  const { loads = null } = judgeSlot(name, copies, true);
  if (loads === null) return { loads, should: "Say that the save cannot be loaded, and leave the files as they are." };
  if (loads !== name) return { loads, should: `Load ${loads}, tell the player, and keep it when saving next.` };
  const [{ report, health }] = copies;
  if (report.checksum.state === "absent" && health === "intact")
    return { loads, should: `Load ${name}; with no checksum, nothing shows a fault.` };
  return {
    loads,
    should: health === "intact" ? `Load ${name}, which is still whole.` : `Load ${name}, and warn the player.`,
  };
}
