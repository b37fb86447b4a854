import { Place } from "../readable/place";
import { sameSource, sameValue } from "../value/equal";
import { haveSameKeys } from "../value/keys";
import { BYTES } from "../value/type";
import { type Container, isContainer, type Value } from "../value/value";
import { type Alignment, alignEntries } from "./align";

/** One difference between two versions of a save. `parent` is the container as it is afterwards. */
export type Change = { place: Place; parent?: Container } & (
  | { kind: "replaced"; before: Value; after: Value }
  | { kind: "added"; after: Value }
  | { kind: "removed"; before: Value; from: Container; index: number }
  | { kind: "reordered"; before: Container; after: Container }
);

/** Whether the difference between two values lies in their children. A vector or a byte array changes as a whole. */
export function haveSameShape(before: Value, after: Value): boolean {
  const { name, fields } = after.type;
  return isContainer(before) && before.type.name === name && !fields && after.type !== BYTES;
}

export function alignmentOf(before: Container, after: Container): Alignment {
  if (!haveSameKeys(before, after)) return alignEntries(before, after);
  const pairs = [];
  for (let index = 0; index < after.entries.length;) {
    const shared = before.entries.sharedWith(after.entries, index, index);
    if (!shared) pairs.push({ before: index, after: index });
    index += shared || 1;
  }
  return { pairs, removed: [], added: [] };
}

/** Skips whatever the two share, so its cost follows the size of the edit and not of the save. */
export function* changesBetween(
  before: Value,
  after: Value,
  place = Place.ROOT,
  parent?: Container,
): Generator<Change> {
  if (sameSource(before, after)) return;
  if (!isContainer(before) || !isContainer(after) || !haveSameShape(before, after)) {
    if (!sameValue(before, after)) yield { kind: "replaced", place, parent, before, after };
    return;
  }
  const { pairs, removed, added } = alignmentOf(before, after);
  for (const pair of pairs) {
    const [old, value] = [before.entries.valueAt(pair.before), after.entries.valueAt(pair.after)];
    yield* changesBetween(old, value, place.child(after, pair.after), after);
  }
  for (const index of added) {
    yield { kind: "added", place: place.child(after, index), parent: after, after: after.entries.valueAt(index) };
  }
  for (const index of removed) {
    const value = before.entries.valueAt(index);
    yield { kind: "removed", place: place.child(before, index), parent: after, before: value, from: before, index };
  }
  if (pairs.some(({ moved }) => moved)) yield { kind: "reordered", place, parent, before, after };
}
