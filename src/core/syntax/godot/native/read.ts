import { shorten } from "../../../problem";
import type { StoredBytes } from "../../../value/bytes";
import { storedEntries } from "../../../value/entries";
import { nonFiniteNamed } from "../../../value/number";
import { ARRAY, BYTES, INT64, INVALID, isInRange, STRING, type Type } from "../../../value/type";
import {
  containerValue,
  flawed,
  float32Value,
  floatValue,
  intValue,
  nullValue,
  type Origin,
  opaqueValue,
  textValue,
  type Value,
} from "../../../value/value";
import { COMMA, isDigit, isOpener, isQuote, OPEN_BRACE, OPEN_BRACKET, ZERO } from "../../json/lexer";
import { readFloat, readLiteral } from "../../json/plain";
import type { JsonText, Span } from "../../json/scan";
import { stringText } from "../../json/strings";
import { Tokens } from "../../json/tokens";
import { type Grouping, TokenChildren } from "../../token-children";
import { godotDialect } from "../json";
import { readGodotNumber } from "../numbers";
import { bareNotation, native, TEXT_PREFIXES } from "./notation";
import { readShape, tokensPerEntry } from "./shape";

const FLOAT_TEXT = /^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$/;

function invalid(origin: Origin, reason: string, loadsAs = "null"): Value {
  const stored = textValue(origin.bytes.toString("utf8", origin.start, origin.end));
  const message = `Godot loads ${loadsAs} here instead, because ${reason}. Type the intended value over it.`;
  return flawed(opaqueValue(INVALID, stored, origin), "error", message);
}

function fitsInt(text: string, type: Type): boolean {
  return /^-?\d{1,19}$/.test(text) && isInRange(text, type);
}

export function readNative(text: JsonText, span: Span): Value {
  const { bytes } = text;
  const { start, end } = span;
  const origin = { notation: native, bytes, start, end };
  if (isQuote(bytes[start])) return readPrefixed(stringText(bytes, start, end, godotDialect), origin);
  if (bytes[start] === OPEN_BRACKET) return readContainer(text, ARRAY, span, origin);
  if (bytes[start] === OPEN_BRACE) {
    const shape = readShape(text, span);
    if (typeof shape === "string") return invalid(origin, shape);
    return shape.args
      ? readContainer(text, shape.type, shape.args, origin)
      : opaqueValue(shape.type, nullValue(), origin);
  }
  const literal = readLiteral(bytes.toString("latin1", start, end), godotDialect, origin);
  return literal.kind === "null" || literal.kind === "bool"
    ? literal
    : invalid(origin, 'a number needs quotes and an "i:" or "f:" prefix');
}

function readText(text: string, type: Type, origin: Origin): Value {
  const value = textValue(text, type, origin);
  if (!text.includes("\ufffd") || !hasZeroEscape(origin.bytes, origin)) return value;
  return flawed(value, "error", "Godot loads U+FFFD in place of the \\u0000 in this text. Remove that character.");
}

function hasZeroEscape(bytes: Buffer, { start, end }: { start: number; end: number }): boolean {
  return /(^|[^\\])(\\\\)*\\u0000/.test(bytes.toString("latin1", start, end));
}

function readPrefixed(text: string, origin: Origin): Value {
  for (const [type, prefix] of TEXT_PREFIXES)
    if (text.startsWith(prefix)) return readText(text.slice(prefix.length), type, origin);
  const digits = text.slice(2);
  if (text.startsWith("i:")) {
    if (/^(0|-?[1-9]\d{0,17})$/.test(digits)) return intValue(digits, origin);
    if (fitsInt(digits, INT64)) return intValue(String(BigInt(digits)), origin);
    return invalid(origin, `${shorten(digits, 30)} is not a 64-bit int in plain digits`, "another number");
  }
  if (!text.startsWith("f:")) return invalid(origin, 'a string needs a prefix such as "s:"');
  const nonFinite = nonFiniteNamed(digits);
  if (nonFinite !== undefined) return floatValue(nonFinite, digits, origin);
  return FLOAT_TEXT.test(digits)
    ? readFloat(digits, godotDialect, origin)
    : invalid(origin, `${shorten(digits, 30)} is not a number`, "another number");
}

function readContainer(text: JsonText, type: Type, args: Span, origin: Origin): Value {
  const isBare = type.packed || type.fields;
  const keyOf = (span: Span): Value => (type.base === "Object" ? readBare(text, span, STRING) : readNative(text, span));
  const grouping: Grouping<Tokens> = {
    notation: native,
    outer: origin,
    stride: tokensPerEntry(type),
    key: type.kind === "dict" ? (tokens, index) => keyOf(tokens.at(index)) : undefined,
    value: (tokens, index) =>
      isBare ? readBareItem(tokens, index, type.item as Type) : readNative(text, tokens.at(index)),
  };
  const tokens = new Tokens(text, args);
  if (type !== BYTES) return containerValue(type, storedEntries(new TokenChildren(tokens, grouping)), origin);
  const bytes = plainBytes(text, args);
  if (bytes) return containerValue(type, storedEntries(new ByteChildren(tokens, grouping, bytes)), origin);
  const odd = containerValue(type, storedEntries(new TokenChildren(tokens, grouping)), origin);
  return flawed(odd, "info", "Some items are not written as plain bytes.");
}

function readBareItem(tokens: Tokens, first: number, type: Type): Value {
  const { text } = tokens;
  if (!type.fields) return readBare(text, tokens.at(first), type);
  const { length } = type.fields;
  const notation = bareNotation(type);
  const origin = { notation, bytes: text.bytes, start: tokens.at(first).start, end: tokens.at(first + length - 1).end };
  const components = new TokenChildren(tokens, {
    notation,
    outer: origin,
    stride: 1,
    window: { first, length },
    value: (_, index) => readBare(text, tokens.at(index), type.item as Type),
  });
  return containerValue(type, storedEntries(components), origin);
}

function readBare({ bytes }: JsonText, { start, end }: Span, type: Type): Value {
  const origin = { notation: bareNotation(type), bytes, start, end };
  const isString = isQuote(bytes[start]);
  const word = isString
    ? stringText(bytes, start, end, godotDialect)
    : bytes.toString("latin1", start, Math.min(end, start + 400));
  const misread = (): Value => invalid(origin, `it is not ${type.range?.label ?? `a ${type.name}`}`, "another value");
  if (type.kind === "text") return isString ? readText(word, type, origin) : misread();
  if (type.kind === "float" && word === "null" && !isString) {
    return flawed(floatValue(0, "0.0", origin), "warning", "Godot wrote null for a NaN here, and loads it as 0.0.");
  }
  if (isOpener(bytes[start]) || !FLOAT_TEXT.test(word)) return misread();
  if (type.kind === "float")
    return type.float32 ? float32Value(readGodotNumber(word), origin) : readFloat(word, godotDialect, origin);
  if (isString) return fitsInt(word, type) ? intValue(String(BigInt(word)), origin) : misread();

  const wide = readGodotNumber(word);
  if (!Number.isInteger(wide)) return misread();
  if (type === INT64 && fitsInt(word, type) && BigInt(wide) !== BigInt(word)) {
    const loaded = intValue(String(BigInt.asIntN(64, BigInt(wide))), origin);
    return flawed(
      loaded,
      "warning",
      `The file says ${word}, but Godot reads it through a float and loads ${loaded.text}.`,
    );
  }
  return fitsInt(String(BigInt(wide)), type) ? intValue(String(BigInt(wide)), origin) : misread();
}

/** The content of a list of plain numbers up to 255; undefined if it holds anything else. */
function plainBytes(text: JsonText, list: Span): Buffer | undefined {
  const { bytes } = text;
  const content = Buffer.allocUnsafe(text.countOf(list.record));
  let offset = list.start;
  for (let length = 0; length < content.length; length++) {
    offset = text.skipSpace(offset + 1);
    let byte = 0;
    while (isDigit(bytes[offset])) byte = byte * 10 + bytes[offset++] - ZERO;
    offset = text.skipSpace(offset);
    if (byte > 255 || (bytes[offset] !== COMMA && offset !== list.end - 1)) return undefined;
    content[length] = byte;
  }
  return content;
}

class ByteChildren extends TokenChildren<Tokens> implements StoredBytes {
  constructor(
    tokens: Tokens,
    grouping: Grouping<Tokens>,
    private readonly content: Buffer,
  ) {
    super(tokens, grouping);
  }

  asBytes(): Buffer {
    return this.content;
  }
}
