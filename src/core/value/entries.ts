import { PieceTable } from "./piece-table";
import type { Type } from "./type";
import {
  type Container,
  containerValue,
  type Entries,
  type Entry,
  isContainer,
  type Stored,
  type Value,
} from "./value";

export function storedEntries(stored: Stored): Entries {
  return new PieceTable(stored.length ? [{ from: 0, to: stored.length }] : [], stored, stored);
}

export function newContainer(type: Type, entries: readonly Entry[]): Container {
  return containerValue(type, new PieceTable(entries));
}

export function newList(type: Type, items: readonly Value[]): Container {
  return newContainer(
    type,
    items.map((value) => ({ value })),
  );
}

/** Below this many bytes, reading a container again is cheaper than keeping it. */
export const WORTH_KEEPING = 2048;

/** Builds children on demand and keeps only large containers, so that a walk over a save stays in flat memory. */
export abstract class LazyChildren implements Stored {
  abstract readonly length: number;
  private kept?: Map<number, Value>;

  abstract key(index: number): Value | undefined;
  protected abstract read(index: number): Value;

  value(index: number): Value {
    const kept = this.kept?.get(index);
    if (kept) return kept;
    const value = this.read(index);
    if (isContainer(value) && value.origin && value.origin.end - value.origin.start > WORTH_KEEPING) {
      this.kept ??= new Map();
      this.kept.set(index, value);
    }
    return value;
  }
}
