import { HashedPositions, type Positions, ShiftedPositions } from "./positions";
import { NODE_PATH, type Type } from "./type";
import type { Container, Entries, Entry, Value } from "./value";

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
  readonly positions: Positions;
  /** The positions of entries hidden by a later one, each with its number among the repeats of that key. */
  readonly shadowed: ReadonlyMap<number, number>;
  /** In an index that records share: room for what is made of each key, so that it is made once for them all. */
  readonly names?: string[];
}

const NONE: ReadonlyMap<number, number> = new Map();
const INDEX = Symbol("key index");

type Holder = { [INDEX]?: KeyIndex };

export function keyIndex(entries: Entries): KeyIndex {
  // On the object itself: a WeakMap with an entry for every small dict slows a whole-save walk severalfold.
  const holder = entries.keysIdentity as Holder;
  holder[INDEX] ??= entries.length > MAX_SHARED ? buildIndex(entries) : sharedIndex(entries);
  return holder[INDEX];
}

const [MAX_SHARED, SHAPES_KEPT] = [64, 4];
/** The last few sets of text keys of each size. The records of a list have the same ones, and so share one index. */
const shapes = Array.from({ length: MAX_SHARED + 1 }, (): { texts: string[]; types: Type[]; index: KeyIndex }[] => []);

function sharedIndex(entries: Entries): KeyIndex {
  const texts = new Array<string>(entries.length);
  const types = new Array<Type>(entries.length);
  for (let position = 0; position < entries.length; position++) {
    const key = entries.keyAt(position) as Value;
    if (key.kind !== "text") return buildIndex(entries);
    texts[position] = key.text;
    types[position] = key.type;
  }
  const recent = shapes[entries.length];
  const known = recent.find((shape) =>
    texts.every((text, at) => text === shape.texts[at] && types[at] === shape.types[at]),
  );
  if (known) return known.index;
  if (recent.unshift({ texts, types, index: { ...buildIndex(entries), names: [] } }) > SHAPES_KEPT) recent.pop();
  return recent[0].index;
}

/** Whether two containers have the same keys in the same order, as far as is quick to tell. */
export function haveSameKeys(a: Container, b: Container): boolean {
  if (a.entries.keysIdentity === b.entries.keysIdentity) return true;
  const isSmall = a.kind === "dict" && a.entries.length === b.entries.length && a.entries.length <= MAX_SHARED;
  return isSmall && keyIndex(a.entries) === keyIndex(b.entries);
}

const MAX_MAPPED = 500;

function buildIndex(entries: Entries): KeyIndex {
  const identityAt = (index: number): string => keyIdentity(entries.keyAt(index) as Value);
  const positions =
    entries.length > MAX_MAPPED ? new HashedPositions(entries.length, identityAt) : new Map<string, number>();
  let shadowed: Map<number, number> | undefined;
  let repeats: Map<string, number> | undefined;
  for (let index = 0; index < entries.length; index++) {
    const identity = identityAt(index);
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
  return { positions, shadowed: shadowed ?? NONE, names: undefined };
}

/** A `keysIdentity` for `entries` after a splice, where their index follows from the present one without reading them all. */
export function keysAfterSplice(
  entries: Entries,
  index: number,
  removed: number,
  added: readonly Entry[],
): object | undefined {
  const known = entries.length > MAX_SHARED && added.length <= 1 && (entries.keysIdentity as Holder)[INDEX];
  if (!known || known.shadowed.size) return undefined;
  const { positions } = known;
  const identity = added[0]?.key && keyIdentity(added[0].key);
  if (identity && positions.get(identity) !== undefined) return undefined;
  const shifted = ShiftedPositions.following(positions, entries.length).spliced(index, removed, identity);
  return shifted && ({ [INDEX]: { positions: shifted, shadowed: NONE, names: undefined } } satisfies Holder);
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
