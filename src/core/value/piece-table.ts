import { countBelow } from "../sorted";
import { keysAfterSplice } from "./keys";
import { itemAt, lengthOf, piecesOf, type Rope, ropeOf, sizeOf, spliced } from "./rope";
import { type Entries, type Entry, isRun, type Piece, type Stored, type Value } from "./value";

/** A piece table: an edit costs the same in a list of ten and of a million, and untouched runs are copied whole. */
export class PieceTable implements Entries {
  readonly length: number;
  /** Where each piece starts. Left out when there is one piece, or no run. */
  private readonly starts?: number[];

  constructor(
    readonly pieces: readonly Piece[],
    readonly stored?: Stored,
    private keys?: object,
  ) {
    const starts: number[] | undefined = pieces.length > 1 && pieces.some(isRun) ? [] : undefined;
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
    if (other instanceof Overlay) return this.sharedWith(other.table, index, otherIndex);
    if (!(other instanceof PieceTable) || index >= this.length || otherIndex >= other.length) return 0;
    const [mine, theirs] = [this.pieceFrom(index), other.pieceFrom(otherIndex)];
    if (!isRun(mine) || !isRun(theirs)) return mine === theirs ? 1 : 0;
    return this.stored === other.stored && mine.from === theirs.from ? Math.min(mine.to, theirs.to) - mine.from : 0;
  }

  withValue(index: number, value: Value): Entries {
    return this.edited(index, 1, [{ ...this.at(index), value }], this.keysIdentity);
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
    return this.edited(index, removed, added, keysAfterSplice(this, index, removed, added));
  }

  rebuilt(entries: readonly (Entry | number)[]): Entries {
    if (entries.length === this.length && entries.every((entry, index) => entry === index)) return this;
    const pieces: Piece[] = [];
    for (let index = 0; index < entries.length;) {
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

  /** A table of `pieces` whose runs count positions in this one. */
  arranged(pieces: readonly Piece[], keys: object): PieceTable {
    const own: Piece[] = [];
    for (const piece of pieces) {
      if (isRun(piece)) this.appendRange(own, piece.from, piece.to);
      else own.push(piece);
    }
    return new PieceTable(own, this.stored, keys);
  }

  private edited(index: number, removed: number, added: readonly Entry[], keys?: object): Entries {
    if (this.pieces.length > FEW_PIECES)
      return new Overlay(this, spliced(ropeOf<Entry>({ from: 0, to: this.length }), index, removed, added), keys);
    const pieces: Piece[] = [];
    this.appendRange(pieces, 0, index);
    for (const entry of added) pieces.push(entry);
    this.appendRange(pieces, index + removed, this.length);
    return new PieceTable(pieces, this.stored, keys);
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
    return countBelow(this.starts, index + 1) - 1;
  }
}

/** Up to this many pieces, copying them all for an edit is as quick as anything. */
const FEW_PIECES = 256;

/** Edits to a table of many pieces, kept apart so that a long patch does not copy all of those for each one. */
class Overlay implements Entries {
  readonly length: number;
  readonly stored?: Stored;
  private merged?: PieceTable;

  /** The runs of `edits` count positions in `base`. */
  constructor(
    private readonly base: PieceTable,
    private readonly edits: Rope<Entry>,
    readonly keysIdentity: object = {},
  ) {
    this.length = lengthOf(edits);
    this.stored = base.stored;
  }

  get table(): PieceTable {
    this.merged ??= this.base.arranged(piecesOf(this.edits), this.keysIdentity);
    return this.merged;
  }

  get pieces(): readonly Piece[] {
    return this.table.pieces;
  }

  at(index: number): Entry {
    const item = itemAt(this.edits, index) as Entry | number;
    return typeof item === "number" ? this.base.at(item) : item;
  }

  valueAt(index: number): Value {
    const item = itemAt(this.edits, index) as Entry | number;
    return typeof item === "number" ? this.base.valueAt(item) : item.value;
  }

  keyAt(index: number): Value | undefined {
    const item = itemAt(this.edits, index) as Entry | number;
    return typeof item === "number" ? this.base.keyAt(item) : item.key;
  }

  [Symbol.iterator](): Iterator<Entry> {
    return this.table[Symbol.iterator]();
  }

  sharedWith(other: Entries, index: number, otherIndex: number): number {
    return this.table.sharedWith(other, index, otherIndex);
  }

  withValue(index: number, value: Value): Entries {
    return this.edited(index, 1, [{ ...this.at(index), value }], this.keysIdentity);
  }

  mapValues(change: (value: Value, index: number) => Value): Entries {
    const changed = this.table.mapValues(change);
    return changed === this.table ? this : changed;
  }

  splice(index: number, removed: number, added: readonly Entry[] = []): Entries {
    return this.edited(index, removed, added, keysAfterSplice(this, index, removed, added));
  }

  rebuilt(entries: readonly (Entry | number)[]): Entries {
    const changed = this.table.rebuilt(entries);
    return changed === this.table ? this : changed;
  }

  private edited(index: number, removed: number, added: readonly Entry[], keys?: object): Entries {
    return new Overlay(this.base, spliced(this.edits, index, removed, added), keys);
  }
}
