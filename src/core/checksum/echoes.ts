import type { Document } from "../document/document";
import { isText } from "../layers/frame-cuts";
import { LENGTH_FORMS } from "../layers/lengths";
import { trimmed } from "../layers/looks";
import { startsWith, valueAt } from "../patch/path";
import { Place } from "../readable/place";
import { sameValue } from "../value/equal";
import { RECORDS } from "../value/type";
import { type Container, isContainer, isNumber, type Value } from "../value/value";
import { byteSum } from "./algorithms";
import type { Recipe } from "./recipe";
import type { Surroundings } from "./slot";

const SIZE_NAME = /size|len|bytes|count/i;
const MAX_ENVELOPE_KEYS = 12;
/** Zeros at the very end can move, but a field after them is read from a fixed place. */
const PADDING = /\0{8}[^\0]/;
/** Below this, a number that has no telling name is a size too often by chance. */
const MIN_UNNAMED = 24;
/** A longer stretch, such as a picture, holds any number by chance. */
const MAX_KEPT = 200;
/** In a longer one, a single byte of a time or an id is the size too often. */
const MAX_BESIDE_BYTE = 4;

/**
 * Bytes that no recipe or length field explains are kept as they are. This says where they seem to state the save's size
 * or a simple sum of it, which the edit from `before` to `after` has changed.
 */
export function staleEcho(
  before: Surroundings,
  after: Document,
  recipe: Recipe | null | undefined,
  digest: string | undefined,
): string | undefined {
  const { document, sidecars } = before;
  const around = (bytes: Buffer): Buffer[] =>
    digest
      ? bytes
          .toString("latin1")
          .split(digest)
          .map((part) => Buffer.from(part, "latin1"))
      : [bytes];
  const sizes = changedSizes(document, after);
  const stale = (where: string, what = "size"): string =>
    `${where} seems to state the save's ${what}, which is not updated.`;

  for (const [layer, { frame }] of document.wrappers.entries()) {
    if (!frame) continue;
    const { header, body, trailer } = frame.stored;
    // A length may also count a final zero, itself, or the trailer.
    const counting = sizes.includes(body.length) ? [1, 4, trailer.length].map((extra) => body.length + extra) : [];
    const kept = frame.kept.flatMap(around).filter(({ length }) => length <= MAX_KEPT);
    // One byte of length can pass for the last letter of a signature.
    const endsInSize = kept.some((bytes) => bytes.at(-1) === body.length) && header.at(-1) === body.length;
    if ((endsInSize && sizes.includes(body.length)) || kept.some((bytes) => statesAny(bytes, sizes, counting)))
      return stale("The header or trailer");
    const { inner, frame: now = frame } = after.wrappers[layer];
    if (frame.countsItself && now.stored.header.length + now.stored.trailer.length !== header.length + trailer.length)
      return "The header or trailer has changed in size, and a length that seems to count it is not adjusted.";
    if (frame.unexplained.trailer.some(Boolean) && isStaleSum(trailer, body, inner)) return stale("The trailer", "sum");
  }

  const at = recipe?.at;
  const pattern = typeof at === "object" && "sidecar" in at ? at.sidecar : undefined;
  const sidecar = pattern && sidecars?.read(pattern);
  if (sidecar && around(sidecar).some((bytes) => statesAny(bytes, sizes)))
    return stale(sidecars?.nameOf?.(pattern) ?? pattern);
  const { bytes: content } = document.content;
  if (
    document.syntax.marks &&
    content.length !== after.content.bytes.length &&
    PADDING.test(content.subarray(-MAX_KEPT).toString("latin1"))
  )
    return "The text seems to be padded with zeros to a fixed size, which is not adjusted to its new length.";
  const name = sizeAmongValues(document, after, sizes);
  return name ? stale(name) : staleCount(document, after);
}

/** The old sizes of the file, of what is inside each layer, and of the documents in its strings. */
function changedSizes(before: Document, after: Document): number[] {
  const sizesOf = ({ bytes, wrappers, content, inner }: Document): number[] => [
    bytes.length,
    trimmed(content.bytes).length,
    ...wrappers.map((wrapper) => wrapper.inner.length),
    ...inner.slice(0, MAX_ENVELOPE_KEYS).flatMap(({ document }) => sizesOf(document)),
  ];
  const now = sizesOf(after);
  return sizesOf(before).filter((size, index) => size !== now[index]);
}

/** `nearSizes` count only in the forms that seldom match by chance. */
function statesAny(bytes: Buffer, sizes: number[], nearSizes: number[] = []): boolean {
  const all = [...sizes, ...nearSizes];
  if (isText(bytes)) {
    const words = bytes.toString().match(/(?<!\d\.?)\d+(?!\.?\d)|[\dA-F]{8}$|^[\da-f]{2,8}\b/g) ?? [];
    return words.some((word) => all.includes(Number(word)) || sizes.includes(Number.parseInt(word, 16)));
  }
  const signature = /^[A-Z]{4}/.test(bytes.toString("latin1", 0, 4)) ? 4 : 0;
  return bytes.some(
    (_, offset) =>
      offset >= signature &&
      (["u32le", "u32be", "u16le", "u16be", "varint"] as const).some((form) => {
        const { value = -1, size = 0 } = LENGTH_FORMS[form].read(bytes.subarray(offset)) ?? {};
        return (size > 1 || bytes.length <= MAX_BESIDE_BYTE) && (size === 4 ? all : sizes).includes(value);
      }),
  );
}

/** Home-made checksums of one or two bytes are too short to be told by their looks. */
function isStaleSum(trailer: Buffer, before: Buffer, after: Buffer): boolean {
  if (trailer.length === 0 || trailer.length > 2 || /^\r?\n$/.test(trailer.toString())) return false;
  const [old, now] = [before, after].map((body) => {
    const sum = byteSum(body);
    const sums =
      trailer.length === 1
        ? [[sum], [-sum], [xorOf(body)]]
        : [
            [sum, sum >> 8],
            [sum >> 8, sum],
          ];
    return sums.map((bytes) => Buffer.from(bytes));
  });
  return old.some((sum, index) => sum.equals(trailer) && !sum.equals(now[index]));
}

function xorOf(bytes: Buffer): number {
  let all = 0;
  for (let offset = 0; offset < bytes.length; offset++) all ^= bytes[offset];
  return all;
}

/** The numbers that an edit has left as they were, in the small containers at the top and in the first record. */
function* keptNumbers(before: Value, after: Value, place = Place.ROOT, level = 0): Generator<[Place, number]> {
  if (!isContainer(before) || level > 1) return;
  const { length } = before.entries;
  const count = before.type === RECORDS ? Math.min(length, 4) : length > MAX_ENVELOPE_KEYS ? 0 : length;
  for (let index = 0; index < count; index++) {
    const [value, child] = [before.entries.valueAt(index), place.child(before, index)];
    const now = valueAt(after, child.segments);
    if (isNumber(value) && now && sameValue(value, now)) yield [child, Number(value.text)];
    else yield* keptNumbers(value, after, child, level + 1);
  }
}

/** The old sizes of the first records, with and without the end of their line. */
function changedRecordSizes({ root }: Document, after: Document): number[] {
  const sizeOf = ({ origin }: Value): number => (origin ? origin.end - origin.start : 0);
  if (root.type !== RECORDS || after.root.type !== RECORDS) return [];
  const [old, now] = [root, after.root].map((each) => (each as Container).entries);
  return Array.from({ length: Math.min(old.length, now.length, 4) }, (_, index) =>
    [old, now].map((each) => sizeOf(each.valueAt(index))),
  ).flatMap(([size, newSize]) => (size === newSize ? [] : [size, size + 1]));
}

function sizeAmongValues(before: Document, after: Document, sizes: number[]): string | undefined {
  if (!before.inner.length && before.root.type !== RECORDS) return undefined;
  const named = [...sizes, ...changedRecordSizes(before, after)];
  const isInside = (place: Place): boolean => before.inner.some(({ path }) => startsWith(place.segments, path));
  for (const [place, number] of keptNumbers(before.root, after.root)) {
    const isBesideDocument = before.inner.length > 0 && number >= MIN_UNNAMED && sizes.includes(number);
    const isNamed = SIZE_NAME.test(place.segment) && named.includes(number);
    if ((isBesideDocument || isNamed) && !isInside(place)) return place.path;
  }
  return undefined;
}

/** A game that writes how many records follow reads just so many. A few more may come before or after them. */
function staleCount(before: Document, after: Document): string | undefined {
  const [old, now] = [before, after].map(({ root }) =>
    root.type === RECORDS ? (root as Container).entries.length : 1,
  );
  if (old === now) return undefined;
  const counts = [old, old - 1, old - 2].filter((count) => count > 0);
  const message = "seems to state how many records there are, which is not updated.";
  const headers = before.wrappers.flatMap(({ frame }) => frame?.kept ?? []).filter(({ length }) => length <= MAX_KEPT);
  const holdsCount = (bytes: Buffer): boolean =>
    statesAny(bytes, counts) || (!isText(bytes) && counts.some((count) => count < 256 && bytes.includes(count)));
  if (headers.some(holdsCount)) return `The header or trailer ${message}`;
  if (before.root.type !== RECORDS) return undefined;
  for (const [place, number] of keptNumbers(before.root, after.root))
    if (counts.includes(number) && (place.segments.length === 1 || /count|num|total|^n$/i.test(place.segment)))
      return `${place.path} ${message}`;
  return undefined;
}
