import type { Problem } from "../problem";
import type { Rules } from "../value/rules";
import type { Origin, Value } from "../value/value";

/** With `loadsAnyway`, the reader does not stop at it but loses data. */
export interface TextProblem extends Problem {
  loadsAnyway?: boolean;
}

/** Bytes that a syntax has read, with what it needs to write them back. */
export interface Parsed {
  readonly root: Value;
  readonly rules: Rules;
  /** What is wrong with the text as a whole. An error means that the game's own reader stops at it. */
  readonly problems: readonly TextProblem[];
  /** Bytes for `root`. Whatever it shares with what was read is copied, not spelled again. */
  write(root: Value): Buffer;
  /**
   * The offsets, in ascending order, of values that may have a flaw, a repeated key or the wrong type.
   * It may list too many: its purpose is to spare building all the others.
   */
  suspects(): number[];
  /** Lets a string that holds a whole document be read and rewritten as bytes, without becoming a JavaScript string. */
  readonly quoting?: {
    contentOf(token: Origin): Buffer;
    respell(token: Origin, oldContent: Buffer, content: Buffer): Origin;
  };
}

export interface Syntax {
  /** For the header and reports. */
  readonly title: string;
  /** Who reads it, for messages. Left out when that is not known, so that nothing is certain about what loads. */
  readonly reader?: string;
  /** Present if the syntax is text: which byte order marks its reader takes, and what it loses by reading past one. */
  readonly marks?: { readonly utf8: boolean; readonly utf16: boolean; readonly utf8Loses?: string };
  /** A quick look at the start, to say whether the bytes are meant to be in this syntax, even if they are damaged. */
  resembles?(bytes: Buffer): boolean;
  /** Throws a SaveError that says where and why, if the bytes cannot be read. */
  parse(bytes: Buffer): Parsed;
}
