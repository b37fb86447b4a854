import { bytesValue } from "../../../value/bytes";
import { newList, storedEntries } from "../../../value/entries";
import { nonFiniteNamed } from "../../../value/number";
import {
  ARRAY,
  aType,
  BYTES,
  COLOR,
  INT64,
  NODE_PATH,
  RESOURCE,
  STRING,
  STRING_NAME,
  type Type,
} from "../../../value/type";
import {
  boolValue,
  containerValue,
  flawed,
  float32Value,
  floatValue,
  intValue,
  nullValue,
  type Origin,
  opaqueValue,
  type TextValue,
  textValue,
  type Value,
} from "../../../value/value";
import { isDigit, QUOTE, ZERO } from "../../json/lexer";
import { readFloat } from "../../json/plain";
import { TokenChildren, type TokenList } from "../../token-children";
import { godotDialect } from "../json";
import { readGodotNumber } from "../numbers";
import { storedPosition, withMisfit } from "../variants";
import { HASH, isNameSign } from "./lexer";
import type { TextNotation } from "./notation";
import type { Head, VariantScanner } from "./scan";
import { readString } from "./strings";

class SpanList implements TokenList {
  readonly length: number;

  constructor(
    readonly bytes: Buffer,
    private readonly spans: number[],
  ) {
    this.length = spans.length / 2;
  }

  at(index: number): { start: number; end: number } {
    return { start: this.spans[2 * index], end: this.spans[2 * index + 1] };
  }
}

const nonFiniteOf = (word: string): number | undefined => nonFiniteNamed(word === "inf_neg" ? "-inf" : word);
const isWholeWord = (word: string): boolean => /^-?\d+$/.test(word);

/** A whole number as Godot reads it: exactly, but no further than 64 bits go. */
function readWhole(word: string): bigint {
  const { min, max } = INT64.range as NonNullable<Type["range"]>;
  const exact = word.length > 400 ? (word.startsWith("-") ? min : max) : BigInt(word);
  return exact < min ? min : exact > max ? max : exact;
}

function readInt(word: string, type: Type, origin: Origin): Value {
  if (/^(0|[1-9]\d{0,8})$/.test(word) && (type !== BYTES.item || word.length < 3)) return intValue(word, origin);
  const wide = isWholeWord(word) ? undefined : readGodotNumber(word);
  const whole = wide === undefined ? readWhole(word) : Number.isFinite(wide) ? BigInt(Math.trunc(wide)) : 0n;
  const { min, max, label } = type.range as NonNullable<Type["range"]>;
  const loaded = min < 0n ? BigInt.asIntN(max.toString(2).length + 1, whole) : BigInt.asUintN(8, whole);
  const value = intValue(String(loaded), origin);
  const isExact =
    wide === undefined
      ? word.length <= 400 && loaded === BigInt(word)
      : Number(loaded) === wide && nonFiniteOf(word) === undefined;
  return isExact
    ? value
    : flawed(
        value,
        "error",
        `The file has a number here that is not ${label}, so Godot loads another. Type the intended one over it.`,
      );
}

/** Builds the values of checked text. */
export class TextReader {
  private readonly bytes: Buffer;

  constructor(
    readonly scanner: VariantScanner,
    readonly notation: TextNotation,
  ) {
    this.bytes = scanner.bytes;
  }

  read(start: number, end: number): Value {
    const { bytes } = this;
    const origin = { notation: this.notation, bytes, start, end };
    if (bytes[start] === QUOTE) return this.text(start, end, STRING, origin);
    if (isNameSign(bytes[start])) return this.text(start + 1, end, STRING_NAME, origin);
    if (bytes[start] === HASH) return { ...readColor(bytes.toString("latin1", start + 1, end)), origin };
    if (this.scanner.numberEnd(start) > start) {
      const word = bytes.toString("latin1", start, end);
      return isWholeWord(word) ? readInt(word, INT64, origin) : readDouble(word, origin);
    }
    const head = this.scanner.readHead(start);
    const { type } = head;
    if (type.kind === "null") return nullValue(origin);
    if (type.kind === "bool") return boolValue(end - start === "true".length, origin);
    if (type === BYTES) return this.byteArray(head, origin);
    const tokens = new SpanList(bytes, this.scanner.tokensFrom(head.first));
    if (type === NODE_PATH) return this.text(tokens.at(0).start, tokens.at(0).end, type, origin);
    if (type.kind === "opaque") return this.handle(type, tokens, origin);
    if (type.fields) return this.tuple(type, tokens, 0, origin);
    return type.packed ? this.packed(type, tokens, origin) : this.entries(type, tokens, origin);
  }

  text(start: number, end: number, type: Type, origin?: Origin): TextValue {
    const { text, isMisread } = readString(this.bytes, start, end, this.notation.flavour.isStreamed);
    const value = textValue(text, type, origin);
    return isMisread
      ? flawed(
          value,
          "error",
          "Godot destroys the character that a \\u escape stands for in this text. Type the text again.",
        )
      : value;
  }

  private token(tokens: SpanList, index: number): Value {
    const { start, end } = tokens.at(index);
    return this.read(start, end);
  }

  private entries(type: Type, tokens: SpanList, origin: Origin): Value {
    const token = (list: SpanList, index: number): Value => this.token(list, index);
    const isDict = type.kind === "dict";
    const children = new TokenChildren(tokens, {
      notation: this.notation,
      outer: origin,
      stride: isDict ? 2 : 1,
      key: isDict ? token : undefined,
      value: token,
    });
    const container = containerValue(type, storedEntries(children), origin);
    return this.scanner.misfits.has(origin.start) ? withMisfit(container) : container;
  }

  private packed(type: Type, tokens: SpanList, origin: Origin): Value {
    const item = type.item as Type;
    const stride = item.fields?.length ?? 1;
    const children = new TokenChildren(tokens, {
      notation: this.notation,
      outer: origin,
      stride,
      window: { first: 0, length: Math.floor(tokens.length / stride) },
      value: (_, index) => this.bare(item, tokens, index),
    });
    const array = containerValue(type, storedEntries(children), origin);
    return tokens.length % stride
      ? flawed(
          array,
          "error",
          `Godot drops the last numbers, which are too few for ${aType(item)}. Complete them in a text editor.`,
        )
      : array;
  }

  private tuple(type: Type, tokens: SpanList, first: number, origin: Origin): Value {
    const { length } = type.fields as string[];
    const component = (index: number): Value => this.bare(type.item as Type, tokens, index);
    if (storedPosition(type, 1) !== 1) {
      // The order in the text is another, so the text between the components cannot be spliced.
      const components = Array.from({ length }, (_, index) => component(first + storedPosition(type, index)));
      return { ...newList(type, components), origin };
    }
    const children = new TokenChildren(tokens, {
      notation: origin.notation,
      outer: origin,
      stride: 1,
      window: { first, length },
      value: (_, index) => component(index),
    });
    return containerValue(type, storedEntries(children), origin);
  }

  private bare(type: Type, tokens: SpanList, index: number): Value {
    const { bytes } = this;
    const [{ start }, { end }] = [tokens.at(index), tokens.at(index + (type.fields?.length ?? 1) - 1)];
    const origin = { notation: this.notation.bare(type), bytes, start, end };
    if (type.fields) return this.tuple(type, tokens, index, origin);
    if (type.kind === "text") return this.text(start, end, type, origin);
    const word = bytes.toString("latin1", start, end);
    if (type.kind === "int") return readInt(word, type, origin);
    const value = isWholeWord(word) ? floatValue(Number(readWhole(word)), undefined, origin) : readDouble(word, origin);
    return type.float32 && value.kind === "float" ? float32Value(value.value, origin) : value;
  }

  private byteArray({ first }: Head, origin: Origin): Value {
    const { bytes, scanner } = this;
    const start = scanner.skipSpace(first);
    const content =
      bytes[start] === QUOTE
        ? Buffer.from(bytes.toString("latin1", start + 1, scanner.stringEnd(start) - 1), "base64")
        : plainBytes(bytes, start, origin.end - 1);
    if (content) return { ...bytesValue(content), origin };
    return flawed(
      this.packed(BYTES, new SpanList(bytes, scanner.tokensFrom(first)), origin),
      "info",
      "Some items are not written as plain bytes.",
    );
  }

  private handle(type: Type, tokens: SpanList, origin: Origin): Value {
    const parts = Array.from({ length: tokens.length }, (_, index) => this.token(tokens, index));
    const handle = opaqueValue(type, parts.length > 1 ? newList(ARRAY, parts) : (parts[0] ?? nullValue()), origin);
    return type === RESOURCE
      ? flawed(handle, "info", "Godot loads this file along with the save, and fails if it is missing.")
      : handle;
  }
}

function readDouble(word: string, origin: Origin): Value {
  const nonFinite = nonFiniteOf(word);
  return nonFinite === undefined ? readFloat(word, godotDialect, origin) : floatValue(nonFinite, undefined, origin);
}

/** `#rgb`, `#rgba`, `#rrggbb` or `#rrggbbaa`, without the sign. */
function readColor(digits: string): Value {
  const long = digits.length > 4 ? digits : digits.replace(/./g, "$&$&");
  const channels = Buffer.from(long.padEnd(8, "f"), "hex");
  return newList(
    COLOR,
    [...channels].map((channel) => float32Value(channel / 255)),
  );
}

/** The content of checked numbers that are all plain bytes; undefined if there is anything else among them. */
function plainBytes(bytes: Buffer, start: number, end: number): Buffer | undefined {
  const content = Buffer.allocUnsafe((end - start + 1) >> 1);
  let length = 0;
  for (let offset = start; offset < end; offset++) {
    if (bytes[offset] <= 0x20 || bytes[offset] === 0x2c) continue;
    let byte = isDigit(bytes[offset]) ? 0 : Infinity;
    for (; isDigit(bytes[offset]); offset++) byte = byte * 10 + bytes[offset] - ZERO;
    if (byte > 255) return undefined;
    content[length++] = byte;
    offset--;
  }
  return content.subarray(0, length);
}
