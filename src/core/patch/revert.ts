import { findChild } from "../readable/from-json";
import { type Container, type Value, withEntries } from "../value/value";
import { alignmentOf, type Change } from "./changes";
import { lookupSite, replacedAt } from "./path";

/** `root` with one of its changes taken back. The old value returns with its own bytes. */
export function revertChange(root: Value, change: Change): Value {
  const path = change.place.segments;
  if (change.kind === "replaced") return replacedAt(root, path, change.before);
  if (change.kind === "reordered") return replacedAt(root, path, inOldOrder(change.before, change.after));
  const parent = change.parent as Container;
  const entries =
    change.kind === "added"
      ? parent.entries.splice(findChild(parent, change.place.segment, lookupSite()) as number, 1)
      : parent.entries.splice(placeOfRemoved(change.from, change.index, parent), 0, [
          change.from.entries.at(change.index),
        ]);
  return replacedAt(root, path.slice(0, -1), withEntries(parent, entries));
}

/** Where the entry that `before` has at `index` belongs among those that `after` has. */
function placeOfRemoved(before: Container, index: number, after: Container): number {
  const { removed, added } = alignmentOf(before, after);
  let place = index - removed.filter((other) => other < index).length;
  for (const other of added) if (other < place) place++;
  return Math.min(place, after.entries.length);
}

function inOldOrder(before: Container, after: Container): Container {
  const moves = alignmentOf(before, after).pairs.filter(({ moved }) => moved);
  let { entries } = after;
  for (const move of moves.toReversed()) entries = entries.splice(move.after, 1);
  for (const move of moves.toSorted((a, b) => a.before - b.before)) {
    entries = entries.splice(Math.min(move.before, entries.length), 0, [after.entries.at(move.after)]);
  }
  return withEntries(after, entries);
}
