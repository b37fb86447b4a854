import { storedPosition } from "../syntax/godot/variants";
import { bytesOf } from "../value/bytes";
import { ARRAY, BYTES, DICTIONARY, INT32, NODE_PATH } from "../value/type";
import type { Container, FloatValue, IntValue, Value } from "../value/value";

export function godotStringHash(text: string): number {
  let state = 5381;
  for (let index = 0; index < text.length; index++) {
    const point = text.codePointAt(index) as number;
    if (point > 0xffff) index++;
    state = (Math.imul(state, 33) + point) | 0;
  }
  return state;
}

/** The engine's seed for MurmurHash3, and its numbers for the two containers. */
const [SEED, DICTIONARY_ID, ARRAY_ID] = [0x7f07c65, 27, 28];

const rotated = (word: number, bits: number): number => (word << bits) | (word >>> (32 - bits));
const scrambled = (word: number): number => Math.imul(rotated(Math.imul(word, 0xcc9e2d51), 15), 0x1b873593);
const mixed = (state: number, word: number): number =>
  (Math.imul(rotated(state ^ scrambled(word), 13), 5) + 0xe6546b64) | 0;

function finished(state: number): number {
  const first = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
  return second ^ (second >>> 16);
}

/** `hash()` of a PackedByteArray. */
export function godotBytesHash(bytes: Buffer): number {
  const whole = bytes.length - (bytes.length % 4);
  let state = SEED;
  for (let at = 0; at < whole; at += 4) state = mixed(state, bytes.readInt32LE(at));
  if (whole < bytes.length) state ^= scrambled(bytes.readUIntLE(whole, bytes.length - whole));
  return bytes.length ? finished(state ^ bytes.length) : mixed(mixed(SEED, 0), 0);
}

function intHash(value: bigint): number {
  const wrap = (wide: bigint): bigint => BigInt.asUintN(64, wide);
  let state = wrap(~value + (value << 18n));
  state = wrap((state ^ (state >> 31n)) * 21n);
  state ^= state >> 11n;
  state = wrap(state + (state << 6n));
  return Number(BigInt.asUintN(32, state ^ (state >> 22n)));
}

/** Zero has one sign here, and NaN one pattern. */
function withFloat(state: number, value: number, isSingle = false): number {
  const words = new Int32Array(
    (isSingle ? Float32Array : Float64Array).of(Number.isNaN(value) ? Number.NaN : value + 0).buffer,
  );
  return words.reduce(mixed, state);
}

/** Mixes in the components of a maths type, or the items of a packed array. */
function withParts(start: number, { type, entries }: Container): number {
  let state = start;
  for (let index = 0; index < entries.length; index++) {
    const value = entries.valueAt(storedPosition(type, index));
    if (value.kind === "list") state = withParts(state, value);
    else if (value.kind === "float") state = withFloat(state, value.value, type.item?.float32);
    else if (value.kind === "int") state = mixed(state, Number(value.text));
    else if (value.kind === "text") state = mixed(state, godotStringHash(value.text));
  }
  return state;
}

function packedHash(packed: Container): number {
  const { type, entries } = packed;
  if (type === BYTES) return godotBytesHash(bytesOf(packed));
  if (type.item?.kind === "int") {
    const items = Array.from(entries, ({ value }) => BigInt((value as IntValue).text));
    const array = type.item === INT32 ? Int32Array.from(items, Number) : BigInt64Array.from(items);
    return godotBytesHash(Buffer.from(array.buffer));
  }
  if (entries.length) return finished(withParts(SEED, packed));
  return type.item?.kind === "float" ? withFloat(SEED, 0, type.item.float32) : SEED;
}

/**
 * Godot 4's `hash()` of a value. `loaded` gives the int or float that the game has for a number.
 * Undefined if it holds an object or a NodePath, whose hashes differ between runs or between versions.
 */
export function godotValueHash(
  value: Value,
  loaded: (number: IntValue | FloatValue) => bigint | number,
): number | undefined {
  if (value.kind === "null") return 0;
  if (value.kind === "bool") return Number(value.value);
  if (value.kind === "text") return value.type === NODE_PATH ? undefined : godotStringHash(value.text);
  if (value.kind === "int" || value.kind === "float") {
    const number = loaded(value);
    return typeof number === "bigint" ? intHash(number) : withFloat(SEED, number);
  }
  if (value.type.packed) return packedHash(value as Container);
  if (value.type.fields) return finished(withParts(SEED, value as Container));
  const id = { [DICTIONARY.name]: DICTIONARY_ID, [ARRAY.name]: ARRAY_ID }[value.type.base];
  if (value.kind === "opaque" || !id) return undefined;
  let state = mixed(SEED, id);
  for (const entry of value.entries) {
    for (const child of entry.key ? [entry.key, entry.value] : [entry.value]) {
      const hash = godotValueHash(child, loaded);
      if (hash === undefined) return undefined;
      state = mixed(state, hash);
    }
  }
  return finished(state);
}
