import type { Document } from "../document/document";
import { mayHoldDigest } from "../layers/frame-cuts";
import { looksLikeText } from "../layers/looks";
import { Place } from "../readable/place";
import { BYTES } from "../value/type";
import { type Container, isContainer, type Value } from "../value/value";
import type { Recipe } from "./recipe";
import { sectionDigestsIn } from "./section-digests";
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
const DIGEST_NAME =
  /check ?sum|hash|digest|signature|hmac|integrity|anti ?cheat|tamper|(^|[^a-z])(sig|mac|crc|sha|md5|chk|fnv)([^a-z]|$)/;
/** These have other uses, so the value must be long and have digits. */
const WEAK_NAME = /^(check|seal|verify|verification|validation)( (code|key|value))?$/;
/** Whatever such a member holds, unless that is a word or a small number. */
const ONLY_NAME = /^(check ?sum|hash|digest|sig|hmac|md5|sha\d*)$/;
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
  for (const { at, text } of sectionDigestsIn(document.root))
    if (!all.some((each) => each.at === at && each.suspect))
      all.push({ at, text, isRaw: false, suspect: at, isPlain: true });
  for (const { pattern, isNamed } of sidecars?.list() ?? []) {
    const bytes = sidecars?.read(pattern) ?? Buffer.alloc(0);
    const at = (offset: number): Recipe["at"] => ({ sidecar: pattern, ...(offset && { offset }) });
    const suspect =
      (isNamed && bytes.length) || (isOnlyDigest(bytes) && !OTHER_NAME.test(pattern.replace(/\{\w+\}/, "")))
        ? `The file ${sidecars?.nameOf?.(pattern) ?? pattern}`
        : undefined;
    all.push(...amongBytes(bytes, at).map((found) => ({ ...found, suspect, isPlain: isNamed })));
  }
  return [...all.filter(({ suspect }) => suspect), ...all.filter(({ suspect }) => !suspect)];
}

const NAMED_DIGEST = /(check_?sum|hash|digest|hmac|md5|sha\d+)\W{1,4}([\da-f]{7,}|[\w+/]{22,}=)/i;
const LONE_DIGEST = /^([\0-\x20]*)([\da-f]{32,128}|[\w+/]{22,86}==?|-?\d{8,10})[\0\s]*$/i;
/** An int of 32 bits that is no modest count, as `store_var` writes it, in hex. */
const LONE_STORED_INT = /^(0800000002000000|0c00000002000100).{6}(?!00)..(0{8})?$/;

/** For a file that has only the save's name to connect it. */
function isOnlyDigest(bytes: Buffer): boolean {
  const text = bytes.toString("latin1");
  return NAMED_DIGEST.test(text) || LONE_DIGEST.test(text) || LONE_STORED_INT.test(bytes.toString("hex"));
}

function inDocument(document: Document, place: Place): Lookalike[] {
  const inner = new Map(document.inner.slice(0, MAX_KEYS).map((each) => [each.document.root, each.document]));
  const visit = (parent: Value, parentPlace: Place, level: number): Lookalike[] => {
    if (!isContainer(parent) || level > MAX_LEVELS + 1) return [];
    const { length } = parent.entries;
    const isPaired = level === 1 && parent.kind === "list" && alternates(parent);
    if (parent.kind === "list" && (level > 1 || (length > MAX_RECORDS && !isPaired))) return [];
    const isEnvelope = isPaired || (length <= MAX_RECORDS && (inner.size > 0 || holdsContainer(parent)));
    let followsData = false;
    const [here, deeper]: Lookalike[][] = [[], []];
    for (const index of firstAndLast(length, level > MAX_LEVELS || isPaired ? MAX_RECORDS * 4 : MAX_KEYS)) {
      const { key, value } = parent.entries.at(index);
      const child = parentPlace.child(parent, index);
      const found = judge(value, key, child, level, { isEnvelope, followsData });
      followsData ||= isContainer(value);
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

/** Each record may be followed by its own digest. */
function alternates({ entries }: Container): boolean {
  const kinds = Array.from({ length: Math.min(4, entries.length) }, (_, index) => isContainer(entries.valueAt(index)));
  return kinds.length === 4 && kinds.every((kind, index) => kind !== kinds[index - 1]);
}

/** A digest is added first or last, or sorts early. */
function firstAndLast(length: number, limit: number): number[] {
  const count = Math.min(length, limit);
  return Array.from({ length: count }, (_, index) => (index < count - MAX_RECORDS ? index : length - count + index));
}

function judge(
  value: Value,
  key: Value | undefined,
  place: Place,
  level: number,
  { isEnvelope, followsData }: Record<"isEnvelope" | "followsData", boolean>,
) {
  const isShort = isContainer(value)
    ? value.entries.length <= 64
    : !value.origin || value.origin.end - value.origin.start < 260;
  const text = isShort ? digestIn(value) : undefined;
  const name = key?.kind === "text" ? key.text.replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase() : "";
  const isOddlySpelled = text
    ? text.length > 5 && /[^\p{L} ]/u.test(text)
    : value.kind === "list" && RAW_SIZES.includes(value.entries.length) && value.entries.valueAt(0).kind === "int";
  if (isOddlySpelled && level === 1 && ONLY_NAME.test(name) && !DIGEST_TEXT.test(text ?? "") && value.type !== BYTES)
    return { at: place.path, text: text ?? "", isRaw: false, suspect: place.path } satisfies Lookalike;
  if (!text) return undefined;
  const isRaw = value.type === BYTES;
  const hasShape = isRaw ? RAW_SIZES.includes(text.length) : DIGEST_TEXT.test(text);
  const isPlain = PLAIN_NAME.test(name) && (hasShape || /^-?\w*\d\w*$/.test(text)) && text !== "0";
  const isNamed =
    isPlain || (hasShape && (DIGEST_NAME.test(name) || (WEAK_NAME.test(name) && text.length > 7 && /\d/.test(text))));
  // A save often starts with its version and its time.
  const isLeadingTime = !followsData && mayBeTime(Number(text));
  const isLoneRecord =
    !key &&
    isEnvelope &&
    !isLeadingTime &&
    (isRaw ? hasShape && text.length > 4 : value.kind === "int" && mayBeHash(Number(text)));
  const isObvious =
    level === 1 &&
    (isLoneRecord || HASH_LENGTH.test(text) || (isEnvelope && !OTHER_NAME.test(name) && /^[\da-f]{32}$/i.test(text)));
  const isWorthTrying =
    hasShape && level <= MAX_LEVELS && !OTHER_NAME.test(name) && (isEnvelope || !/^-?\d{1,20}$/.test(text));
  if (!isNamed && !isWorthTrying) return undefined;
  const suspect = (isNamed && level <= MAX_LEVELS) || isObvious ? place.path : undefined;
  return { at: place.path, text, isRaw, suspect, isPlain: (isPlain || isLoneRecord) && !!suspect } satisfies Lookalike;
}

/** Thirty-two bits that are no modest count. */
const mayBeHash = (number: number): boolean => number > 2 ** 24 && number < 2 ** 32;

/** Unix seconds from 2014 to 2033. */
const mayBeTime = (number: number): boolean => number > 1.4e9 && number < 2e9;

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
