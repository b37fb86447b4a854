import { isDigit, MINUS, OPEN_BRACE, OPEN_BRACKET, QUOTE, spells } from "../../json/lexer";
import { Cursor, type JsonText, ROOT_RECORD, type Span } from "../../json/scan";
import { readString } from "./notation";
import { kindOf, type Shape, shapeNamed, TYPE_KEY } from "./shape";

const QUOTED_TYPE_KEY = `"${TYPE_KEY}"`;

/** The positions of a file's keys whose entry may be malformed or unlike its `__type`. It spares building all the others. */
export function suspectEntries(text: JsonText): number[] {
  const { bytes } = text;

  const isPlainInt = ({ start, end }: Span, { min, max }: { min: bigint; max: bigint }): boolean => {
    const first = bytes[start] === MINUS && min < 0n ? start + 1 : start;
    for (let offset = first; offset < end; offset++) if (!isDigit(bytes[offset])) return false;
    return end - first <= (max > 2e9 ? 9 : 2);
  };

  const surelyFits = (span: Span, shape: Shape): boolean => {
    const { name, scalar, item, key, members } = shape;
    if (name === "decimal") return false;
    const first = bytes[span.start];
    if (scalar?.range) return isPlainInt(span, scalar.range);
    if (scalar?.kind === "float")
      return isDigit(bytes[first === MINUS ? span.start + 1 : span.start]) && isDigit(bytes[span.end - 1]);
    if (scalar?.kind === "text") return first === QUOTE;
    if (scalar) return spells(bytes, span.start, "true") || spells(bytes, span.start, "false");
    if (!item) return true;
    if (first !== (kindOf(shape) === "dict" ? OPEN_BRACE : OPEN_BRACKET)) return false;
    if (members && text.countOf(span.record) !== members.length) return false;
    for (let cursor = new Cursor(text, span), index = 0; cursor.next(); index++) {
      if (members && !spells(bytes, cursor.start, `"${members[index]}"`)) return false;
      if (first === OPEN_BRACE && ((key && !surelyFits(cursor, key)) || !cursor.next())) return false;
      if (!surelyFits(cursor, item)) return false;
    }
    return true;
  };

  const isSound = (entry: Span): boolean => {
    if (bytes[entry.start] !== OPEN_BRACE || text.countOf(entry.record) !== 2) return false;
    const cursor = new Cursor(text, entry);
    const nextIs = (start: string): boolean => cursor.next() && spells(bytes, cursor.start, start);
    if (!nextIs(QUOTED_TYPE_KEY) || !nextIs('"')) return false;
    const shape = shapeNamed(readString(bytes, cursor));
    return nextIs('"value"') && cursor.next() && surelyFits(cursor, shape);
  };

  const found: number[] = [];
  const cursor = new Cursor(text, { start: text.start, end: text.end, record: ROOT_RECORD });
  for (let index = 0; cursor.next() && cursor.next(); index++) if (!isSound(cursor)) found.push(index);
  return found;
}
