import { MAX_DEPTH } from "../../limits";
import { RepeatFinder } from "../repeats";
import { BACKSLASH, byteTable, CLOSE_BRACE, COLON, OPEN_BRACE, SLASH } from "./lexer";
import type { JsonText, Span } from "./scan";
import { hasEscape } from "./strings";

// One of each for all calls, since a file of lines makes a call for each.
const repeats = new RepeatFinder();
const [openStarts, openKeys] = [new Uint32Array(MAX_DEPTH + 1), new Uint32Array(MAX_DEPTH + 1)];

const MATTERS = byteTable((character) => "\"'{}:/".includes(character));
/** Below this, a call to find a string's end costs more than looking. */
const SHORT = 32;

/** Adds to `found` the objects that may have a key twice. The text has been checked, so this is one flat pass. */
export function containersWithRepeats(text: JsonText, root: Span, found: number[]): number[] {
  const { bytes, hasOptionalEscape } = text;
  const hasLooseKeys = text.quirks.has("bareName") || text.quirks.has("containerKey");
  let depth = 0;
  // The last string, if nothing that matters has come since and its bytes alone tell it from other keys.
  let keyStart = 0;
  let keyEnd = 0;
  for (let offset = root.start, end = root.end; offset < end;) {
    const byte = bytes[offset++];
    if (MATTERS[byte] === 0) continue;
    if (byte === COLON) {
      if (keyEnd) repeats.add(bytes, keyStart, keyEnd);
      if ((!keyEnd || hasLooseKeys) && found.at(-1) !== openStarts[depth]) found.push(openStarts[depth]);
    } else if (byte === OPEN_BRACE) {
      openStarts[++depth] = offset - 1;
      openKeys[depth] = repeats.open();
    } else if (byte === CLOSE_BRACE) {
      if (repeats.close(openKeys[depth])) found.push(openStarts[depth]);
      depth--;
    } else if (byte === SLASH) offset = text.skipSpace(offset - 1);
    else {
      keyStart = offset;
      while (bytes[offset] !== byte && bytes[offset] !== BACKSLASH && offset - keyStart < SHORT) offset++;
      const isPlain = bytes[offset] === byte;
      offset = isPlain ? offset + 1 : text.tokenEnd(keyStart - 1);
      keyEnd = isPlain || !hasOptionalEscape || !hasEscape(bytes, keyStart, offset) ? offset - 1 : 0;
      continue;
    }
    keyEnd = 0;
  }
  return found;
}
