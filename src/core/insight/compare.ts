import { type Change, changesBetween } from "../patch/changes";
import { itemName } from "../patch/item-name";
import { type Path, parsePath, valueAt } from "../patch/path";
import { shorten } from "../problem";
import { printable } from "../readable/format";
import { type Place, pointerOf } from "../readable/place";
import { preview } from "../readable/to-json";
import type { Save } from "../save/save";
import type { Value } from "../value/value";
import { momentOf } from "./time";

/** Two saves, ready to be compared. */
export interface Comparison {
  before: Value;
  after: Value;
  isHidden(place: Place, value: Value): boolean;
}

/** Where a save's own data is, without the envelope around it. */
function payloadOf({ root, format }: Save): Value {
  const [inner] = format.embedded ?? [];
  return (inner && valueAt(root, parsePath(inner.at))) ?? root;
}

/** `hideVolatile` hides what differs between any two saves: digests and timestamps. */
export function comparisonOf(before: Save, after: Save, hideVolatile: boolean): Comparison {
  const envelopePath = ({ format }: Save): string | undefined => format.embedded?.[0]?.at;
  const [left, right] =
    envelopePath(before) === envelopePath(after) ? [before.root, after.root] : [payloadOf(before), payloadOf(after)];
  const isDigest = digestTest(before.seal.path, after.seal.path);
  return {
    before: left,
    after: right,
    isHidden: (place, value) => hideVolatile && (isDigest(place) || momentOf(value, place.segment) !== undefined),
  };
}

export function digestTest(...paths: (Path | undefined)[]): (place: Place) => boolean {
  return (place) => paths.some((path) => path && path.at(-1) === place.segment && pointerOf(path) === place.path);
}

export function* visibleChanges({ before, after, isHidden }: Comparison): Generator<Change> {
  for (const change of changesBetween(before, after)) {
    if (!isHidden(change.place, change.kind === "removed" ? change.before : change.after)) yield change;
  }
}

/** A line for each change, up to `limit`, and one more if there are others. */
export function listChanges(comparison: Comparison, limit: number): string[] {
  const lines: string[] = [];
  for (const change of visibleChanges(comparison)) {
    if (lines.length === limit) return [...lines, "… and more"];
    lines.push(printable(describeChange(change, comparison.after)));
  }
  return lines;
}

const PREVIEW_LENGTH = 80;

/** One line for a ticket: `/body/gold: 1250 → 999`. */
export function describeChange(change: Change, root: Value): string {
  const show = (value: Value): string => preview(value, PREVIEW_LENGTH);
  const where = `${change.place.path || "/"}${nearestName(change, root)}`;
  switch (change.kind) {
    case "added":
      return `${where}: added ${show(change.after)}`;
    case "removed":
      return `${where}: removed ${show(change.before)}`;
    case "reordered":
      return `${where}: reordered`;
    default: {
      const [from, to] = [change.before.type.name, change.after.type.name];
      return `${where}: ${show(change.before)} → ${show(change.after)}${from === to ? "" : ` (${from} to ${to})`}`;
    }
  }
}

/** An index says little in a ticket, so the item that a change is inside is named too. */
function nearestName({ place }: Change, root: Value): string {
  for (let inside = place.parent; inside?.parent; inside = inside.parent) {
    const item = /^\d+$/.test(inside.segment) ? valueAt(root, inside.segments) : undefined;
    const name = item && itemName(item);
    if (name) return ` (${shorten(name, 40)})`;
  }
  return "";
}
