import { RepeatFinder } from "../repeats";
import type { Dialect } from "./dialect";
import { isOpener, isQuote, OPEN_BRACE } from "./lexer";
import { Cursor, type JsonText, type Span } from "./scan";
import { hasEscape, stringBytes } from "./strings";

/** One for all calls, since a file of lines makes a call for each. */
const repeats = new RepeatFinder();

/** Adds to `found` the objects that may have a key twice. */
export function containersWithRepeats(text: JsonText, root: Span, dialect: Dialect, found: number[]): number[] {
  const { bytes } = text;
  const visit = (container: Span): void => {
    const isDict = bytes[container.start] === OPEN_BRACE;
    if (!isDict && !text.holdsContainers(container.record)) return;
    const cursor = new Cursor(text, container);
    const keys = repeats.open();
    while (cursor.next()) {
      if (isDict) {
        const { start, end } = cursor;
        if (!isQuote(bytes[start])) repeats.add(bytes, start, end);
        else if (!text.hasOptionalEscape || !hasEscape(bytes, start, end)) repeats.add(bytes, start + 1, end - 1);
        else {
          const key = stringBytes(bytes, start, end, dialect);
          repeats.add(key, 0, key.length);
        }
        cursor.next();
      }
      if (isOpener(bytes[cursor.start])) visit(cursor);
    }
    if (repeats.close(keys)) found.push(container.start);
  };
  if (isOpener(bytes[root.start])) visit(root);
  return found;
}
