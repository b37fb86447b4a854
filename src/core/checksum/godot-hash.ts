import { bytesOf } from "../value/bytes";
import { ARRAY, BYTES, DICTIONARY } from "../value/type";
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

function floatHash(value: number): number {
  const [low, high] = new Int32Array(Float64Array.of(value === 0 ? 0 : value).buffer);
  return mixed(mixed(SEED, low), high);
}

/**
 * Godot 4's `hash()` of a value. `loaded` gives the int or float that the game has for a number.
 * Undefined if it holds an engine type other than strings, bytes, arrays and dictionaries.
 */
export function godotValueHash(
  value: Value,
  loaded: (number: IntValue | FloatValue) => bigint | number,
): number | undefined {
  if (value.kind === "null") return 0;
  if (value.kind === "bool") return Number(value.value);
  if (value.kind === "text") return value.type.name === "NodePath" ? undefined : godotStringHash(value.text);
  if (value.kind === "int" || value.kind === "float") {
    const number = loaded(value);
    return typeof number === "bigint" ? intHash(number) : floatHash(number);
  }
  if (value.type === BYTES) return godotBytesHash(bytesOf(value as Container));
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
