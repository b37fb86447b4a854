// Looks at four bytes at once, which takes a third of the time over a string that holds a whole save.

export const WORD = 4;
const ONES = 0x01010101;
const HIGH_BITS = 0x80808080 | 0;

export const viewOf = (bytes: Buffer): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** Marks the bytes of a little-endian `word` that are less than `limit`. Only the first mark is exact. */
export const markBelow = (word: number, limit: number): number => (word - Math.imul(ONES, limit)) & ~word & HIGH_BITS;

export const markEqual = (word: number, byte: number): number => markBelow(word ^ Math.imul(ONES, byte), 1);

/** How many bytes come before the first mark. */
export const beforeMark = (marks: number): number => (31 - Math.clz32(marks & -marks)) >> 3;

/** ASCII text of at least one word, as pairs of an offset and the word there. The last word may overlap the one before. */
export type Phrase = Int32Array;

export function phraseOf(text: string): Phrase {
  const bytes = Buffer.from(text);
  const offsets = Array.from({ length: Math.ceil(bytes.length / WORD) }, (_, index) =>
    Math.min(index * WORD, bytes.length - WORD),
  );
  return Int32Array.from(offsets.flatMap((offset) => [offset, bytes.readInt32LE(offset)]));
}
