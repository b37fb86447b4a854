import { createHash } from "node:crypto";
import { type Path, valueAt } from "../patch/path";
import { counted } from "../problem";
import { inlineJson } from "../readable/format";
import { Place, pointerOf, segmentFor, WILDCARD } from "../readable/place";
import { typicalValue } from "../readable/siblings";
import { entryName, toJson } from "../readable/to-json";
import { type Container, isContainer, type Value } from "../value/value";
import { PAUSE_EVERY, type Slow } from "./slow";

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
/** A Set holds no more. */
const MAX_SEEN = 2 ** 24 - 1;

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

  /** Counts `value` itself, and returns its children if they are to be counted too. */
  add(value: Value, bytes: number, place: Place, depth: number): Branch | undefined {
    this.bytes += bytes;
    this.count++;
    if (bytes > this.largest.bytes) this.largest = { bytes, place };
    if (isContainer(value) && !value.type.fields) this.entries += value.entries.length;
    if (!isBranch(value)) return undefined;
    this.hasChildren = true;
    const collects = depth >= 0 && isCollection(value);
    if (depth <= 0 && !collects) return undefined;
    return { tally: this, container: value, place, depth, seen: collects ? new Set() : undefined, next: 0 };
  }

  addChild({ container, place, depth, seen }: Branch, index: number): Branch | undefined {
    const { key, value } = container.entries.at(index);
    const size = entrySize(key, value);
    if (seen && size >= MIN_REPEAT_BYTES && seen.size < MAX_SEEN && seen.size === seen.add(fingerprint(value)).size) {
      this.repeats++;
      this.repeatedBytes += size;
    }
    if (depth === 0) return undefined;
    const name = seen ? WILDCARD : segmentFor(entryName(container, index));
    const tally = this.children.get(name) ?? (this.children.set(name, new Tally()).get(name) as Tally);
    return tally.add(value, size, place.child(container, index), depth - 1 || (this.count > 1 || seen ? -1 : 0));
  }
}

/** A container whose children are being counted. */
interface Branch {
  tally: Tally;
  container: Container;
  place: Place;
  depth: number;
  /** For a collection, the fingerprints of its items so far. */
  seen?: Set<string>;
  next: number;
}

function* tallyOf(root: Value, pattern: Path, depth: number): Slow<Tally> {
  const tally = new Tally();
  let steps = 0;
  for (const { value, place } of matchesOf(root, pattern, Place.ROOT)) {
    const open = [tally.add(value, sizeOf(value), place, depth)];
    for (let top = open[0]; top; top = open[open.length - 1]) {
      if (top.next === top.container.entries.length) open.pop();
      else {
        const inner = top.tally.addChild(top, top.next++);
        if (inner) open.push(inner);
      }
      if (++steps % PAUSE_EVERY === 0) yield;
    }
    if (++steps % PAUSE_EVERY === 0) yield;
  }
  return tally;
}

function* matchesOf(value: Value, pattern: Path, place: Place): Generator<{ value: Value; place: Place }> {
  const [segment, ...rest] = pattern;
  if (segment === undefined) yield { value, place };
  else if (segment !== WILDCARD) {
    const child = valueAt(value, [segment]);
    if (child) yield* matchesOf(child, rest, place.named(segment));
  } else if (isContainer(value)) {
    for (let index = 0; index < value.entries.length; index++)
      yield* matchesOf(value.entries.valueAt(index), rest, place.child(value, index));
  }
}

/** The sizes of `pattern` and what lies up to `depth` levels below it, with their growth since `other`. */
export function* sizesOf(root: Value, pattern: Path, depth: number, other?: Value): Slow<Size> {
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
  return describe(pattern, yield* tallyOf(root, pattern, depth), other && (yield* tallyOf(other, pattern, depth)));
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
