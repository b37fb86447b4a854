import {
  ARRAY,
  accepts,
  BOOL,
  BYTE,
  FLOAT,
  INT,
  NODE_PATH,
  NULL,
  STRING,
  STRING_NAME,
  type Type,
} from "../../../value/type";
import {
  COLON,
  isDigit,
  isOpener,
  MINUS,
  OPEN_BRACE,
  OPEN_BRACKET,
  POINT,
  QUOTE,
  spells,
  ZERO,
} from "../../json/lexer";
import { Cursor, type JsonText, type Span } from "../../json/scan";
import { RepeatFinder } from "../../repeats";
import { plainBytes } from "./read";
import { readShape } from "./shape";

const MAX_INT = Buffer.from("9223372036854775807");
const ZERO_ESCAPE = "\\u0000";

/** Passes over everything that is spelled the way the engine spells it, and lists the rest for a closer look. */
export function nativeSuspects(text: JsonText, root: Span): number[] {
  const { bytes } = text;
  const found: number[] = [];
  const repeats = new RepeatFinder();

  /** Whether the bytes are a number of at most `maxLength` characters with at most `points` points. */
  const isPlainNumber = (start: number, end: number, maxLength: number, points: number): boolean => {
    const first = bytes[start] === MINUS ? start + 1 : start;
    let pointsLeft = points;
    for (let offset = first; offset < end; offset++) {
      if (!isDigit(bytes[offset]) && (bytes[offset] !== POINT || pointsLeft-- === 0)) return false;
    }
    return isDigit(bytes[first]) && end - first <= maxLength;
  };

  const scalarType = ({ start, end }: Span): Type | undefined => {
    if (bytes[start] !== QUOTE) {
      if (spells(bytes, start, "null")) return NULL;
      return spells(bytes, start, "true") || spells(bytes, start, "false") ? BOOL : undefined;
    }
    if (bytes[start + 2] !== COLON)
      return spells(bytes, start, '"sn:') ? STRING_NAME : spells(bytes, start, '"np:') ? NODE_PATH : undefined;
    const prefix = bytes[start + 1];
    if (prefix === 0x73) return STRING;
    if (prefix === 0x66) return isPlainNumber(start + 3, end - 1, Infinity, 1) ? FLOAT : undefined;
    if (prefix !== 0x69 || !isPlainNumber(start + 3, end - 1, MAX_INT.length, 0)) return undefined;
    const first = bytes[start + 3] === MINUS ? start + 4 : start + 3;
    const isTooLarge =
      end - 1 - first === MAX_INT.length && bytes[first] === 0x39 && MAX_INT.compare(bytes, first, end - 1) < 0;
    return isTooLarge || (bytes[first] === ZERO && end - start > 5) ? undefined : INT;
  };

  const isPlainItem = ({ start, end }: Span, type: Type): boolean => {
    if (type.kind === "text") return bytes[start] === QUOTE;
    if (type.kind === "float") return isDigit(bytes[bytes[start] === MINUS ? start + 1 : start]);
    return isPlainNumber(start, end, type.range && type.range.max > 2 ** 53 ? 15 : 9, 0);
  };

  const visit = (span: Span, slot: Type | undefined): void => {
    const first = bytes[span.start];
    const shape =
      first === OPEN_BRACE ? readShape(text, span) : first === OPEN_BRACKET ? { type: ARRAY, args: span } : undefined;
    const type = shape ? (typeof shape === "string" ? undefined : shape.type) : scalarType(span);
    if (!type || !accepts(slot, type) || type.className || type.item?.className || type.key?.className)
      found.push(span.start);
    if (type && typeof shape === "object" && shape.args) visitChildren(shape.args, type);
  };

  const visitChildren = (args: Span, type: Type): void => {
    if (type.item === BYTE) {
      if (!plainBytes(text, args)) found.push(args.start);
      return;
    }
    const cursor = new Cursor(text, args);
    if (type.packed || type.fields) {
      const item = (type.item?.item ?? type.item) as Type;
      while (cursor.next()) if (!isPlainItem(cursor, item)) found.push(cursor.start);
      return;
    }
    const keys = repeats.open();
    while (cursor.next()) {
      if (type.kind === "dict") {
        if (!type.className) visit(cursor, type.key);
        const isName = !isOpener(bytes[cursor.start]) && spells(bytes, cursor.start, '"sn:');
        // From the colon on, so that a String and a StringName with the same text collide.
        repeats.add(bytes, cursor.start + (isName ? 3 : spells(bytes, cursor.start, '"s:') ? 2 : 0), cursor.end);
        cursor.next();
      }
      visit(cursor, type.item);
    }
    if (repeats.close(keys)) found.push(args.start);
  };

  visit(root, undefined);
  if (text.hasOptionalEscape) {
    for (let at = bytes.indexOf(ZERO_ESCAPE); at >= 0; at = bytes.indexOf(ZERO_ESCAPE, at + 1)) found.push(at);
  }
  return found;
}
