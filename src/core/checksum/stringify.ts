import type { Spacing } from "../syntax/json/relayout";
import { spellString } from "../syntax/json/strings";
import { type Container, isContainer, type Value } from "../value/value";

/** How one serialiser writes JSON. */
export interface JsonStyle {
  /** Equal for styles that write alike. */
  id: string;
  spacing: Spacing;
  /** Also spells keys. Undefined for a value that cannot be written for certain. */
  scalar(value: Value): string | undefined;
  /** Left out to keep the stored order. */
  compareKeys?(a: string, b: string): number;
  /** An empty object is laid out like any other, around an empty line. */
  opensEmpty?: boolean;
}

class Unwritable extends Error {}

const MAX_KEPT = 2 ** 25;

/** The finder writes a save many times with only its digest changed, so large untouched parts are kept. */
const written = new WeakMap<Container, { id: string; text: string }>();

/** Undefined if `root` holds a value that the style cannot write. */
export function stringify(root: Value, style: JsonStyle): Buffer | undefined {
  const { newline, indent, spaced } = style.spacing;
  const [colon, comma] = [newline || spaced ? ": " : ":", spaced ? ", " : ","];

  const write = (value: Value, depth: number): string => {
    const text = isContainer(value) && !value.type.fields ? writeKept(value, depth) : style.scalar(value);
    if (text === undefined) throw new Unwritable();
    return text;
  };
  const writeKept = (container: Container, depth: number): string => {
    if (depth > 2 || container.entries.length < 4) return writeContainer(container, depth);
    const [id, known] = [`${newline && depth} ${style.id}`, written.get(container)];
    if (known?.id === id) return known.text;
    const text = writeContainer(container, depth);
    if (text.length < MAX_KEPT) written.set(container, { id, text });
    return text;
  };
  const members = ({ entries }: Container, depth: number): string[] => {
    // A repeated key keeps its first place and its last value.
    const byName = new Map<string, string>();
    for (const { key, value } of entries) {
      if (key?.kind !== "text") throw new Unwritable();
      byName.set(key.text, write(key, depth) + colon + write(value, depth));
    }
    const names = [...byName.keys()];
    return (style.compareKeys ? names.sort(style.compareKeys) : names).map((name) => byName.get(name) as string);
  };
  const writeContainer = (container: Container, depth: number): string => {
    const isDict = container.kind === "dict";
    const [open, close] = isDict ? "{}" : "[]";
    const items = isDict
      ? members(container, depth + 1)
      : Array.from(container.entries, ({ value }) => write(value, depth + 1));
    const outside = newline + indent.repeat(depth);
    if (!items.length) return isDict && style.opensEmpty ? open + newline + outside + close : open + close;
    return open + outside + indent + items.join(comma + outside + indent) + outside + close;
  };
  try {
    return Buffer.from(write(root, 0));
  } catch (error) {
    if (error instanceof Unwritable) return undefined;
    throw error;
  }
}

/** The text that a scalar of a JSON file has there; undefined for one that was typed. */
export function tokenOf({ origin }: Value): string | undefined {
  return origin?.bytes.toString("utf8", origin.start, origin.end);
}

/** Every token as the file has it, with keys in the order of their UTF-16 units. */
export function sortedTokens(spacing: Spacing): JsonStyle {
  return {
    id: `tokens ${JSON.stringify(spacing)}`,
    spacing,
    compareKeys: (a, b) => (a < b ? -1 : 1),
    scalar(value) {
      if (value.kind === "text") return tokenOf(value) ?? spellString(value.text);
      if (value.kind === "int" || value.kind === "float") return tokenOf(value) ?? value.text;
      return value.kind === "bool" ? String(value.value) : "null";
    },
  };
}
