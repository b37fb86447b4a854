import { isUtf8 } from "node:buffer";
import { Damage, type Problem, SaveError, shorten } from "../problem";
import { oncePerBuffer } from "./once";
import { positionIn } from "./position";

export const CUT_REMEDY = "If the game was still saving, open it again; otherwise restore a backup";

/** What the scanners of all text syntaxes say when they cannot go on. */
export abstract class TextScanner {
  constructor(readonly bytes: Buffer) {}

  abstract wordEnd(start: number): number;

  /** How many zero bytes the text ends with. */
  zerosAtEnd(): number {
    let end = this.bytes.length;
    while (end > 0 && this.bytes[end - 1] === 0) end--;
    return this.bytes.length - end;
  }

  cutShort(inside: string, start: number): SaveError {
    const zeros = this.zerosAtEnd();
    const ending = zeros ? `turns into ${zeros} zero bytes` : "is cut short";
    return new Damage(`the text ${ending} inside ${inside} that starts at byte ${start}`, CUT_REMEDY, {
      offset: this.bytes.length - zeros,
    }).of("cut");
  }

  unexpected(offset: number, wanted: string): SaveError {
    const found = this.bytes.toString(
      "utf8",
      offset,
      Math.min(offset + 40, Math.max(offset + 1, this.wordEnd(offset))),
    );
    return new SaveError(
      `${wanted} should come here, but the text has ${JSON.stringify(shorten(found, 20))}`,
      "Correct it in a text editor, or restore a backup",
      positionIn(this.bytes, offset),
    );
  }
}

/** Both the reader and the checksum ask. */
export const isValidText = oncePerBuffer(isUtf8);

export function encodingProblems(text: Buffer): Problem[] {
  if (isValidText(text)) return [];
  const message =
    "The text is not valid UTF-8, so some characters load as U+FFFD. It was saved in a code page, or a byte is damaged; type them again or restore a backup.";
  const decoded = text.toString();
  const offset = Buffer.byteLength(decoded.slice(0, decoded.indexOf("\ufffd")));
  return [{ severity: "warning", fault: "code-page", message, ...positionIn(text, offset) }];
}
