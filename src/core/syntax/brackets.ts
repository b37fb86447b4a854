import { BACKSLASH, COMMA, NEWLINE, QUOTE } from "./json/lexer";
import type { Closing } from "./syntax";

export const PAIRS = ["{}", "[]", "()"];
const CLOSER_OF = new Map(PAIRS.map((pair) => [pair.charCodeAt(0), pair[1]]));
const CLOSERS = new Set(PAIRS.map((pair) => pair.charCodeAt(1)));
const SEMICOLON = 0x3b;

/** Calls `visit` with each byte outside strings and comments. Returns where a string that never ends starts. */
export function outsideStrings(text: Buffer, visit: (byte: number, offset: number) => void): number | undefined {
  for (let offset = 0; offset < text.length; offset++) {
    const start = offset;
    if (text[start] === QUOTE) {
      for (offset++; offset < text.length && text[offset] !== QUOTE; offset++) if (text[offset] === BACKSLASH) offset++;
      if (offset >= text.length) return start;
    } else if (text[start] === SEMICOLON) offset = (text.indexOf(NEWLINE, start) + 1 || text.length + 1) - 2;
    else visit(text[start], start);
  }
  return undefined;
}

/** A bracket that was still open at the cut, and the last few places at which it could be closed. */
interface Level {
  closer: string;
  stops: number[];
}

/** Enough to reach the last whole item of a list that is stored flat, such as one of colours. */
const STOPS_KEPT = 4;

/** A closing of text: its first `kept` bytes are the file's own. */
export interface TextClosing extends Closing {
  readonly kept: number;
}

/** Closes what is open at the end of any text made of brackets, commas and lines. */
export function* closeBrackets(cut: Buffer): Generator<TextClosing> {
  const text = cut.subarray(0, cut.findLastIndex((byte) => byte !== 0) + 1);
  const levels: Level[] = [{ closer: "", stops: [] }];
  const stringStart = outsideStrings(text, (byte, offset) => {
    const [closer, { stops }] = [CLOSER_OF.get(byte), levels[levels.length - 1]];
    if (closer) levels.push({ closer, stops: [offset + 1] });
    else if (CLOSERS.has(byte) && levels.length > 1) levels.pop();
    else if (levels.length > 1 ? byte === COMMA : byte === NEWLINE) {
      if (stops.push(byte === COMMA ? offset : offset + 1) > STOPS_KEPT) stops.shift();
    }
  });
  const closing = (kept: number, depth: number, endsIn?: Closing["endsIn"]): TextClosing => {
    const closers = levels.slice(0, depth + 1).reduce((rest, { closer }) => closer + rest, "");
    const bytes = Buffer.concat([text.subarray(0, kept), Buffer.from(endsIn === "string" ? `"${closers}` : closers)]);
    return { bytes, kept, endsIn, isOpen: ({ end }) => end > kept };
  };

  const ending = text.toString("latin1", Math.max(0, text.length - 16));
  if (stringStart !== undefined) yield closing(text.length - unfinishedCharacter(ending), levels.length - 1, "string");
  else if (!/,\s*$/.test(ending))
    yield closing(text.length, levels.length - 1, /[\d.]$/.test(ending) ? "number" : undefined);
  for (let depth = levels.length - 1; depth >= 0; depth--)
    for (const stop of levels[depth].stops.toReversed()) yield closing(stop, depth);
}

/** How many bytes at the end of a string's text may belong to an escape or a character that was cut through. */
function unfinishedCharacter(ending: string): number {
  const [unfinished] = /(\\+u[dD][89abAB]\w\w)?(\\+(u\w{0,3})?)?$|[\xc0-\xff][\x80-\xbf]{0,2}$/.exec(ending) ?? [""];
  return unfinished.length;
}
