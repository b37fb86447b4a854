import type { Type } from "./type";
import {
  type Container,
  containerValue,
  type Entries,
  type Entry,
  isContainer,
  isRun,
  type Piece,
  type Stored,
  type Value,
} from "./value";

const sizeOf = (piece: Piece): number => (isRun(piece) ? piece.to - piece.from : 1);

/** A piece table: an edit costs the same in a list of ten and of a million, and untouched runs are copied whole. */
class PieceTable implements Entries {
  readonly length: number;
  /** Where each piece starts. Left out when there is one piece, or no run. */
  private readonly starts?: number[];

  constructor(
    readonly pieces: readonly Piece[],
    readonly stored?: Stored,
    private keys?: object,
  ) {
    const starts: number[] | undefined = stored && pieces.length > 1 && pieces.some(isRun) ? [] : undefined;
    let length = 0;
    for (const piece of pieces) {
      starts?.push(length);
      length += sizeOf(piece);
    }
    this.length = length;
    this.starts = starts;
  }

  get keysIdentity(): object {
    this.keys ??= {};
    return this.keys;
  }

  at(index: number): Entry {
    const found = this.find(index);
    const piece = this.pieces[found];
    if (!isRun(piece)) return piece;
    const slot = piece.from + index - this.startOf(found);
    const stored = this.stored as Stored;
    return { key: stored.key(slot), value: stored.value(slot), slot };
  }

  valueAt(index: number): Value {
    const found = this.find(index);
    const piece = this.pieces[found];
    return isRun(piece) ? (this.stored as Stored).value(piece.from + index - this.startOf(found)) : piece.value;
  }

  keyAt(index: number): Value | undefined {
    const found = this.find(index);
    const piece = this.pieces[found];
    return isRun(piece) ? this.stored?.key(piece.from + index - this.startOf(found)) : piece.key;
  }

  *[Symbol.iterator](): Iterator<Entry> {
    for (let index = 0; index < this.length; index++) yield this.at(index);
  }

  sharedWith(other: Entries, index: number, otherIndex: number): number {
    if (!(other instanceof PieceTable) || index >= this.length || otherIndex >= other.length) return 0;
    const [mine, theirs] = [this.pieceFrom(index), other.pieceFrom(otherIndex)];
    if (!isRun(mine) || !isRun(theirs)) return mine === theirs ? 1 : 0;
    return this.stored === other.stored && mine.from === theirs.from ? Math.min(mine.to, theirs.to) - mine.from : 0;
  }

  withValue(index: number, value: Value): Entries {
    const pieces = this.replacing(index, 1, [{ ...this.at(index), value }]);
    return new PieceTable(pieces, this.stored, this.keysIdentity);
  }

  mapValues(change: (value: Value, index: number) => Value): Entries {
    const pieces: Piece[] = [];
    let untouchedFrom = 0;
    for (let index = 0; index < this.length; index++) {
      const entry = this.at(index);
      const value = change(entry.value, index);
      if (value === entry.value) continue;
      this.appendRange(pieces, untouchedFrom, index);
      pieces.push({ ...entry, value });
      untouchedFrom = index + 1;
    }
    if (untouchedFrom === 0) return this;
    this.appendRange(pieces, untouchedFrom, this.length);
    return new PieceTable(pieces, this.stored, this.keysIdentity);
  }

  splice(index: number, removed: number, added: readonly Entry[] = []): Entries {
    return new PieceTable(this.replacing(index, removed, added), this.stored);
  }

  rebuilt(entries: readonly (Entry | number)[]): Entries {
    if (entries.length === this.length && entries.every((entry, index) => entry === index)) return this;
    const pieces: Piece[] = [];
    for (let index = 0; index < entries.length; ) {
      const first = entries[index++];
      if (typeof first !== "number") {
        pieces.push(first);
        continue;
      }
      let end = first + 1;
      for (; entries[index] === end; end++) index++;
      this.appendRange(pieces, first, end);
    }
    return new PieceTable(pieces, this.stored);
  }

  private replacing(index: number, removed: number, added: readonly Entry[]): Piece[] {
    const pieces: Piece[] = [];
    this.appendRange(pieces, 0, index);
    for (const entry of added) pieces.push(entry);
    this.appendRange(pieces, index + removed, this.length);
    return pieces;
  }

  private appendRange(pieces: Piece[], from: number, to: number): void {
    if (from >= to) return;
    for (let found = this.find(from); found < this.pieces.length && this.startOf(found) < to; found++) {
      const piece = this.pieces[found];
      const start = this.startOf(found);
      if (!isRun(piece)) pieces.push(piece);
      else
        pieces.push({ from: piece.from + Math.max(0, from - start), to: Math.min(piece.to, piece.from + to - start) });
    }
  }

  /** The piece that holds `index`, cut so that it starts there. */
  private pieceFrom(index: number): Piece {
    const found = this.find(index);
    const piece = this.pieces[found];
    return isRun(piece) ? { from: piece.from + index - this.startOf(found), to: piece.to } : piece;
  }

  private startOf(piece: number): number {
    return this.starts ? this.starts[piece] : piece;
  }

  private find(index: number): number {
    if (!this.starts) return this.pieces.length === 1 ? 0 : index;
    let low = 0;
    let high = this.starts.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.starts[middle] <= index) low = middle;
      else high = middle - 1;
    }
    return low;
  }
}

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
const WORTH_KEEPING = 2048;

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
