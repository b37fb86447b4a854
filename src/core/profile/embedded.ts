import { type EmbeddedStructure, type Structure, stringContent, stringsOf } from "../document/document";
import { mapMatches } from "../document/matches";
import { parsePath } from "../patch/path";
import { Place, pointerOf, WILDCARD } from "../readable/place";
import type { Parsed } from "../syntax/syntax";
import { STRING, STRING_NAME } from "../value/type";
import { type Container, isContainer, type TextValue, type Value } from "../value/value";
import { type PeelOptions, peel } from "./peel";

/** A save's documents are near its top, so the search costs the same for a save of any size. */
const [MAX_LEVELS, MAX_CHILDREN, MAX_VISITS, MAX_NESTING] = [4, 1000, 2000, 3];
/** As a document starts, or as its Base64, hex or lz-string does. */
const PROMISING = /^(\s*(\{\s*\\?"|\[\s*\{)|\{(\\[nrt]|\s)+\\"|[\w+/\\=-]{24})/;
const IV_TEXT = /^([\w+/]{22}==|[\w+/]{16}|[\da-f]{32}|[\da-f]{24})$/i;
const MAX_ENVELOPE_KEYS = 6;
const SAMPLE = 48;

/** The start of a string, without decoding all of a long one. */
function startOf(value: TextValue, { quoting }: Parsed): string {
  const { origin } = value;
  if (!origin || !quoting) return value.text.slice(0, SAMPLE);
  return origin.bytes.toString("latin1", origin.start + 1, Math.min(origin.end - 1, origin.start + SAMPLE));
}

/** The strings of `parsed` that hold a document of their own. One in a list stands for the same place in every item. */
export function embeddedIn(parsed: Parsed, key: string | undefined, nesting = 1): EmbeddedStructure[] {
  const { root } = parsed;
  const whole =
    root.kind === "text" &&
    root.type === STRING &&
    PROMISING.test(startOf(root, parsed)) &&
    structureOf(root, parsed, key, nesting, { key });
  if (whole) return [{ at: "", ...whole }];
  const found = new Map<string, EmbeddedStructure>();
  const queue = [{ value: parsed.root, place: Place.ROOT, level: 0, inList: false }];
  let visits = 0;
  for (const { value: parent, place, level, inList } of queue) {
    if (!isContainer(parent) || parent.type.item || parent.type.fields || parent.entries.length > MAX_CHILDREN)
      continue;
    for (let index = 0; index < parent.entries.length && visits++ < MAX_VISITS; index++) {
      const { value } = parent.entries.at(index);
      const isItem = parent.kind === "list";
      const child = isItem ? place.named(WILDCARD) : place.child(parent, index);
      if (isContainer(value) && level + 1 < MAX_LEVELS)
        queue.push({ value, place: child, level: level + 1, inList: inList || isItem });
      if (value.kind !== "text" || value.type !== STRING || !PROMISING.test(startOf(value, parsed))) continue;
      if (found.has(child.path) || !mayBePayload(value, parent, parsed)) continue;
      // Trying a key on every id of a save would be slow, and a payload is at the top.
      const cipher = level === 0 && !isItem ? { key, stringAt: stringsOf(parsed), ivPaths: ivPaths(parent) } : {};
      const structure = structureOf(value, parsed, key, nesting, cipher);
      if (structure)
        found.set(child.path, { at: child.path, ...structure, ...(!inList && !isItem && { optional: true }) });
    }
  }
  return [...found.values()].filter(({ at }) => isNeverPlain(parsed.root, at));
}

function structureOf(
  value: TextValue,
  parsed: Parsed,
  key: string | undefined,
  nesting: number,
  cipher: PeelOptions,
): Structure | undefined {
  const { layers, syntax, content } = peel(stringContent(parsed, value), { ...cipher, frames: false });
  if (!syntax || !content || content.parsed.problems.length || !holdsSomething(content.parsed.root)) return undefined;
  const embedded = nesting < MAX_NESTING ? embeddedIn(content.parsed, key, nesting + 1) : [];
  return { ...(layers.length && { layers }), syntax, ...(embedded.length && { embedded }) };
}

/** A syntax with types of its own has no need to keep data in a string, unless that string is the whole payload. */
function mayBePayload(value: Value, parent: Container, { rules, root }: Parsed): boolean {
  const size = ({ origin }: Value): number => (origin ? origin.end - origin.start : 0);
  return (
    !rules.types.includes(STRING_NAME) || parent.entries.length <= MAX_ENVELOPE_KEYS || 3 * size(value) >= size(root)
  );
}

const holdsSomething = (root: Value): boolean => isContainer(root) && root.entries.length > 0;

function ivPaths(parent: Container): string[] {
  return [...parent.entries].flatMap(({ key, value }) => {
    const isShort = !value.origin || value.origin.end - value.origin.start < SAMPLE;
    return key?.kind === "text" && value.kind === "text" && isShort && IV_TEXT.test(value.text)
      ? [pointerOf([key.text])]
      : [];
  });
}

/** Every container at such a path is written as a string, so none may be stored plainly. */
function isNeverPlain(root: Value, at: string): boolean {
  let isNever = true;
  mapMatches(root, parsePath(at), (value) => {
    isNever &&= !isContainer(value);
    return value;
  });
  return isNever;
}
