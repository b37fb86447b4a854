import type { Document } from "../document/document";
import { mayHoldDigest } from "../layers/frame-cuts";
import { looksLikeText } from "../layers/looks";
import { Place } from "../readable/place";
import { BYTES } from "../value/type";
import { type Container, isContainer, type Value } from "../value/value";
import type { Recipe } from "./recipe";
import type { Surroundings } from "./slot";
import { digestIn } from "./slots";

/** Something that may be a digest. */
export interface Lookalike {
  at: Recipe["at"];
  text: string;
  isRaw: boolean;
  /** Present if it looks so much like one that the save is not known to be unsigned: what to call it in a message. */
  suspect?: string;
  /** Its name or place has no other use, so it is a worry even beside a digest that is explained. */
  isPlain?: boolean;
}

const PLAIN_NAME = /check ?sum|hmac|signature|(^|[^a-z])crc([^a-z]|$)/;
const DIGEST_NAME = /check ?sum|hash|digest|signature|hmac|integrity|(^|[^a-z])(sig|mac|crc|sha|md5|chk|fnv)([^a-z]|$)/;
const OTHER_NAME = /time|date|seed|colou?r|(^|[^a-z])(at|(gu|uu)?id)$/;
const DIGEST_TEXT =
  /^([\w-]+[:=$] ?|0x)?([\da-f]{7,128}|-?\d{5,20}|[\w+/-]{22,88}={0,2}|[\w+/]{6}==|([\da-f]{2}-)+[\da-f]{2})$/i;
const HASH_LENGTH = /^([\w-]+[:=])?([\da-f]{40}|[\da-f]{64}|[\da-f]{128}|[\w+/]{43}=)$/i;
/** A whole digest comes before the shorter ones that its start would pass for. */
const RAW_SIZES = [32, 20, 16, 64, 4];
/** A digest sits on the envelope or in a section such as `meta`; deeper, such names belong to the game's own data. */
const MAX_LEVELS = 2;
const MAX_KEYS = 200;
/** A file of a few records may end in the digest of the others. */
const MAX_RECORDS = 4;

/** Everything in and beside a save that may be its digest, the likeliest first. */
export function lookalikesOf({ document, sidecars }: Surroundings): Lookalike[] {
  const all = [...inFrames(document), ...inDocument(document, Place.ROOT)];
  for (const { pattern, isNamed } of sidecars?.list() ?? []) {
    const bytes = sidecars?.read(pattern) ?? Buffer.alloc(0);
    const at = (offset: number): Recipe["at"] => ({ sidecar: pattern, ...(offset && { offset }) });
    const suspect = isNamed && bytes.length ? `The file ${sidecars?.nameOf?.(pattern) ?? pattern}` : undefined;
    all.push(...amongBytes(bytes, at).map((found) => ({ ...found, suspect, isPlain: isNamed })));
  }
  return [...all.filter(({ suspect }) => suspect), ...all.filter(({ suspect }) => !suspect)];
}

function inDocument(document: Document, place: Place): Lookalike[] {
  const inner = new Map(document.inner.slice(0, MAX_KEYS).map((each) => [each.document.root, each.document]));
  const visit = (parent: Value, parentPlace: Place, level: number): Lookalike[] => {
    if (!isContainer(parent) || level > MAX_LEVELS + 1) return [];
    const { length } = parent.entries;
    if (parent.kind === "list" && (level > 1 || length > MAX_RECORDS)) return [];
    const isEnvelope = length <= MAX_RECORDS && (inner.size > 0 || holdsContainer(parent));
    const [here, deeper]: Lookalike[][] = [[], []];
    for (const index of firstAndLast(length, level > MAX_LEVELS ? MAX_RECORDS * 4 : MAX_KEYS)) {
      const { key, value } = parent.entries.at(index);
      const child = parentPlace.child(parent, index);
      const found = judge(value, key, child, level, isEnvelope);
      if (found) here.push(found);
      const embedded = inner.get(value);
      if (embedded && level === 1) deeper.push(...inDocument(embedded, child));
      else if (!embedded && (level < MAX_LEVELS || length <= MAX_RECORDS * 2))
        deeper.push(...visit(value, child, level + 1));
    }
    return [...here, ...deeper];
  };
  return visit(document.root, place, 1);
}

const holdsContainer = ({ entries }: Container): boolean => [...entries].some(({ value }) => isContainer(value));

/** A digest is added first or last, or sorts early. */
function firstAndLast(length: number, limit: number): number[] {
  const count = Math.min(length, limit);
  return Array.from({ length: count }, (_, index) => (index < count - MAX_RECORDS ? index : length - count + index));
}

function judge(value: Value, key: Value | undefined, place: Place, level: number, isEnvelope: boolean) {
  const isShort = isContainer(value)
    ? value.entries.length <= 64
    : !value.origin || value.origin.end - value.origin.start < 260;
  const text = isShort ? digestIn(value) : undefined;
  if (!text) return undefined;
  const name = key?.kind === "text" ? key.text.replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase() : "";
  const isRaw = value.type === BYTES;
  const hasShape = isRaw ? RAW_SIZES.includes(text.length) : DIGEST_TEXT.test(text);
  const isPlain = PLAIN_NAME.test(name) && (hasShape || /^-?\w*\d\w*$/.test(text)) && text !== "0";
  const isNamed = isPlain || (hasShape && DIGEST_NAME.test(name));
  const isLoneRecord =
    !key && isEnvelope && (isRaw ? hasShape && text.length > 4 : value.kind === "int" && mayBeHash(Number(text)));
  const isObvious =
    level === 1 &&
    (isLoneRecord || HASH_LENGTH.test(text) || (isEnvelope && !OTHER_NAME.test(name) && /^[\da-f]{32}$/i.test(text)));
  const isWorthTrying =
    hasShape && level <= MAX_LEVELS && !OTHER_NAME.test(name) && (isEnvelope || !/^-?\d{1,20}$/.test(text));
  if (!isNamed && !isWorthTrying) return undefined;
  const suspect = (isNamed && level <= MAX_LEVELS) || isObvious ? place.path : undefined;
  return { at: place.path, text, isRaw, suspect, isPlain: isPlain && !!suspect } satisfies Lookalike;
}

/** Thirty-two bits that are no modest count. */
const mayBeHash = (number: number): boolean => number > 2 ** 24 && number < 2 ** 32;

function inFrames({ wrappers }: Document): Lookalike[] {
  const first = wrappers.findIndex(({ frame }) => frame);
  return wrappers.flatMap(({ frame }, layer) =>
    (["header", "trailer"] as const).flatMap((side) => {
      const bytes = frame?.unexplained[side];
      if (!bytes?.some(Boolean)) return [];
      const at = (offset: number): Recipe["at"] => ({
        ...(side === "header"
          ? { header: offset >= (frame?.shiftsFrom ?? Infinity) ? offset - bytes.length : offset }
          : { trailer: offset }),
        ...(layer !== first && { layer }),
      });
      const suspect = mayHoldDigest(bytes) ? `Part of the ${side}` : undefined;
      return amongBytes(bytes, at).map((found) => ({ ...found, suspect, isPlain: !!suspect }));
    }),
  );
}

const MAX_WINDOWS = 64;

/** Words that could be digests, then in binary data every run of a digest's size. Never none, so a suspect is kept. */
function amongBytes(bytes: Buffer, at: (offset: number) => Recipe["at"]): Lookalike[] {
  const whole = bytes.toString("latin1");
  const words = whole.matchAll(/(?:[\dA-F]{2}-){3,}[\dA-F]{2}|[\da-fA-F]{7,}|-?\d{4,}/g);
  const base64 = whole.matchAll(/[A-Za-z\d+/]{22,}={1,2}|[\w-]{22,}/g);
  const found = [...words, ...base64].map(({ 0: text, index }) => ({ at: at(index), text, isRaw: false }));
  const isBinary = !looksLikeText(bytes) || bytes.length === 4;
  for (const size of isBinary ? RAW_SIZES : []) {
    const offsets = Array.from({ length: Math.max(0, bytes.length - size + 1) }, (_, offset) => offset);
    const isFlush = (offset: number): boolean => offset === 0 || offset === bytes.length - size;
    const likely = [...offsets.filter(isFlush), ...offsets.filter((offset) => !isFlush(offset) && offset % 4 === 0)];
    for (const offset of new Set([...likely, ...(bytes.length <= MAX_WINDOWS ? offsets : [])])) {
      const text = whole.slice(offset, offset + size);
      if (text.replaceAll("\0", "").length >= size - Math.max(2, size / 8))
        found.push({ at: at(offset), text, isRaw: true });
    }
  }
  return found.length ? found : [{ at: at(0), text: "", isRaw: false }];
}
