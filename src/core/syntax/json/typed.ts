import { attempt, SaveError } from "../../problem";
import type { Json } from "../../readable/json";
import { parseJson } from "../../readable/parse";
import { WORTH_KEEPING } from "../../value/entries";
import { textAt } from "../short-text";
import type { Quirk } from "./dialect";
import { isOpener, OPEN_BRACE, QUOTE } from "./lexer";
import { JsonText, ROOT_RECORD, type Span } from "./scan";
import { standardJson } from "./standard";
import { stringText } from "./strings";
import { Tokens } from "./tokens";

const TYPED_QUIRKS: Quirk[] = ["comment", "trailingComma"];
const LAST_DIGIT = 0x39;
const WORDS = new Map<string, Json>([
  ["true", true],
  ["false", false],
  ["null", null],
]);

/** Like `parseJson`, for the text of a whole save: its parts are made as they are read, and need not all fit in memory. */
export function parseLargeJson(source: string): Json {
  const text = source.isWellFormed() ? attempt(() => new JsonText(Buffer.from(source))) : undefined;
  const isUsual =
    text && !(text instanceof SaveError) && [...text.quirks.keys()].every((quirk) => TYPED_QUIRKS.includes(quirk));
  // The other parser knows better what to tell a person about a mistake.
  return isUsual ? jsonAt(text, { start: text.start, end: text.end, record: ROOT_RECORD }) : parseJson(source);
}

function jsonAt(text: JsonText, span: Span): Json {
  const { bytes } = text;
  const first = bytes[span.start];
  if (first === QUOTE) return stringText(bytes, span.start, span.end, standardJson.dialect);
  if (!isOpener(first)) {
    const word = textAt(bytes, span.start, span.end);
    return first > LAST_DIGIT ? (WORDS.get(word) as Json) : { number: word };
  }
  const tokens = new Tokens(text, span);
  let kept: Map<number, Json> | undefined;
  const at = (index: number): Json => {
    const child = tokens.at(index);
    if (child.end - child.start <= WORTH_KEEPING || !isOpener(bytes[child.start])) return jsonAt(text, child);
    kept ??= new Map();
    return kept.get(index) ?? (kept.set(index, jsonAt(text, child)).get(index) as Json);
  };
  if (first !== OPEN_BRACE) return { items: { length: tokens.length, at } };
  return { members: { length: tokens.length / 2, at: (index) => [at(2 * index) as string, at(2 * index + 1)] } };
}
