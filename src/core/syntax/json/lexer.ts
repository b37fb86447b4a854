import { TextScanner } from "../text-scanner";
import type { Quirk } from "./dialect";
import { skipHead } from "./long-string";
import { beforeMark, markBelow, markEqual, type Phrase, viewOf, WORD } from "./words";

export const QUOTE = 0x22;
const APOSTROPHE = 0x27;
export const COMMA = 0x2c;
export const MINUS = 0x2d;
export const POINT = 0x2e;
export const ZERO = 0x30;
export const COLON = 0x3a;
export const OPEN_BRACKET = 0x5b;
export const BACKSLASH = 0x5c;
export const CLOSE_BRACKET = 0x5d;
export const OPEN_BRACE = 0x7b;
export const CLOSE_BRACE = 0x7d;
export const SLASH = 0x2f;
export const NEWLINE = 0x0a;
const LONG_STRING = 16_384;
const SHORT_STRING = 32;
const NEAR_THE_TOP = 4096;

export function byteTable(test: (character: string) => boolean): Uint8Array {
  return Uint8Array.from({ length: 256 }, (_, byte) => Number(test(String.fromCharCode(byte))));
}

const IN_WORD = byteTable((character) => /[\w$.+\-\x80-\xff]/.test(character));
const SHORT_ESCAPE = byteTable((character) => '"\\bfnrt'.includes(character));
const IN_PLAIN_STRING = byteTable((character) => character >= " " && !'"\\'.includes(character));
const IS_SPACE = byteTable((character) => " \t\n\r".includes(character));

export const isDigit = (byte: number): boolean => byte >= ZERO && byte <= 0x39;
export const isOpener = (byte: number): boolean => byte === OPEN_BRACE || byte === OPEN_BRACKET;
export const isQuote = (byte: number): boolean => byte === QUOTE || byte === APOSTROPHE;

/** The first of these that a word matches says which quirk it is. */
const ODD_WORDS: [RegExp, Quirk | undefined][] = [
  [/^-?(0|[1-9]\d*)(\.\d+)?[eE][+-]?\d+$/, undefined],
  [/^-?0\d+(\.\d*)?([eE][+-]?\d+)?$/, "leadingZero"],
  [/^-?\d+\.([eE][+-]?\d+)?$/, "endsInPoint"],
  [/^\.\d+([eE][+-]?\d+)?$/, "startsWithPoint"],
  [/^-\.\d+([eE][+-]?\d+)?$/, "minusPoint"],
  [/^0[xX][\da-fA-F]+$/, "hex"],
  [/^(NaN|-?Infinity|nan|-?inf)$/, "nonFinite"],
];

/** Finds where tokens end. Each method takes the offset at which one starts. */
export class Lexer extends TextScanner {
  /** The first offset of each quirk met so far. */
  readonly quirks = new Map<Quirk, number>();
  hasSpace = false;
  /** There is a `\u` or `\/`, which writers use or avoid as they see fit. */
  hasOptionalEscape = false;
  private readonly view = viewOf(this.bytes);
  /** Where the long ones end, so that stepping over one again costs nothing. */
  private longStrings?: Map<number, number>;

  note(quirk: Quirk, offset: number): void {
    if (!this.quirks.has(quirk)) this.quirks.set(quirk, offset);
  }

  skipSpace(offset: number): number {
    const byte = this.bytes[offset];
    return byte > 0x20 && byte !== SLASH ? offset : this.skipSpaceAndComments(offset);
  }

  /** Safe at the end of the text, where one read by `skipSpace` would make all its later ones slower. */
  protected skipSpaceAndComments(from: number): number {
    const { bytes } = this;
    let offset = from;
    while (offset < bytes.length) {
      const byte = bytes[offset];
      if (IS_SPACE[byte]) offset++;
      else if (byte > 0 && byte < 0x20) this.note("controlSpace", offset++);
      else if (byte === SLASH && (bytes[offset + 1] === SLASH || bytes[offset + 1] === 0x2a)) {
        this.note("comment", offset);
        const isLine = bytes[offset + 1] === SLASH;
        const end = isLine ? bytes.indexOf(NEWLINE, offset) : bytes.indexOf("*/", offset + 2);
        if (end < 0 && !isLine) throw this.cutShort("a comment", offset);
        offset = end < 0 ? bytes.length : end + (isLine ? 1 : 2);
      } else break;
    }
    if (offset > from) this.hasSpace = true;
    return offset;
  }

  stringEnd(start: number): number {
    return this.shortStringEnd(start) || this.anyStringEnd(start);
  }

  /** 0 unless the string is short and has no escape, as most are. */
  private shortStringEnd(start: number): number {
    const { bytes } = this;
    const limit = Math.min(bytes.length - 1, start + SHORT_STRING);
    let offset = start + 1;
    while (offset < limit && IN_PLAIN_STRING[bytes[offset]] === 1) offset++;
    return bytes[offset] === QUOTE && bytes[start] === QUOTE ? offset + 1 : 0;
  }

  private anyStringEnd(start: number): number {
    const { bytes, view } = this;
    const { length } = bytes;
    const quote = bytes[start];
    if (quote !== QUOTE) this.note("singleQuotes", start);
    const mayHoldDocument = start < NEAR_THE_TOP && quote === QUOTE && isOpener(bytes[start + 1]);
    for (let offset = mayHoldDocument ? skipHead(bytes, start + 1) : start + 1; offset < length;) {
      if (offset + WORD <= length) {
        const word = view.getInt32(offset, true);
        const marks = markEqual(word, quote) | markEqual(word, BACKSLASH) | markBelow(word, 0x20);
        if (marks === 0) {
          offset += WORD;
          continue;
        }
        offset += beforeMark(marks);
      }
      const byte = bytes[offset++];
      if (byte === quote) {
        if (offset - start > LONG_STRING) this.noteLongString(start, offset);
        return offset;
      }
      if (byte === BACKSLASH) offset = SHORT_ESCAPE[bytes[offset]] ? offset + 1 : this.escapeEnd(offset - 1, quote);
      else if (byte < 0x20) this.note(byte ? "rawControl" : "rawZero", offset - 1);
    }
    throw this.cutShort("a string", start);
  }

  private noteLongString(start: number, end: number): void {
    this.longStrings ??= new Map();
    this.longStrings.set(start, end);
  }

  private escapeEnd(start: number, quote: number): number {
    const letter = this.bytes[start + 1];
    this.hasOptionalEscape = true;
    if (letter === 0x75) {
      const unit = hexUnit(this.bytes, start);
      if (unit < 0) this.note("unknownEscape", start);
      if ((unit & 0xfc00) === 0xd800 && (hexUnit(this.bytes, start + 6) & 0xfc00) === 0xdc00) return start + 12;
      if ((unit & 0xf800) === 0xd800) this.note("loneSurrogate", start);
    } else if (letter !== SLASH && letter !== quote) {
      this.note(letter === APOSTROPHE ? "escapedApostrophe" : "unknownEscape", start);
    }
    return start + 2;
  }

  /** The text must not end before the phrase would. */
  has(offset: number, phrase: Phrase): boolean {
    for (let index = 0; index < phrase.length; index += 2)
      if (this.view.getInt32(offset + phrase[index], true) !== phrase[index + 1]) return false;
    return true;
  }

  wordEnd(start: number): number {
    let offset = start;
    while (offset < this.bytes.length && IN_WORD[this.bytes[offset]]) offset++;
    return offset;
  }

  /** The end of a number, `true`, `false` or `null`. */
  literalEnd(start: number): number {
    const { bytes } = this;
    let offset = bytes[start] === MINUS ? start + 1 : start;
    if (isDigit(bytes[offset])) {
      if (bytes[offset++] !== ZERO) while (isDigit(bytes[offset])) offset++;
      if (bytes[offset] === POINT && isDigit(bytes[offset + 1])) {
        offset += 2;
        while (isDigit(bytes[offset])) offset++;
      }
      if (!IN_WORD[bytes[offset]]) return offset;
    } else {
      const word = bytes[start] === 0x74 ? "true" : bytes[start] === 0x66 ? "false" : "null";
      if (spells(bytes, start, word) && !IN_WORD[bytes[start + word.length]]) return start + word.length;
    }
    return this.oddLiteralEnd(start);
  }

  private oddLiteralEnd(start: number): number {
    const end = this.wordEnd(start);
    const word = this.bytes.toString("latin1", start, Math.min(end, start + 1000));
    const match = end - start <= 1000 && ODD_WORDS.find(([pattern]) => pattern.test(word));
    if (!match) throw end === this.bytes.length ? this.cutShort("a value", start) : this.unexpected(start, "a value");
    if (match[1]) this.note(match[1], start);
    return end;
  }

  /** The end of any token but a bracket, in text that has been scanned. */
  tokenEnd(start: number): number {
    if (!isQuote(this.bytes[start])) return this.wordEnd(start);
    return this.shortStringEnd(start) || (this.longStrings?.get(start) ?? this.closingQuote(start) + 1);
  }

  private closingQuote(start: number): number {
    const { bytes } = this;
    for (let quote = start; ;) {
      quote = bytes.indexOf(bytes[start], quote + 1);
      let before = quote - 1;
      while (bytes[before] === BACKSLASH) before--;
      if ((quote - before) % 2 === 1) return quote;
    }
  }
}

/** Whether the bytes at `offset` are the ASCII `text`. */
export function spells(bytes: Buffer, offset: number, text: string): boolean {
  for (let index = 0; index < text.length; index++) if (bytes[offset + index] !== text.charCodeAt(index)) return false;
  return true;
}

const HEX_DIGIT = Int8Array.from({ length: 256 }, (_, byte) =>
  "0123456789abcdef".indexOf(String.fromCharCode(byte).toLowerCase()),
);

/** The UTF-16 unit of the `\uXXXX` at `offset`, or -1 if there is none. */
export function hexUnit(bytes: Buffer, offset: number): number {
  if (bytes[offset] !== BACKSLASH || bytes[offset + 1] !== 0x75 || offset + 6 > bytes.length) return -1;
  let unit = 0;
  for (let at = offset + 2; at < offset + 6; at++) {
    if (HEX_DIGIT[bytes[at]] < 0) return -1;
    unit = unit * 16 + HEX_DIGIT[bytes[at]];
  }
  return unit;
}
