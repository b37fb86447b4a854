import { Place } from "../readable/place";
import { preview } from "../readable/to-json";
import { sameSource } from "../value/equal";
import { positionOf } from "../value/keys";
import { type Container, isContainer, type Value } from "../value/value";
import { nameAt } from "./newtonsoft/metadata";
import { preferStored } from "./newtonsoft/scalars";

export interface Difference {
  place: Place;
  /** Completes "The game …". */
  what(): string;
}

/** Where the tokens that the game writes differ from the stored ones, in the order of the text. */
export function* differences(stored: Value, written: Value, place = Place.ROOT): Generator<Difference> {
  if (sameSource(stored, written)) return;
  if (!isContainer(stored) || stored.kind !== written.kind) {
    if (preferStored(stored, written) === stored) return;
    yield { place, what: () => `writes ${preview(written, 40)} where the file has ${preview(stored, 40)}` };
  } else if (stored.kind === "dict") yield* memberDifferences(stored, written as Container, place);
  else yield* itemDifferences(stored, written as Container, place);
}

function* itemDifferences(stored: Container, written: Container, place: Place): Generator<Difference> {
  const [mine, theirs] = [stored.entries, written.entries];
  for (let index = 0; index < Math.max(mine.length, theirs.length); index++) {
    const shared = mine.sharedWith(theirs, index, index);
    if (shared) index += shared - 1;
    else if (index >= theirs.length) yield { place: place.child(stored, index), what: () => "has fewer items here" };
    else if (index >= mine.length) yield added(written, index, place);
    else yield* differences(mine.at(index).value, theirs.at(index).value, place.child(stored, index));
  }
}

function added(written: Container, index: number, place: Place): Difference {
  const what = (): string => `adds this on loading, as ${preview(written.entries.at(index).value, 40)}`;
  return { place: place.child(written, index), what };
}

function* memberDifferences(stored: Container, written: Container, place: Place): Generator<Difference> {
  const [mine, theirs] = [stored.entries, written.entries];
  let next = 0;
  const addedBefore = function* (): Generator<Difference> {
    while (next < theirs.length && positionOf(mine, theirs.keyAt(next) as Value) === undefined)
      yield added(written, next++, place);
  };
  for (let index = 0; index < mine.length; index++) {
    const childPlace = place.child(stored, index);
    const isNext = (): boolean => next < theirs.length && nameAt(written, next) === nameAt(stored, index);
    const found = isNext() ? next : positionOf(theirs, mine.keyAt(index) as Value);
    if (found === undefined) {
      yield { place: childPlace, what: () => "does not write this member under this name" };
      continue;
    }
    if (!isNext()) yield* addedBefore();
    if (!isNext()) yield { place: childPlace, what: () => "writes this member in another position" };
    next = Math.max(next, found + 1);
    yield* differences(mine.at(index).value, theirs.at(found).value, childPlace);
  }
  yield* addedBefore();
}
