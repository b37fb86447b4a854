import { inlineJson } from "./format";
import { isJsonNumber, itemAt, type Json, type Sequence, sameJson } from "./json";

/** For each item of an edited list. */
interface Pairing {
  /** The index of the old item that it is or was typed over, if there is one. */
  pairs: (number | undefined)[];
  /** 1 if it is that item, unchanged and still in order. */
  isUntouched: Uint8Array;
}

const isScalar = (json: Json): boolean => typeof json !== "object" || json === null || isJsonNumber(json);
export const range = (from: number, to: number): number[] =>
  Array.from({ length: to - from }, (_, index) => from + index);

export function alignItems(edited: Sequence<Json>, old: Sequence<Json>): Pairing {
  const pairs = new Array<number | undefined>(edited.length).fill(undefined);
  const isUntouched = new Uint8Array(edited.length);
  if (edited.length === 1 && old.length === 1) return { pairs: [0], isUntouched };
  const pairIfSame = (index: number, oldIndex: number): boolean => {
    if (!sameJson(itemAt(edited, index), itemAt(old, oldIndex))) return false;
    pairs[index] = oldIndex;
    isUntouched[index] = 1;
    return true;
  };
  let [start, editedEnd, oldEnd] = [0, edited.length, old.length];
  while (start < editedEnd && start < oldEnd && pairIfSame(start, start)) start++;
  for (; editedEnd > start && oldEnd > start && pairIfSame(editedEnd - 1, oldEnd - 1); oldEnd--) editedEnd--;

  const isEven = editedEnd === oldEnd;
  const editedRest = range(start, editedEnd).filter((index) => !(isEven && index > start && pairIfSame(index, index)));
  const oldRest = isEven ? editedRest : range(start, oldEnd);
  const pairInOrder = (indexes: number[], oldIndexes: number[]): Pairing => {
    for (const [order, index] of indexes.entries()) pairs[index] = oldIndexes[order];
    return { pairs, isUntouched };
  };
  if (isEven && editedRest.length === 1) return pairInOrder(editedRest, oldRest);

  const byText = new Map<string, number[]>();
  for (const oldIndex of oldRest.toReversed()) {
    const text = inlineJson(itemAt(old, oldIndex));
    if (!byText.get(text)?.push(oldIndex)) byText.set(text, [oldIndex]);
  }
  for (const index of editedRest) pairs[index] = byText.get(inlineJson(itemAt(edited, index)))?.pop();

  const unpaired = editedRest.filter((index) => pairs[index] === undefined);
  if (unpaired.length === 0 || !isEven) return { pairs, isUntouched };
  // In a record such as [1.0, 2], a number that equals its neighbour's old value has not moved.
  if (editedRest.every((index) => isScalar(itemAt(edited, index)))) return pairInOrder(editedRest, oldRest);
  return pairInOrder(
    unpaired,
    [...byText.values()].flat().sort((a, b) => a - b),
  );
}
