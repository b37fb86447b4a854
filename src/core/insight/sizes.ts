import { createHash } from "node:crypto";
import { type Path, valueAt } from "../patch/path";
import { counted } from "../problem";
import { inlineJson } from "../readable/format";
import { Place, pointerOf, segmentFor, WILDCARD } from "../readable/place";
import { typicalValue } from "../readable/siblings";
import { entryName, toJson } from "../readable/to-json";
import { type Container, isContainer, type Value } from "../value/value";

/** The bytes that one path takes up. With a `*` in the path, it adds up all the matches. */
export interface Size {
  name: string;
  path: string;
  /** The largest match. */
  largest: string;
  bytes: number;
  /** How many values the path matches, and how many entries those have between them. */
  count: number;
  entries: number;
  /** Items that are the same as an earlier one of their list, and the bytes that they take. */
  repeats: number;
  repeatedBytes: number;
  /** Bytes more than in the other save, when there is one. */
  growth?: number;
  hasChildren: boolean;
  /** Largest first. */
  children: Size[];
}

const MAX_CHILDREN = 100;
/** A dictionary with more records than this is a collection, like a list. */
const MAX_MEMBERS = 32;
/** Shorter values repeat by nature. */
const MIN_REPEAT_BYTES = 8;

/** The stored size of a value before escaping and layers; for one that was edited, near enough. */
export function sizeOf(value: Value): number {
  if (value.origin) return value.origin.end - value.origin.start;
  if (!isContainer(value)) return inlineJson(toJson(value)).length;
  let bytes = 2;
  for (const entry of value.entries) bytes += entrySize(entry.key, entry.value);
  return bytes;
}

/** With a separator for each part. */
const entrySize = (key: Value | undefined, value: Value): number => sizeOf(value) + 1 + (key ? sizeOf(key) + 1 : 0);
const isBranch = (value: Value): value is Container =>
  isContainer(value) && !value.type.packed && !value.type.fields && value.entries.length > 0;

function isCollection({ kind, entries }: Container): boolean {
  return (
    kind === "list" ||
    (entries.length > MAX_MEMBERS && (entries.keyAt(0)?.kind !== "text" || typicalValue(entries) !== undefined))
  );
}

function fingerprint(value: Value): string {
  const { origin } = value;
  if (!origin) return inlineJson(toJson(value));
  const { bytes, start, end } = origin;
  return end - start < 256
    ? bytes.toString("latin1", start, end)
    : createHash("sha1").update(bytes.subarray(start, end)).digest("base64");
}

class Tally {
  bytes = 0;
  count = 0;
  entries = 0;
  repeats = 0;
  repeatedBytes = 0;
  hasChildren = false;
  largest = { bytes: -1, place: Place.ROOT };
  readonly children = new Map<string, Tally>();

  add(value: Value, bytes: number, place: Place, depth: number): void {
    this.bytes += bytes;
    this.count++;
    if (bytes > this.largest.bytes) this.largest = { bytes, place };
    if (isContainer(value) && !value.type.fields) this.entries += value.entries.length;
    if (!isBranch(value)) return;
    this.hasChildren = true;
    if (depth < 0) return;
    const collects = isCollection(value);
    const seen = new Set<string>();
    for (let index = 0; index < value.entries.length && (depth > 0 || collects); index++) {
      const { key, value: child } = value.entries.at(index);
      const size = entrySize(key, child);
      if (collects && size >= MIN_REPEAT_BYTES && seen.size === seen.add(fingerprint(child)).size) {
        this.repeats++;
        this.repeatedBytes += size;
      }
      if (depth > 0)
        this.child(collects ? WILDCARD : segmentFor(entryName(value, index))).add(
          child,
          size,
          place.child(value, index),
          depth - 1 || (this.count > 1 || collects ? -1 : 0),
        );
    }
  }

  private child(name: string): Tally {
    const tally = this.children.get(name) ?? new Tally();
    this.children.set(name, tally);
    return tally;
  }
}

function tallyOf(root: Value, pattern: Path, depth: number): Tally {
  const tally = new Tally();
  const visit = (value: Value, rest: Path, place: Place): void => {
    if (rest.length === 0) tally.add(value, sizeOf(value), place, depth);
    else if (rest[0] !== WILDCARD) {
      const child = valueAt(value, [rest[0]]);
      if (child) visit(child, rest.slice(1), place.named(rest[0]));
    } else if (isContainer(value)) {
      for (let index = 0; index < value.entries.length; index++)
        visit(value.entries.valueAt(index), rest.slice(1), place.child(value, index));
    }
  };
  visit(root, pattern, Place.ROOT);
  return tally;
}

/** The sizes of `pattern` and what lies up to `depth` levels below it, with their growth since `other`. */
export function sizesOf(root: Value, pattern: Path, depth: number, other?: Value): Size {
  const describe = (path: Path, tally: Tally, before: Tally | undefined): Size => {
    const names = new Set([...tally.children.keys(), ...(before?.children.keys() ?? [])]);
    const children = [...names].map((name) =>
      describe(
        [...path, name],
        tally.children.get(name) ?? new Tally(),
        before && (before.children.get(name) ?? new Tally()),
      ),
    );
    const { bytes, count, entries, repeats, repeatedBytes, hasChildren } = tally;
    return {
      name: path.at(-1) ?? "",
      path: pointerOf(path),
      largest: tally.largest.place.path,
      ...{ bytes, count, entries, repeats, repeatedBytes, hasChildren },
      growth: before && bytes - before.bytes,
      children: children.sort((a, b) => b.bytes - a.bytes).slice(0, MAX_CHILDREN),
    };
  };
  return describe(pattern, tallyOf(root, pattern, depth), other && tallyOf(other, pattern, depth));
}

export function formatBytes(bytes: number): string {
  const size = Math.abs(bytes);
  if (size < 1000) return `${bytes} B`;
  const [unit, scale] = size < 999_500 ? ["KB", 1e3] : ["MB", 1e6];
  return `${(bytes / scale).toFixed(size / scale < 100 ? 1 : 0)} ${unit}`;
}

export const formatGrowth = (bytes: number): string => `${bytes > 0 ? "+" : ""}${formatBytes(bytes)}`;

export function sizeInWords({
  bytes,
  growth,
  count,
  entries,
  repeats,
  repeatedBytes,
}: Size): Record<"bytes" | "growth" | "holds", string> {
  const holds = [
    count > 1 ? counted(count, "value") : entries > 0 && counted(entries, "entry", "entries"),
    repeats > 0 && `${counted(repeats, "repeat")} (${formatBytes(repeatedBytes)})`,
  ];
  return {
    bytes: formatBytes(bytes),
    growth: growth ? formatGrowth(growth) : "",
    holds: holds.filter(Boolean).join(", "),
  };
}
