import {
  ARRAY,
  accepts,
  BOOL,
  BYTE,
  classIn,
  FLOAT,
  INT,
  NODE_PATH,
  NULL,
  STRING,
  STRING_NAME,
  type Type,
} from "../../../value/type";
import {
  CLOSE_BRACKET,
  COLON,
  COMMA,
  isDigit,
  isOpener,
  MINUS,
  OPEN_BRACKET,
  POINT,
  QUOTE,
  spells,
  ZERO,
} from "../../json/lexer";
import { Cursor, type JsonText, type Span } from "../../json/scan";
import { RepeatFinder } from "../../repeats";
import { readShape, USUAL_ARGS_AT, usualType } from "./shape";

const MAX_INT = Buffer.from("9223372036854775807");
const ZERO_ESCAPE = "\\u0000";
const [LETTER_F, LETTER_I, LETTER_S] = Buffer.from("fis");

/** Passes over everything that is spelled the way the engine spells it, and lists the rest for a closer look. */
export function nativeSuspects(text: JsonText, root: Span): number[] {
  const walk = new Walk(text);
  walk.value(root.start, root.record, undefined);
  const { found, bytes } = walk;
  if (text.hasOptionalEscape)
    for (let at = bytes.indexOf(ZERO_ESCAPE); at >= 0; at = bytes.indexOf(ZERO_ESCAPE, at + 1)) found.push(at);
  return found;
}

/** Works on offsets and records alone, since an object for each value would take most of the time. */
class Walk {
  readonly found: number[] = [];
  readonly bytes: Buffer;
  private readonly repeats = new RepeatFinder();

  constructor(private readonly text: JsonText) {
    this.bytes = text.bytes;
  }

  /** Returns where the value ends. `record` counts only if it is a container. */
  value(start: number, record: number, slot: Type | undefined): number {
    const isContainer = isOpener(this.bytes[start]);
    const end = isContainer ? this.text.endOf(record) : this.text.tokenEnd(start);
    const type = isContainer ? this.container(start, end, record) : this.scalarType(start, end);
    if (type === undefined || (slot !== undefined && !accepts(slot, type))) this.found.push(start);
    return end;
  }

  /** Undefined if its type needs a closer look. */
  private container(start: number, end: number, record: number): Type | undefined {
    const { text } = this;
    if (this.bytes[start] === OPEN_BRACKET) return this.children(start, record, ARRAY);
    const usual = usualType(text, start, record);
    if (usual) return this.children(start + USUAL_ARGS_AT, text.firstInside(record), usual);
    const shape = readShape(text, { start, end, record });
    if (typeof shape === "string") return undefined;
    const { type, args } = shape;
    if (args) this.children(args.start, args.record, type);
    return classIn(type) ? undefined : type;
  }

  private children(start: number, record: number, type: Type): Type {
    const { text, bytes, repeats } = this;
    if (type.packed || type.fields) {
      if (this.areBare(start, text.countOf(record), (type.item?.item ?? type.item) as Type)) return type;
      const cursor = new Cursor(text, { start, end: text.endOf(record), record });
      while (cursor.next()) this.found.push(cursor.start);
      return type;
    }
    const isDict = type.kind === "dict";
    const keys = repeats.open();
    let inner = text.firstInside(record);
    let offset = start;
    for (let index = 0, count = text.countOf(record); index < count; index++) {
      const child = text.skipSpace(offset + 1);
      const isKey = isDict && (index & 1) === 0;
      const isContainer = isOpener(bytes[child]);
      // An object's property names have no prefix, and the object is a suspect anyway.
      const end =
        isKey && type.className && !isContainer
          ? text.tokenEnd(child)
          : this.value(child, inner, isKey ? type.key : type.item);
      // From the colon on, so that a String and a StringName with the same text collide.
      if (isKey)
        repeats.add(
          bytes,
          bytes[child + 1] !== LETTER_S ? child : bytes[child + 2] === COLON ? child + 2 : child + 3,
          end,
        );
      if (isContainer) inner = text.recordAfter(inner);
      offset = text.skipSpace(end);
    }
    if (isDict && repeats.close(keys)) this.found.push(start);
    return type;
  }

  /** Whether the `count` items of the list at `start` are all plain components of this type. */
  private areBare(start: number, count: number, item: Type): boolean {
    const { text, bytes } = this;
    const maxDigits = item.range && item.range.max > 2 ** 53 ? 15 : 9;
    const [isInt, isByte, isText] = [item.kind === "int", item === BYTE, item.kind === "text"];
    let offset = start;
    for (let index = 0; index < count; index++) {
      const first = isDigit(bytes[offset + 1]) ? offset + 1 : text.skipSpace(offset + 1);
      const digits = bytes[first] === MINUS && !isByte ? first + 1 : first;
      if (isInt) {
        let number = 0;
        for (offset = digits; isDigit(bytes[offset]); offset++) number = (number * 10 + bytes[offset] - ZERO) | 0;
        if (offset === digits || offset - digits > maxDigits || (isByte && number > 255)) return false;
      } else if (isText ? bytes[first] === QUOTE : isDigit(bytes[digits])) offset = text.tokenEnd(first);
      else return false;
      if (bytes[offset] === COMMA) continue;
      offset = text.skipSpace(offset);
      if (bytes[offset] !== COMMA && bytes[offset] !== CLOSE_BRACKET) return false;
    }
    return true;
  }

  private scalarType(start: number, end: number): Type | undefined {
    const { bytes } = this;
    if (bytes[start] !== QUOTE) {
      if (spells(bytes, start, "null")) return NULL;
      return spells(bytes, start, "true") || spells(bytes, start, "false") ? BOOL : undefined;
    }
    if (bytes[start + 2] !== COLON)
      return spells(bytes, start, '"sn:') ? STRING_NAME : spells(bytes, start, '"np:') ? NODE_PATH : undefined;
    const prefix = bytes[start + 1];
    if (prefix === LETTER_S) return STRING;
    const first = bytes[start + 3] === MINUS ? start + 4 : start + 3;
    let offset = first;
    while (isDigit(bytes[offset])) offset++;
    const digits = offset - first;
    if (prefix === LETTER_F && bytes[offset] === POINT) for (offset++; isDigit(bytes[offset]);) offset++;
    if (digits === 0 || offset !== end - 1) return undefined;
    if (prefix !== LETTER_I) return prefix === LETTER_F ? FLOAT : undefined;
    const isTooLarge =
      digits > MAX_INT.length ||
      (digits === MAX_INT.length && bytes[first] === 0x39 && MAX_INT.compare(bytes, first, offset) < 0);
    return isTooLarge || (bytes[first] === ZERO && end - start > 5) ? undefined : INT;
  }
}
