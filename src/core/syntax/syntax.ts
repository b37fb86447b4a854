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

/** The start of some bytes that were cut short, made whole. It may still not parse. */
export interface Closing {
  readonly bytes: Buffer;
  /** Whether the value read from here had not ended when the bytes did. */
  isOpen(origin: Origin): boolean;
  /** Whether the type of the value read from here was cut off, and is a guess. */
  isGuessed?(origin: Origin): boolean;
  /** The last value may be only the start of the real one. */
  readonly endsIn?: "string" | "number";
}

export interface Syntax {
  /** For the header and reports. */
  readonly title: string;
  /** Who reads it, for messages. Left out when that is not known, so that nothing is certain about what loads. */
  readonly reader?: string;
  /** Its reader fills the game's classes, whose types the file does not show. */
  readonly fillsClasses?: boolean;
  /** Present if the syntax is text: which byte order marks its reader takes, and what it loses by reading past one. */
  readonly marks?: { readonly utf8: boolean; readonly utf16: boolean; readonly utf8Loses?: string };
  /** Loading such a file always makes objects, and runs the scripts that it names or holds. */
  readonly loadsObjects?: boolean;
  /** A quick look at the start, to say whether the bytes are meant to be in this syntax, even if they are damaged. */
  resembles?(bytes: Buffer): boolean;
  /** Whole records that start before `limit`, of which no header or trailer may take a part. */
  recordsIn?(bytes: Buffer, limit: number): [start: number, end: number] | undefined;
  /** Throws a SaveError that says where and why, if the bytes cannot be read. */
  parse(bytes: Buffer): Parsed;
  /** For bytes that were cut short, those that keep the most first. `like` is an older copy. Left out, brackets are closed. */
  closings?(bytes: Buffer, like?: Value): Iterable<Closing>;
}
