import { unicodeEscape } from "../../readable/format";
import type { Origin } from "../../value/value";
import { Output } from "../output";
import { textAt } from "../short-text";
import type { Dialect } from "./dialect";
import { BACKSLASH, hexUnit, isQuote, QUOTE } from "./lexer";
import { type Head, headOf } from "./long-string";
import { beforeMark, markEqual, viewOf, WORD } from "./words";

export const LETTER_ESCAPES: Record<string, string> = { b: "\b", f: "\f", n: "\n", r: "\r", t: "\t" };
const SHORT_ESCAPES: Record<string, string> = { ...LETTER_ESCAPES, v: "\v" };
/** What the letter after a backslash stands for. Any other letter stands for itself. */
const ESCAPED = Uint8Array.from(
  { length: 256 },
  (_, byte) => SHORT_ESCAPES[String.fromCharCode(byte)]?.charCodeAt(0) ?? byte,
);
const REPLACEMENT = 0xfffd;

/** Decodes the content of a string token to UTF-8, and can stop at any length to say where that is in the token. */
class Unescaper {
  readonly decoded: Buffer;
  length = 0;
  private readonly head?: Head;

  constructor(
    private readonly bytes: Buffer,
    public offset: number,
    private readonly end: number,
    private readonly dialect: Dialect,
  ) {
    this.head = headOf(bytes, offset);
    this.decoded = this.head?.decoded ?? Buffer.allocUnsafe(end - offset);
  }

  /** Stops at the first whole character or escape that reaches `limit` decoded bytes. */
  run(limit = this.decoded.length): this {
    const { bytes, decoded, end } = this;
    let { offset, length } = this;
    const stop = this.head?.stops.findLast(([, decodedLength]) => decodedLength <= limit);
    if (stop && stop[0] > offset) [offset, length] = stop;
    const source = end - offset > 256 ? viewOf(bytes) : undefined;
    const target = source && viewOf(decoded);
    while (offset < end && length < limit) {
      if (source && target && offset + WORD <= end && length + WORD <= limit) {
        const word = source.getInt32(offset, true);
        target.setInt32(length, word, true);
        const marks = markEqual(word, BACKSLASH);
        const plain = marks === 0 ? WORD : beforeMark(marks);
        offset += plain;
        length += plain;
        if (marks === 0) continue;
      }
      const byte = bytes[offset++];
      if (byte !== BACKSLASH) decoded[length++] = byte;
      else if (bytes[offset] !== 0x75 || hexUnit(bytes, offset - 1) < 0) decoded[length++] = ESCAPED[bytes[offset++]];
      else {
        let point = hexUnit(bytes, offset - 1);
        offset += 5;
        const low = (point & 0xfc00) === 0xd800 ? hexUnit(bytes, offset) : -1;
        if (low >= 0 && (low & 0xfc00) === 0xdc00) {
          point = 0x10000 + ((point & 0x3ff) << 10) + (low & 0x3ff);
          offset += 6;
        }
        length += decoded.write(
          String.fromCodePoint(point === 0 && this.dialect.replacesZero ? REPLACEMENT : point),
          length,
        );
      }
    }
    [this.offset, this.length] = [offset, length];
    return this;
  }
}

/** The UTF-8 content of the string token from `start` to `end`. */
export function stringBytes(bytes: Buffer, start: number, end: number, dialect: Dialect): Buffer {
  const { decoded, length } = new Unescaper(bytes, start + 1, end - 1, dialect).run();
  return decoded.subarray(0, length);
}

export function hasEscape(bytes: Buffer, start: number, end: number): boolean {
  if (end - start > 200) return bytes.subarray(start, end).includes(BACKSLASH);
  for (let offset = start; offset < end; offset++) if (bytes[offset] === BACKSLASH) return true;
  return false;
}

/** The text of a string token or a bare name. */
export function stringText(bytes: Buffer, start: number, end: number, dialect: Dialect): string {
  if (!isQuote(bytes[start])) return bytes.toString("utf8", start, end);
  if (!hasEscape(bytes, start, end)) return textAt(bytes, start + 1, end - 1);
  return stringBytes(bytes, start, end, dialect).toString();
}

export function spellString(text: string, alsoEscapes?: RegExp): string {
  const json = JSON.stringify(text);
  return alsoEscapes ? json.replace(alsoEscapes, unicodeEscape) : json;
}

const BLOCK = 4096;

/** How many bytes `a` and `b` share at their start (`direction` 1) or end (-1), up to `limit`. */
function sharedBytes(a: Buffer, b: Buffer, direction: 1 | -1, limit: number): number {
  const slice = (bytes: Buffer, from: number, size: number): Buffer =>
    direction > 0 ? bytes.subarray(from, from + size) : bytes.subarray(bytes.length - from - size, bytes.length - from);
  let shared = 0;
  for (let size = BLOCK * 64; size >= 1; size /= 8) {
    while (shared + size <= limit && slice(a, shared, size).equals(slice(b, shared, size))) shared += size;
  }
  return shared;
}

const isContinuation = (byte: number): boolean => (byte & 0xc0) === 0x80;

/**
 * A string token for `content`. It keeps the escapes of the old token, whose content was `oldContent`,
 * up to the first difference and from the last one on.
 */
export function respellString(
  { bytes, start, end }: Origin,
  oldContent: Buffer,
  content: Buffer,
  dialect: Dialect,
): Buffer {
  const reusable = bytes[start] === QUOTE ? Math.min(oldContent.length, content.length) : 0;
  let head = sharedBytes(oldContent, content, 1, reusable);
  while (head > 0 && (isContinuation(content[head]) || isContinuation(oldContent[head]))) head--;
  let tail = sharedBytes(oldContent, content, -1, reusable - head);
  while (tail > 0 && isContinuation(content[content.length - tail])) tail--;

  const unescaper = new Unescaper(bytes, start + 1, end - 1, dialect);
  const output = new Output();
  output.text('"');
  output.copy(bytes, start + 1, unescaper.run(head).offset);
  // Latin-1 carries each byte through as it is, valid UTF-8 or not.
  const middle = JSON.stringify(content.toString("latin1", head, content.length - tail));
  output.copy(Buffer.from(middle, "latin1"), 1, middle.length - 1);
  output.copy(bytes, unescaper.run(oldContent.length - tail).offset, end - 1);
  output.text('"');
  return output.finish();
}
