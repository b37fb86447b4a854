import type { Stored } from "../value/value";

/** Where a stored container's entries lie in a text, so that the text between them can be kept. */
export interface Layout extends Stored {
  readonly notation: object;
  readonly bytes: Buffer;
  readonly outer: { readonly start: number; readonly end: number };
  entryStart(index: number): number;
  keyEnd(index: number): number;
  valueStart(index: number): number;
  entryEnd(index: number): number;
}

export function layoutIn(notation: object, stored: Stored | undefined): Layout | undefined {
  return (stored as Layout | undefined)?.notation === notation ? (stored as Layout) : undefined;
}
