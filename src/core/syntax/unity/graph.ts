import { shorten } from "../../problem";
import { Place } from "../../readable/place";
import type { Container, Value } from "../../value/value";
import type { JsonDocument } from "../json/document";
import { isOpener, isQuote, OPEN_BRACE, QUOTE, spells } from "../json/lexer";
import { Cursor, ROOT_RECORD, type Span } from "../json/scan";
import { stringText } from "../json/strings";
import type { TextProblem } from "../syntax";

const DOLLAR = 0x24;
const MAX_PROBLEMS = 100;
const METADATA = ["$id", "$ref", "$type", "$values", "$value"];

function metadataAt(bytes: Buffer, { start, end }: Span): string | undefined {
  for (const name of METADATA) if (end - start === name.length + 2 && spells(bytes, start + 1, name)) return name;
  return undefined;
}

/** The path of the value that is reached from `root` by taking the entry at each of `indexes`. */
function pathAlong(root: Value, indexes: number[]): string {
  let [place, value] = [Place.ROOT, root];
  for (const index of indexes) {
    place = place.child(value as Container, index);
    value = (value as Container).entries.valueAt(index);
  }
  return place.path;
}

/** Newtonsoft reads `$type`, `$id` and `$ref` in one pass, and only ahead of an object's ordinary members. */
export function graphProblems({ text, root, dialect }: JsonDocument): TextProblem[] {
  const { bytes } = text;
  const problems: TextProblem[] = [];
  const ids = new Set<string>();
  const indexes: number[] = [];
  const textOf = ({ start, end }: Span): string => stringText(bytes, start, end, dialect);

  const faultOf = (name: string, content: string, isLate: boolean, members: number): string | undefined => {
    if (name === "$type" && isLate && content.includes(",")) {
      return "Newtonsoft ignores a $type that follows an ordinary member, so it builds the wrong class or fails. Move it to the front of its object.";
    }
    if (isLate) return undefined;
    if (name === "$id") {
      if (ids.has(content))
        return `An earlier object has the $id ${shorten(content)} too, which Newtonsoft refuses. Give this one another.`;
      ids.add(content);
    }
    if (name !== "$ref") return undefined;
    if (members > 1) return "Newtonsoft refuses a $ref that has other members beside it. Remove them.";
    return ids.has(content)
      ? undefined
      : `No earlier object starts with the $id ${shorten(content)}, so this reference loads as null. Put that object first, or remove the reference.`;
  };

  const visit = (container: Span): void => {
    const isObject = bytes[container.start] === OPEN_BRACE;
    if (!isObject && !text.holdsContainers(container.record)) return;
    const cursor = new Cursor(text, container);
    const depth = indexes.push(0) - 1;
    for (let isLate = false; cursor.next(); indexes[depth]++) {
      if (isObject) {
        const name = bytes[cursor.start + 1] === DOLLAR ? metadataAt(bytes, cursor) : undefined;
        cursor.next();
        if (!name) isLate = true;
        else if (isQuote(bytes[cursor.start]) && (isLate ? name === "$type" : name === "$id" || name === "$ref")) {
          const members = text.countOf(container.record);
          const message = faultOf(name, textOf(cursor), isLate, members);
          if (message && problems.length < MAX_PROBLEMS)
            problems.push({
              severity: "error",
              message,
              path: pathAlong(root, indexes),
              ...(name === "$ref" && members === 1 && { loadsAnyway: true }),
            });
        }
      }
      if (isOpener(bytes[cursor.start])) visit(cursor);
    }
    indexes.pop();
  };

  if (isOpener(bytes[text.start]) && firstDollarName(bytes) >= 0)
    visit({ start: text.start, end: text.end, record: ROOT_RECORD });
  return problems;
}

/** Where the first string that starts with `$` is, or -1. Searching for the rare byte alone is far quicker. */
export function firstDollarName(bytes: Buffer): number {
  let found = bytes.indexOf(DOLLAR);
  while (found >= 0 && bytes[found - 1] !== QUOTE) found = bytes.indexOf(DOLLAR, found + 1);
  return Math.max(found - 1, -1);
}
