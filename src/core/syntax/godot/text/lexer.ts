import { SaveError } from "../../../problem";
import { BACKSLASH, byteTable, isDigit, MINUS, NEWLINE, POINT, QUOTE, spells } from "../../json/lexer";
import { Offsets } from "../../offsets";
import { positionIn } from "../../position";
import { TextScanner } from "../../text-scanner";

export const SEMICOLON = 0x3b;
export const EQUALS = 0x3d;
export const OPEN_PAREN = 0x28;
export const CLOSE_PAREN = 0x29;
export const HASH = 0x23;

const IN_NAME = byteTable((character) => /\w/.test(character));
const [LOWER_CASE, LETTER_E, LETTER_U] = [0x20, 0x65, 0x75];

/** `&"name"`, or `@"name"` as early builds of Godot 4 wrote it. */
export const isNameSign = (byte: number): boolean => byte === 0x26 || byte === 0x40;

/** Finds where the tokens of Godot's text end, as the engine's own parser does. Each method takes the offset at which one starts. */
export class TextLexer extends TextScanner {
  /** Strings with a `\u` escape, which Godot may misread. */
  readonly escapedStrings = new Offsets();

  skipSpace(from: number): number {
    const { bytes } = this;
    for (let offset = from; ; offset++) {
      const byte = bytes[offset];
      if (byte === SEMICOLON) offset = this.lineEnd(offset) - 1;
      else if (!(byte <= 0x20 && byte > 0)) return offset;
    }
  }

  /** The offset after the line break that follows `offset`, or the end of the text. */
  lineEnd(offset: number): number {
    return this.bytes.indexOf(NEWLINE, offset) + 1 || this.bytes.length;
  }

  wordEnd(start: number): number {
    let offset = start;
    while (offset < this.bytes.length && IN_NAME[this.bytes[offset]]) offset++;
    return offset;
  }

  /** Skips any space, then `byte`. */
  after(byte: number, from: number, container: number): number {
    const offset = this.skipSpace(from);
    if (this.bytes[offset] !== byte) throw this.missing(offset, String.fromCharCode(byte), container);
    return offset + 1;
  }

  stringEnd(start: number): number {
    const { bytes } = this;
    if (bytes[start] !== QUOTE) throw this.missing(start, "a string in double quotes", start);
    for (let offset = start + 1; offset < bytes.length;) {
      const byte = bytes[offset++];
      if (byte === QUOTE) return offset;
      if (byte === 0) break;
      if (byte !== BACKSLASH) continue;
      if ((bytes[offset] | LOWER_CASE) === LETTER_U) {
        this.escapedStrings.add(start);
        offset = this.unicodeEscapeEnd(offset - 1);
      } else if (bytes[offset] !== 0) offset++;
    }
    throw this.cutShort("a string", start);
  }

  private unicodeEscapeEnd(start: number): number {
    const [whole] =
      /^\\(?:u[dD][89abAB][\da-fA-F]{2}\\u[dD][c-fC-F][\da-fA-F]{2}|u(?![dD][89a-fA-F])[\da-fA-F]{4}|U(?!00[dD][89a-fA-F])[\da-fA-F]{6})/.exec(
        this.bytes.toString("latin1", start, start + 12),
      ) ?? [];
    if (whole) return start + whole.length;
    throw new SaveError(
      "this escape lacks hexadecimal digits or is half of a surrogate pair",
      "Write the character itself, or double the backslash",
      positionIn(this.bytes, start),
    );
  }

  /** `start` if no number is there. */
  numberEnd(start: number): number {
    const { bytes } = this;
    let offset = bytes[start] === MINUS ? start + 1 : start;
    if (!isDigit(bytes[offset])) return this.nonFiniteEnd(start, offset);
    while (isDigit(bytes[offset])) offset++;
    if (bytes[offset] === POINT) for (offset++; isDigit(bytes[offset]);) offset++;
    if ((bytes[offset] | LOWER_CASE) !== LETTER_E) return offset;
    offset += bytes[offset + 1] === MINUS || bytes[offset + 1] === 0x2b ? 2 : 1;
    while (isDigit(bytes[offset])) offset++;
    return offset;
  }

  private nonFiniteEnd(start: number, word: number): number {
    const { bytes } = this;
    if (bytes[word] !== 0x69 && bytes[word] !== 0x6e) return start;
    const end = this.wordEnd(word);
    const isNamed = (name: string): boolean => end - start === name.length && spells(bytes, start, name);
    return isNamed("inf") || isNamed("-inf") || isNamed("inf_neg") || isNamed("nan") ? end : start;
  }

  /** The error for text that has something else, or nothing, where `wanted` should come inside the value at `container`. */
  missing(offset: number, wanted: string, container: number): SaveError {
    const isAtEnd = offset >= this.bytes.length - this.zerosAtEnd();
    return isAtEnd ? this.cutShort("a value", container) : this.unexpected(offset, wanted);
  }
}
