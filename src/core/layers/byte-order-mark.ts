import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { SaveError } from "../problem";
import type { Unwrapped } from "./layer";

const MARK = "\ufeff";

/** Text that starts with a byte order mark, as UTF-8 without one. Undefined if there is no mark. */
export function unwrapMarkedText(bytes: Buffer): (Unwrapped & { utf16: boolean }) | undefined {
  const encoding = getBOMEncoding(bytes);
  if (!encoding) return undefined;
  if (encoding === "utf-8") {
    const mark = Buffer.from(MARK);
    return {
      inner: bytes.subarray(mark.length),
      label: "BOM",
      utf16: false,
      wrap: (inner) => Buffer.concat([mark, inner]),
    };
  }
  let text: string;
  try {
    // Fatal, because a replacement character would be written back over the player's data.
    text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new SaveError("the file starts as UTF-16 but is cut short or damaged", "Restore a backup", { offset: 0 });
  }
  return {
    inner: Buffer.from(text),
    label: "UTF-16",
    utf16: true,
    wrap(inner) {
      const littleEndian = Buffer.from(MARK + inner.toString(), "utf16le");
      return encoding === "utf-16be" ? littleEndian.swap16() : littleEndian;
    },
  };
}

/** Bytes that spell other bytes in ASCII, without the mark and blank space that an editor may have put around them. */
export function unwrapAscii(bytes: Buffer): { text: string; start: number; wrap(text: string): Buffer } {
  const marked = unwrapMarkedText(bytes);
  const whole = (marked?.inner ?? bytes).toString("latin1");
  const start = whole.length - whole.trimStart().length;
  const text = whole.trim();
  const [before, after] = [whole.slice(0, start), whole.slice(start + text.length)];
  return {
    text,
    start,
    wrap(newText) {
      const plain = Buffer.from(before + newText + after, "latin1");
      return marked ? marked.wrap(plain, plain) : plain;
    },
  };
}

const START_LENGTH = 512;

/** The first few hundred characters, one for each byte of UTF-8, whatever mark comes first. */
export function startOfText(bytes: Buffer): string {
  const start = bytes.subarray(0, START_LENGTH);
  const encoding = getBOMEncoding(start);
  return (encoding ? Buffer.from(new TextDecoder(encoding).decode(start)) : start).toString("latin1");
}
