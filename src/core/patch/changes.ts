import { Place } from "../readable/place";
import { sameEntry, sameSource, sameValue } from "../value/equal";
import { positionOf } from "../value/keys";
import { type Container, isContainer, type Value } from "../value/value";

/** One difference between two versions of a save. `parent` is the container, as it is afterwards. */
export type Change = { place: Place; parent?: Container } & (
  | { kind: "replaced"; before: Value; after: Value }
  | { kind: "added"; after: Value }
  | { kind: "removed"; before: Value }
  | { kind: "reordered"; after: Container }
);

/** Skips whatever the two share, so its cost follows the size of the edit and not of the save. */
export function* changesBetween(
  before: Value,
  after: Value,
  place = Place.ROOT,
  parent?: Container,
): Generator<Change> {
  if (sameSource(before, after)) return;
  if (!isContainer(before) || !isContainer(after) || before.type.name !== after.type.name) {
    if (!sameValue(before, after)) yield { kind: "replaced", place, parent, before, after };
  } else if (before.entries.keysIdentity === after.entries.keysIdentity) {
    yield* pairwise(before, after, 0, after.entries.length, place);
  } else if (after.kind === "dict") yield* dictChanges(before, after, place);
  else yield* listChanges(before, after, place);
}

function* pairwise(before: Container, after: Container, from: number, to: number, place: Place): Generator<Change> {
  for (let index = from; index < to; ) {
    const shared = before.entries.sharedWith(after.entries, index, index);
    if (!shared) {
      const [old, value] = [before.entries.at(index).value, after.entries.at(index).value];
      yield* changesBetween(old, value, place.child(after, index), after);
    }
    index += shared || 1;
  }
}

function* listChanges(before: Container, after: Container, place: Place): Generator<Change> {
  const [old, now] = [before.entries, after.entries];
  const shorter = Math.min(old.length, now.length);
  const grown = now.length - old.length;
  const sameFrom = (index: number, shift: number): number => {
    const [oldIndex, newIndex] = [index + Math.max(0, -shift), index + Math.max(0, shift)];
    return old.sharedWith(now, oldIndex, newIndex) || Number(sameEntry(old.at(oldIndex), now.at(newIndex)));
  };
  // Items are taken to have been added or removed at the first point from which the ends agree.
  let split = 0;
  for (let index = 0; grown !== 0 && index < shorter; ) {
    const same = sameFrom(index, index === split ? 0 : grown);
    if (same && index === split) split = Math.min(shorter, index + same);
    else if (!same && !(index === split && sameFrom(index, grown))) split = index + 1;
    index += same || 1;
  }
  if (grown === 0) split = shorter;
  yield* pairwise(before, after, 0, split, place);
  for (let index = split; index < split + grown; index++) {
    yield { kind: "added", place: place.child(after, index), parent: after, after: now.at(index).value };
  }
  for (let index = split; index < split - grown; index++) {
    yield { kind: "removed", place: place.child(before, index), parent: after, before: old.at(index).value };
  }
}

function* dictChanges(before: Container, after: Container, place: Place): Generator<Change> {
  const kept = new Set<number>();
  let [latest, reordered] = [-1, false];
  for (let index = 0; index < after.entries.length; index++) {
    const key = after.entries.keyAt(index) as Value;
    const next = latest + 1 < before.entries.length ? before.entries.keyAt(latest + 1) : undefined;
    const oldIndex = next && sameValue(next, key) ? latest + 1 : positionOf(before.entries, key);
    const childPlace = place.child(after, index);
    if (oldIndex === undefined || !sameValue(before.entries.keyAt(oldIndex) as Value, key)) {
      yield { kind: "added", place: childPlace, parent: after, after: after.entries.at(index).value };
      continue;
    }
    kept.add(oldIndex);
    reordered ||= oldIndex < latest;
    latest = oldIndex;
    if (before.entries.sharedWith(after.entries, oldIndex, index)) continue;
    yield* changesBetween(before.entries.at(oldIndex).value, after.entries.at(index).value, childPlace, after);
  }
  for (let index = 0; index < before.entries.length; index++) {
    if (kept.has(index)) continue;
    yield { kind: "removed", place: place.child(before, index), parent: after, before: before.entries.at(index).value };
  }
  if (reordered) yield { kind: "reordered", place, after };
}
