import { storedPattern } from "./digest";
import { isNumeric, isRaw } from "./forms";
import type { Placing } from "./recipe";

/** The digest that starts at `offset`. Either case will do, so that a recased one is replaced and not doubled. */
export function digestAt(bytes: Buffer, offset: number, recipe: Placing): string | undefined {
  return new RegExp(`^${storedPattern(recipe)}`, "i").exec(bytes.toString("latin1", offset))?.[0];
}

/** The shorter a word, the more likely it is a version, a date or a time, and so the nearer it must be. */
const [MIN_IN_PLACE, MIN_WORD, LONG_WORD] = [3, 7, 20];
/** How far a longer version or length moves what follows it. */
const NEAR = 8;
/** How far the start of a number moves, counted from the end, as it gains or loses digits. */
const DIGITS_GAINED = 2;

const fromStart = (bytes: Buffer, stated: number): number => (stated < 0 ? Math.max(0, bytes.length + stated) : stated);

interface Word {
  start: number;
  length: number;
  distance: number;
}

/** Where a digest that is text may have moved to, nearest first. Empty if one is at its place. */
function wordsAround(bytes: Buffer, stated: number, recipe: Placing): Word[] {
  if (isRaw(recipe.form) || !recipe.algorithm) return [];
  const [text, offset] = [bytes.toString("latin1"), fromStart(bytes, stated)];
  const pattern = `(?<![\\da-z])${storedPattern(recipe)}(?![\\da-z])`;
  const [inPlace = ""] = Object.assign(new RegExp(pattern, "iy"), { lastIndex: offset }).exec(text) ?? [];
  if (inPlace.length >= MIN_IN_PLACE) return [];
  const slack = stated < 0 && isNumeric(recipe.form) ? DIGITS_GAINED : 0;
  return [...text.matchAll(new RegExp(pattern, "gi"))]
    .map(({ index, 0: { length } }) => ({ start: index, length, distance: Math.abs(index - offset) }))
    .filter(({ length, distance }) => length >= (distance <= slack ? MIN_IN_PLACE : MIN_WORD))
    .sort((a, b) => a.distance - b.distance);
}

/** Where the digest is: at `stated`, or for text that has moved, at a word of its look that is near or the only one. */
export function offsetIn(bytes: Buffer, stated: number, recipe: Placing): number {
  const offset = fromStart(bytes, stated);
  const words = wordsAround(bytes, stated, recipe);
  if (words.length === 0) return offset;
  const [{ start, length, distance }] = words;
  const there = digestAt(bytes, offset, recipe)?.length ?? 0;
  const isPartOfWord = offset > start && offset < start + length;
  const isLikely = distance <= NEAR || (words.length === 1 && length >= LONG_WORD);
  return isPartOfWord || (there < MIN_WORD && isLikely) ? start : offset;
}

/** The places to choose from, if the digest has moved and stands among words of its look, such as a date. */
export function offsetsNear(bytes: Buffer, stated: number, recipe: Placing): number[] {
  const chosen = offsetIn(bytes, stated, recipe);
  if (chosen === fromStart(bytes, stated)) return [];
  const near = wordsAround(bytes, stated, recipe).filter(
    ({ start, length }) => Math.abs(start - chosen) <= length + NEAR,
  );
  return near.length > 1 ? near.map(({ start }) => start) : [];
}
