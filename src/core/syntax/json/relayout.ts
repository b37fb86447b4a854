import type { Dialect } from "./dialect";
import { COLON, COMMA, isOpener, isQuote, Lexer, MINUS, QUOTE, ZERO } from "./lexer";
import { readLiteral } from "./plain";
import { hasEscape, spellString, stringText } from "./strings";

/** How a serialiser spaces and escapes its text. */
export interface Spacing {
  /** Empty for compact text. */
  newline: string;
  indent: string;
  /** A space after each colon and comma, on one line. */
  spaced?: boolean;
  alsoEscapes?: RegExp;
  /** Strings keep the escapes that they have. */
  keepsEscapes?: boolean;
}

const isCloser = (byte: number): boolean => isOpener(byte - 2);

/** Valid JSON text with the same tokens in the same order, spaced and escaped as a serialiser would write them. */
export function relayout(bytes: Buffer, dialect: Dialect, spacing: Spacing): Buffer {
  const { newline, indent, spaced, alsoEscapes, keepsEscapes } = spacing;
  const lexer = new Lexer(bytes);
  let output = Buffer.allocUnsafe(bytes.length + 1024);
  let length = 0;
  const reserve = (size: number): void => {
    if (length + size > output.length) output = Buffer.concat([output.subarray(0, length)], 2 * (length + size));
  };
  const putText = (text: string): void => {
    reserve(3 * text.length);
    length += output.write(text, length);
  };
  const put = (start: number, end: number): void => {
    reserve(end - start);
    for (let offset = start; offset < end; offset++) output[length++] = bytes[offset];
  };
  let depth = 0;
  const breakLine = (): void => {
    if (newline) putText(newline + indent.repeat(depth));
  };

  let offset = lexer.skipSpace(0);
  do {
    const byte = bytes[offset];
    const isPunctuation = byte === COMMA || byte === COLON || isOpener(byte) || isCloser(byte);
    const end = isPunctuation ? offset + 1 : lexer.tokenEnd(offset);
    let next = lexer.skipSpace(end);
    if (isOpener(byte) && isCloser(bytes[next])) {
      put(offset, end);
      put(next, next + 1);
      next = lexer.skipSpace(next + 1);
    } else if (isCloser(byte)) {
      depth--;
      breakLine();
      put(offset, end);
    } else if (isPunctuation) {
      if (byte !== COMMA || !isCloser(bytes[next])) put(offset, end);
      if (isOpener(byte)) depth++;
      if (byte === COLON ? newline || spaced : byte === COMMA && spaced && !isCloser(bytes[next])) putText(" ");
      else if (byte !== COLON && !isCloser(bytes[next])) breakLine();
    } else if (isQuote(byte) || bytes[next] === COLON) {
      const stays = keepsEscapes || (isPlainAscii(bytes, offset, end) && !hasEscape(bytes, offset, end));
      if (byte === QUOTE && stays) put(offset, end);
      else putText(spellString(stringText(bytes, offset, end, dialect), alsoEscapes));
    } else if (bytes[bytes[offset] === MINUS ? offset + 1 : offset] === ZERO && end - offset > 1) {
      const literal = readLiteral(bytes.toString("latin1", offset, end), dialect);
      if (literal.kind === "int") putText(literal.text);
      else put(offset, end);
    } else put(offset, end);
    offset = next;
  } while (depth > 0);
  return output.subarray(0, length);
}

function isPlainAscii(bytes: Buffer, start: number, end: number): boolean {
  for (let offset = start; offset < end; offset++) if (bytes[offset] < 0x20 || bytes[offset] > 0x7e) return false;
  return true;
}
