import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { type ParseErrorCode, printParseErrorCode, visit } from "jsonc-parser";
import { MAX_DEPTH, tooDeep } from "../limits";
import { type Position, shorten, UsageError } from "../problem";
import type { Json, Member } from "./json";

const CAUSES: Record<string, string> = {
  PropertyNameExpected: "a name in double quotes is missing here",
  ValueExpected: "a value is missing here",
  ColonExpected: "a colon is missing here",
  CommaExpected: "a comma is missing here",
  CloseBraceExpected: "a closing } is missing",
  CloseBracketExpected: "a closing ] is missing",
  EndOfFileExpected: "there is more text after the value",
  UnexpectedEndOfComment: "a comment is not closed",
  UnexpectedEndOfString: "a string is not closed on its line",
  UnexpectedEndOfNumber: "a number is not complete",
  InvalidUnicode: "\\u needs four hex digits",
  InvalidEscapeCharacter: "a backslash in a string must be written \\\\",
  InvalidCharacter: "a tab or other control character in a string must be escaped",
};

/** The text of a file that a person wrote: UTF-8, or whatever its byte order mark says. */
export function typedText(bytes: Uint8Array): string {
  try {
    return new TextDecoder(getBOMEncoding(bytes) ?? "utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new UsageError("the file is not UTF-8 text", "Save it again as UTF-8");
  }
}

function syntaxError(code: ParseErrorCode, found: string, position: Position): UsageError {
  const cause = CAUSES[printParseErrorCode(code)];
  if (cause) return new UsageError(cause, "Correct the JSON", position);
  if (/^-?(NaN|Infinity)$/.test(found))
    return new UsageError(`JSON has no ${found}`, 'Write {"$float": "nan"}, "inf" or "-inf"', position);
  const remedy = /^-?\d/.test(found)
    ? "Write numbers as JSON does, such as 1250 or 0.5"
    : 'Put text in straight double quotes, as in "text"';
  return new UsageError(`the text ${JSON.stringify(shorten(found, 30))} is not JSON`, remedy, position);
}

/** Reads JSON as people type it, with comments and trailing commas. */
export function parseJson(text: string): Json {
  const root: Json[] = [];
  const open: { items?: Json[]; members?: Member[]; name: string }[] = [{ items: root, name: "" }];
  const add = (json: Json): void => {
    const top = open[open.length - 1];
    if (top.members) top.members.push([top.name, json]);
    else top.items?.push(json);
  };
  const begin = (json: { items: Json[] } | { members: Member[] }, line: number, column: number): void => {
    // A tag adds a level of its own to each level of the save.
    if (open.length > 2 * MAX_DEPTH) throw tooDeep({ line: line + 1, column: column + 1 });
    add(json);
    open.push({ ...json, name: "" });
  };
  visit(
    text,
    {
      onObjectBegin: (_offset, _length, line, column) => begin({ members: [] }, line, column),
      onArrayBegin: (_offset, _length, line, column) => begin({ items: [] }, line, column),
      onObjectEnd: () => void open.pop(),
      onArrayEnd: () => void open.pop(),
      onObjectProperty(name) {
        open[open.length - 1].name = name;
      },
      onLiteralValue: (value, offset, length) =>
        add(typeof value === "number" ? { number: text.slice(offset, offset + length) } : value),
      onError(code, offset, length, line, column) {
        throw syntaxError(code, text.slice(offset, offset + length), { line: line + 1, column: column + 1 });
      },
    },
    { allowTrailingComma: true },
  );
  return root[0];
}
