import type { Document } from "../document/document";
import { isText } from "../layers/frame-cuts";
import { LENGTH_FORMS } from "../layers/lengths";
import { trimmed } from "../layers/looks";
import { valueAt } from "../patch/path";
import { Place } from "../readable/place";
import { sameValue } from "../value/equal";
import { isNumber } from "../value/value";
import { byteSum } from "./algorithms";
import type { Recipe } from "./recipe";
import type { Surroundings } from "./slot";
import { slotFor } from "./slots";

const SIZE_NAME = /size|len|bytes|count/i;
const MAX_ENVELOPE_KEYS = 12;
/** A header may count a few bytes of its own that the frame does not show, such as a final zero. */
const SLACK = 4;

/**
 * Bytes that no recipe or length field explains are kept as they are. This says where they seem to state the save's size
 * or a simple sum of it, which the edit from `before` to `after` has changed.
 */
export function staleEcho(
  before: Surroundings,
  after: Document,
  recipe: Recipe | null | undefined,
): string | undefined {
  const { document, sidecars } = before;
  const digest = recipe ? slotFor(recipe, before).stored : undefined;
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
    const slack = header.length + trailer.length + SLACK;
    const kept = frame.kept.flatMap(around);
    // One byte of length can pass for the last letter of a signature.
    const endsInSize = kept.some((bytes) => bytes.at(-1) === body.length) && header.at(-1) === body.length;
    if ((endsInSize && sizes.includes(body.length)) || kept.some((bytes) => statesAny(bytes, sizes, slack)))
      return stale("The header or trailer");
    if (isStaleSum(trailer, body, after.wrappers[layer].inner)) return stale("The trailer", "sum");
  }

  const at = recipe?.at;
  const pattern = typeof at === "object" && "sidecar" in at ? at.sidecar : undefined;
  const sidecar = pattern && sidecars?.read(pattern);
  if (sidecar && around(sidecar).some((bytes) => statesAny(bytes, sizes, 0)))
    return stale(sidecars?.nameOf?.(pattern) ?? pattern);
  const name = sizeInEnvelope(document, after, sizes);
  return name && stale(name);
}

/** The old sizes of the file, of what is inside each layer, and of the documents in its strings. */
function changedSizes(before: Document, after: Document): number[] {
  const sizesOf = ({ bytes, wrappers, content, inner }: Document): number[] => [
    bytes.length,
    trimmed(content.bytes).length,
    ...wrappers.map((wrapper) => wrapper.inner.length),
    ...inner.slice(0, 1).flatMap(({ document }) => sizesOf(document)),
  ];
  const now = sizesOf(after);
  return sizesOf(before).filter((size, index) => size !== now[index]);
}

function statesAny(bytes: Buffer, sizes: number[], slack: number): boolean {
  const isNear = (number: number, by: number): boolean => sizes.some((size) => number >= size && number <= size + by);
  if (isText(bytes)) {
    const words = bytes.toString().match(/(?<![\d.])\d+(?![\d.])|[\dA-F]{8}$|^[\da-f]{2,8}\b/g) ?? [];
    return words.some((word) => isNear(Number(word), slack) || isNear(Number.parseInt(word, 16), 0));
  }
  const signature = /^[A-Z]{4}/.test(bytes.toString("latin1", 0, 4)) ? 4 : 0;
  return bytes.some(
    (_, offset) =>
      offset >= signature &&
      (["u32le", "u32be", "u16le", "u16be", "varint"] as const).some((form) => {
        const { value = -1, size = 0 } = LENGTH_FORMS[form].read(bytes.subarray(offset)) ?? {};
        // One byte of a time or an id is the size too often, unless little else is there.
        return (size > 1 || bytes.length <= SLACK) && isNear(value, size === 4 ? slack : 0);
      }),
  );
}

/** Home-made checksums of one or two bytes are too short to be told by their looks. */
function isStaleSum(trailer: Buffer, before: Buffer, after: Buffer): boolean {
  if (trailer.length === 0 || trailer.length > 2 || /^(\r?\n|\0)$/.test(trailer.toString())) return false;
  const [old, now] = [before, after].map((body) => {
    const sum = byteSum(body);
    const sums =
      trailer.length === 1
        ? [[sum], [-sum], [body.reduce((all, byte) => all ^ byte, 0)]]
        : [
            [sum, sum >> 8],
            [sum >> 8, sum],
          ];
    return sums.map((bytes) => Buffer.from(bytes));
  });
  return old.some((sum, index) => sum.equals(trailer) && !sum.equals(now[index]));
}

function sizeInEnvelope({ root, inner }: Document, after: Document, sizes: number[]): string | undefined {
  if (root.kind !== "dict" || !inner.length || root.entries.length > MAX_ENVELOPE_KEYS) return undefined;
  for (const [index, { value }] of [...root.entries].entries()) {
    const place = Place.ROOT.child(root, index);
    const now = valueAt(after.root, place.segments);
    const isSize = isNumber(value) && SIZE_NAME.test(place.segment) && sizes.includes(Number(value.text));
    if (isSize && now && sameValue(value, now)) return place.path;
  }
  return undefined;
}
