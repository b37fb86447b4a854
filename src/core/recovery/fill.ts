import { itemName } from "../patch/item-name";
import type { Path } from "../patch/path";
import { Place } from "../readable/place";
import { positionOf } from "../value/keys";
import { type Container, type Entry, isContainer, type Value, withEntries } from "../value/value";
import { idOf } from "./references";

/** What an older copy has after the place of a cut, in one container: entries from `first` on in the filled one. */
export interface Filling {
  place: Place;
  container: Container;
  first: number;
}

export interface Filled {
  root: Value;
  fillings: Filling[];
  /** An item of which too little was left, and that the older copy lacks. */
  dropped?: Place;
}

/**
 * Continues each container that was open at a cut with what `older` has after the same place. What `older` has before
 * that place and the remains lack was removed by playing, and stays out.
 */
export function fill(remains: Value, open: Path, older: Value | undefined, place = Place.ROOT): Filled {
  if (!isContainer(remains)) return { root: remains, fillings: [] };
  const like = older && isContainer(older) && older.kind === remains.kind ? older : undefined;
  const last = remains.entries.length - 1;
  let [{ entries }, inner]: [Container, Partial<Filled>] = [remains, {}];
  if (open.length && last >= 0) {
    const index = like && counterpart(remains, last, like);
    const [child, olderChild] = [entries.valueAt(last), index === undefined ? undefined : like?.entries.valueAt(index)];
    if (!olderChild && isScrap(remains, open, !!like)) {
      [entries, inner] = [entries.splice(last, 1), { dropped: place.child(remains, last) }];
    } else {
      inner = fill(child, open.slice(1), olderChild, place.child(remains, last));
      entries = entries.withValue(last, inner.root as Value);
    }
  }
  const added = like ? entriesAfter(withEntries(remains, entries), like) : [];
  const container = withEntries(remains, added.length ? entries.splice(entries.length, 0, added) : entries);
  const own = added.length ? [{ place, container, first: entries.length }] : [];
  return { root: container, fillings: [...(inner.fillings ?? []), ...own], dropped: inner.dropped };
}

/** A game expects every item to have all of its fields, so half of a small one does more harm than none. */
function isScrap({ kind, entries }: Container, open: Path, hasOlder: boolean): boolean {
  const { length } = entries;
  const item = entries.valueAt(length - 1);
  if (item.kind !== "dict" || (open.length > 1 && item.origin && item.origin.end - item.origin.start > WORTH_KEEPING))
    return false;
  if (kind === "list" || hasOlder) return true;
  // Items by name, rather than sections, if the one before starts with the same key.
  const [key, previous] = [item.entries.length && item.entries.keyAt(0), length > 1 && entries.valueAt(length - 2)];
  return !!key && !!previous && previous.kind === "dict" && positionOf(previous.entries, key) === 0;
}

const WORTH_KEEPING = 2048;

const identityOf = (item: Value): string | undefined => idOf(item) ?? itemName(item);

/** Where `older` has the entry at `index`: by its key, else by the item's id, else by position. */
function counterpart({ entries }: Container, index: number, older: Container): number | undefined {
  const { key, value } = entries.at(index);
  if (key) return positionOf(older.entries, key);
  const name = identityOf(value);
  const isSame = (at: number): boolean => identityOf(older.entries.valueAt(at)) === name;
  if (index < older.entries.length && isSame(index)) return index;
  for (let at = 0; name !== undefined && at < older.entries.length; at++) if (isSame(at)) return at;
  return undefined;
}

/** How far back an entry that both copies have is looked for. */
const MAX_UNSHARED = 64;

function entriesAfter(remains: Container, older: Container): Entry[] {
  const { entries, kind } = remains;
  let shared: number | undefined;
  for (let index = entries.length - 1; shared === undefined && index >= Math.max(0, entries.length - MAX_UNSHARED);)
    shared = counterpart(remains, index--, older);
  const hasIds = kind === "list" && entries.length > 0 && identityOf(entries.valueAt(0)) !== undefined;
  const ids = new Set(hasIds ? Array.from(entries, ({ value }) => identityOf(value)) : []);
  // Items that repeat an id are not told apart by it.
  const goesById = hasIds && ids.size === entries.length;
  const after: Entry[] = [];
  const first = kind === "list" && !goesById ? entries.length : (shared ?? -1) + 1;
  for (let index = first; index < older.entries.length; index++) {
    const { key, value } = older.entries.at(index);
    if (key ? positionOf(entries, key) === undefined : !goesById || !ids.has(identityOf(value)))
      after.push({ key, value });
  }
  return after;
}
