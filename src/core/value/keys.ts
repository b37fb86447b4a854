import { NODE_PATH } from "./type";
import type { Entries, Value } from "./value";

/** Equal for keys that a game takes as one. A String and a StringName with the same text are one key. */
export function keyIdentity(key: Value): string {
  switch (key.kind) {
    case "text":
      return `${key.type === NODE_PATH ? "p" : "s"}${key.text}`;
    case "int":
      return `i${key.text}`;
    case "float":
      return `f${key.value}`;
    case "bool":
      return `b${key.value}`;
    case "null":
      return "n";
    case "opaque":
      return `o${key.type.name}(${keyIdentity(key.content)})`;
    default: {
      let identity = `c${key.type.base}`;
      for (const entry of key.entries) {
        const part = `${entry.key ? keyIdentity(entry.key) : ""}=${keyIdentity(entry.value)}`;
        identity += `,${part.length}:${part}`;
      }
      return identity;
    }
  }
}

export interface KeyIndex {
  /** Each key's position. Of repeated keys the last is the one that games use. */
  readonly positions: ReadonlyMap<string, number>;
  /** The positions of entries hidden by a later one, each with its number among the repeats of that key. */
  readonly shadowed: ReadonlyMap<number, number>;
}

const NONE: ReadonlyMap<number, number> = new Map();
const INDEX = Symbol("key index");

export function keyIndex(entries: Entries): KeyIndex {
  // On the object itself: a WeakMap with an entry for every small dict slows a whole-save walk severalfold.
  const holder = entries.keysIdentity as { [INDEX]?: KeyIndex };
  holder[INDEX] ??= buildIndex(entries);
  return holder[INDEX];
}

function buildIndex(entries: Entries): KeyIndex {
  const positions = new Map<string, number>();
  let shadowed: Map<number, number> | undefined;
  let repeats: Map<string, number> | undefined;
  for (let index = 0; index < entries.length; index++) {
    const identity = keyIdentity(entries.keyAt(index) as Value);
    const earlier = positions.get(identity);
    if (earlier !== undefined) {
      shadowed ??= new Map();
      repeats ??= new Map();
      const ordinal = (repeats.get(identity) ?? 0) + 1;
      repeats.set(identity, ordinal);
      shadowed.set(earlier, ordinal);
    }
    positions.set(identity, index);
  }
  return { positions, shadowed: shadowed ?? NONE };
}

export function positionOf(entries: Entries, key: Value): number | undefined {
  return keyIndex(entries).positions.get(keyIdentity(key));
}

/** The positions of the entries that `key`'s own entry hides, first to last. */
export function shadowedBy(entries: Entries, key: Value): number[] {
  const identity = keyIdentity(key);
  return [...keyIndex(entries).shadowed.keys()]
    .filter((index) => keyIdentity(entries.keyAt(index) as Value) === identity)
    .sort((a, b) => a - b);
}
