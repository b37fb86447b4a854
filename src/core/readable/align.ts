import { inlineJson } from "./format";
import { isJsonNumber, itemAt, type Json, type Sequence, sameJson } from "./json";

const isScalar = (json: Json): boolean => typeof json !== "object" || json === null || isJsonNumber(json);

/** For each item of an edited list, the index of the old item that it is or was typed over, if there is one. */
export function alignItems(edited: Sequence<Json>, old: Sequence<Json>): (number | undefined)[] {
  const pairs = new Array<number | undefined>(edited.length).fill(undefined);
  if (edited.length === 1 && old.length === 1) return [0];
  let [start, editedEnd, oldEnd] = [0, edited.length, old.length];
  const same = (index: number, oldIndex: number): boolean => sameJson(itemAt(edited, index), itemAt(old, oldIndex));
  for (; start < editedEnd && start < oldEnd && same(start, start); start++) pairs[start] = start;
  while (editedEnd > start && oldEnd > start && same(editedEnd - 1, oldEnd - 1)) pairs[--editedEnd] = --oldEnd;

  const range = (end: number): number[] => Array.from({ length: end - start }, (_, index) => start + index);
  const [editedRest, oldRest] = [range(editedEnd), range(oldEnd)];
  const pairInOrder = (indexes: number[], oldIndexes: number[]): void => {
    for (const [order, index] of indexes.entries()) pairs[index] = oldIndexes[order];
  };
  if (editedRest.length === 1 && oldRest.length === 1) {
    pairInOrder(editedRest, oldRest);
    return pairs;
  }

  const byText = new Map<string, number[]>();
  for (const oldIndex of oldRest.toReversed()) {
    const text = inlineJson(itemAt(old, oldIndex));
    if (!byText.get(text)?.push(oldIndex)) byText.set(text, [oldIndex]);
  }
  for (const index of editedRest) pairs[index] = byText.get(inlineJson(itemAt(edited, index)))?.pop();
  const unpaired = editedRest.filter((index) => pairs[index] === undefined);
  if (unpaired.length === 0 || editedRest.length !== oldRest.length) return pairs;

  // In a record such as [1.0, 2], a number that equals its neighbour's old value has not moved.
  if (editedRest.every((index) => isScalar(itemAt(edited, index)))) pairInOrder(editedRest, oldRest);
  else
    pairInOrder(
      unpaired,
      [...byText.values()].flat().sort((a, b) => a - b),
    );
  return pairs;
}
