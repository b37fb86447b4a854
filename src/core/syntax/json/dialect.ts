import type { Rules } from "../../value/rules";

/** Text that is not JSON but that some reader takes. The scanner takes all of it and notes where. */
export const QUIRKS = {
  comment: "a comment",
  singleQuotes: "a string in single quotes",
  bareName: "a name without quotes",
  containerKey: "an object or list as a key",
  trailingComma: "a comma before a closing bracket",
  rawControl: "an unescaped control character in a string",
  rawZero: "a zero byte in a string",
  controlSpace: "a control character between values",
  escapedApostrophe: "the escape \\'",
  unknownEscape: "an unknown escape such as \\v",
  loneSurrogate: "half of a surrogate pair",
  leadingZero: "a number with a leading zero",
  endsInPoint: "a number with no digit after its point",
  startsWithPoint: "a number that starts with its point",
  minusPoint: "a negative number with no digit before its point",
  hex: "a hexadecimal number",
  nonFinite: "a bare NaN or Infinity",
  blankLine: "a blank line among its records",
  zeroPadding: "zero bytes after the end",
  textAfterZero: "text after a zero byte",
} as const;

export type Quirk = keyof typeof QUIRKS;

/** How one family of readers and writers differs from JSON. */
export interface Dialect {
  /** Who reads it, for messages. Left out when the game is not known, so that no quirk is certain to stop it. */
  readonly reader?: string;
  readonly readsUtf16?: boolean;
  readonly accepts: readonly Quirk[];
  readonly maxDepth: number;
  /** `010` is eight. */
  readonly octal?: boolean;
  /** `\u0000` reads as U+FFFD. */
  readonly replacesZero?: boolean;
  /** Characters that are written as escapes, beyond those that JSON requires. */
  readonly alsoEscapes?: RegExp;
  readonly decodeStrayBytes?: (bytes: Buffer) => string;
  readNumber(text: string): number;
  /** A spelling of a float that the reader takes. `text` is how it was typed. */
  spellFloat(value: number, text: string): string;
  readonly rules: Rules;
}
