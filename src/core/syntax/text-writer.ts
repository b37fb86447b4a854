import { type Container, type Entry, isContainer, isRun, type Piece, type Value } from "../value/value";
import { type Layout, layoutIn } from "./layout";
import { Output } from "./output";

/** One way of spelling values as text. */
export interface Notation {
  /** Writes a value that has no bytes in this notation yet. */
  spell(value: Value, writer: TextWriter): void;
  /** The notations of a container's keys and values, and what stands between the two. */
  inside(container: Container, writer: TextWriter): { key: Notation; value: Notation; between: string };
}

/** The spacing of a file, for what is added to it. */
export interface Style {
  /** Empty if the file is on one line. */
  newline: string;
  indent: string;
  colon: string;
  comma: string;
}

export const COMPACT: Style = { newline: "", indent: "", colon: ":", comma: "," };

/** Writes a tree as text: untouched values and the space between them are copied, and only the rest is spelled. */
export class TextWriter {
  readonly output = new Output();
  /** A line break with the current indentation; empty inside a container that is on one line. */
  private lineStart: string;

  constructor(readonly style: Style) {
    this.lineStart = style.newline;
  }

  /** What goes between two items of the container being written. */
  get separator(): string {
    return this.lineStart ? `,${this.lineStart}` : this.style.comma;
  }

  text(text: string): void {
    this.output.text(text);
  }

  write(value: Value, notation: Notation): void {
    const { origin } = value;
    if (origin?.notation === notation) {
      this.output.copy(origin.bytes, origin.start, origin.end);
      return;
    }
    const layout = isContainer(value) ? layoutIn(notation, value.entries.stored) : undefined;
    const length = isContainer(value) ? value.entries.length : 0;
    if (layout?.length && length) this.splice(value as Container, layout, notation);
    else if (layout?.length === length) this.output.copy(layout.bytes, layout.outer.start, layout.outer.end);
    else notation.spell(value, this);
  }

  /** Writes `count` items between brackets, in the file's style. */
  block(open: string, close: string, count: number, item: (index: number) => void): void {
    const outside = this.lineStart;
    this.lineStart &&= outside + this.style.indent;
    this.text(count ? open + this.lineStart : open);
    this.items(count, item);
    this.lineStart = outside;
    this.text(count ? outside + close : close);
  }

  items(count: number, item: (index: number) => void): void {
    for (let index = 0; index < count; index++) {
      if (index) this.text(this.separator);
      item(index);
    }
  }

  /** Writes a container's entries between brackets. */
  entries(open: string, close: string, container: Container, notation: Notation): void {
    const { entries } = container;
    this.block(open, close, entries.length, (index) => this.entry(entries.at(index), container, notation));
  }

  private entry({ key, value, slot }: Entry, container: Container, notation: Notation, layout?: Layout): void {
    const inside = notation.inside(container, this);
    if (key) {
      this.write(key, inside.key);
      if (layout && slot !== undefined) this.output.copy(layout.bytes, layout.keyEnd(slot), layout.valueStart(slot));
      else this.text(inside.between);
    }
    this.write(value, inside.value);
  }

  private splice(container: Container, layout: Layout, notation: Notation): void {
    const { bytes, outer } = layout;
    const outside = this.lineStart;
    this.lineStart = lineStartBefore(bytes, layout.entryStart(0));
    this.output.copy(bytes, outer.start, layout.entryStart(0));
    let previous: Piece | undefined;
    for (const piece of container.entries.pieces) {
      if (previous) this.gap(previous, piece, layout);
      if (isRun(piece)) this.output.copy(bytes, layout.entryStart(piece.from), layout.entryEnd(piece.to - 1));
      else this.entry(piece, container, notation, layout);
      previous = piece;
    }
    this.output.copy(bytes, layout.entryEnd(layout.length - 1), outer.end);
    this.lineStart = outside;
  }

  /** Reuses the gap after `previous` or before `next`: the longer, since that is the one with a comment if any. */
  private gap(previous: Piece, next: Piece, layout: Layout): void {
    const after = isRun(previous) ? previous.to : (previous.slot ?? -1) + 1;
    const before = isRun(next) ? next.from : (next.slot ?? 0);
    const sizeOf = (index: number): number =>
      index > 0 && index < layout.length ? layout.entryStart(index) - layout.entryEnd(index - 1) : 0;
    // A gap that an insertion splits goes with the entry that follows it.
    const index = isNew(next) || sizeOf(before) >= sizeOf(after) ? before : after;
    if (sizeOf(index)) this.output.copy(layout.bytes, layout.entryEnd(index - 1), layout.entryStart(index));
    else this.text(this.separator);
  }
}

const isNew = (piece: Piece): boolean => !isRun(piece) && piece.slot === undefined;

/** The line break and indentation just before `offset`; empty if other text comes first on that line. */
export function lineStartBefore(bytes: Buffer, offset: number): string {
  let start = offset;
  while (bytes[start - 1] === 0x20 || bytes[start - 1] === 0x09) start--;
  if (bytes[start - 1] !== 0x0a) return "";
  return bytes.toString("latin1", bytes[start - 2] === 0x0d ? start - 2 : start - 1, offset);
}
