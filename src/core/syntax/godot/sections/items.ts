import { SaveError } from "../../../problem";
import { aType, STRING } from "../../../value/type";
import { type Entry, isRun, type Piece, type TextValue, type Value } from "../../../value/value";
import type { Assignment } from "./scan";
import type { Section } from "./tree";

/** One key of a section that is being written. */
export interface Item {
  /** Left out if the stored assignment is untouched. */
  entry?: Entry;
  /** The stored assignment that has this key, and its position in its section. */
  old?: Assignment;
  slot?: number;
  isRemoved?: boolean;
}

export function nameOf({ key }: Entry): string {
  if (key?.kind === "text" && key.type === STRING) return key.text;
  throw new SaveError(
    `the name of a section or key is a String, not ${aType((key as Value).type)}`,
    "Use a plain name",
  );
}

export const entryOf = (section: Section, slot: number): Entry => ({
  key: section.key(slot),
  value: section.value(slot),
});

export function itemsOf(pieces: readonly Piece[], section: Section): Item[] {
  const items: Item[] = [];
  for (const piece of pieces) {
    if (isRun(piece)) {
      for (let slot = piece.from; slot < piece.to; slot++) items.push({ slot, old: section.assignments[slot] });
      continue;
    }
    const { slot } = piece;
    const keepsKey = slot !== undefined && nameOf(piece) === (section.key(slot) as TextValue).text;
    items.push(keepsKey ? { entry: piece, slot, old: section.assignments[slot] } : { entry: piece });
  }
  return items;
}

/** `keys`, with an item in the place of each of the section's assignments that is no longer among them. */
export function withRemoved(keys: Item[], section: Section): Item[] {
  const isKept = new Uint8Array(section.length);
  for (const { slot } of keys) if (slot !== undefined) isKept[slot] = 1;
  const items: Item[] = [];
  let next = section.fieldCount;
  const addRemovedBefore = (slot: number): void => {
    for (; next < slot; next++) if (!isKept[next]) items.push({ old: section.assignments[next], isRemoved: true });
  };
  for (const item of keys) {
    addRemovedBefore(item.slot ?? 0);
    items.push(item);
  }
  addRemovedBefore(section.length);
  return items;
}
