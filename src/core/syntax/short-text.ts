const MAX_SHORT = 24;
const SLOTS = 4096;
const recent: string[] = new Array(SLOTS).fill("");

/** UTF-8 as text. Keys and small numbers repeat, and finding one again is several times quicker than decoding it. */
export function textAt(bytes: Buffer, start: number, end: number): string {
  const length = end - start;
  if (length > MAX_SHORT) return bytes.toString("utf8", start, end);
  let hash = 0;
  for (let offset = start; offset < end; offset++) hash = (Math.imul(hash, 31) + bytes[offset]) | 0;
  const slot = hash & (SLOTS - 1);
  const known = recent[slot];
  let matched = 0;
  if (known.length === length)
    while (matched < length && known.charCodeAt(matched) === bytes[start + matched]) matched++;
  if (matched === length && known.length === length) return known;
  const text = bytes.toString("utf8", start, end);
  // Only ASCII has the same units as bytes.
  if (text.length === length && !text.includes("\ufffd")) recent[slot] = text;
  return text;
}
