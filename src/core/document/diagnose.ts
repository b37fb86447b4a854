import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { counted, Damage } from "../problem";

const RESTORE = "The game was probably stopped while saving; restore a backup";

/** Damage that looks the same in every format, and explains more than a parser's complaint would. */
export function diagnose(bytes: Buffer): Damage | undefined {
  if (bytes.length === 0) return new Damage("the file is empty", RESTORE, { offset: 0 }).of("empty");
  if (bytes.every((byte) => byte === 0)) {
    return new Damage(`the file is zero-filled: all of its ${counted(bytes.length, "byte")} are zero`, RESTORE, {
      offset: 0,
    }).of("zero-filled");
  }
  if (utf16Order(bytes)) {
    return new Damage(
      "the file is UTF-16 without a byte order mark",
      "Repair it, or save it as UTF-8 in a text editor",
      {
        offset: 0,
      },
    ).of("utf-16");
  }
  return undefined;
}

function utf16Order(bytes: Buffer): string | undefined {
  const start = bytes.toString("latin1", 0, 8);
  return /^(\0[\t-~]){4}/.test(start) ? "utf-16be" : /^([\t-~]\0){4}/.test(start) ? "utf-16le" : undefined;
}

/** The text of bytes that are whole UTF-16, with or without a byte order mark. */
export function utf16Text(bytes: Buffer): string | undefined {
  const encoding = getBOMEncoding(bytes) ?? utf16Order(bytes);
  const text = encoding && encoding !== "utf-8" ? new TextDecoder(encoding).decode(bytes) : undefined;
  return text?.includes("\ufffd") ? undefined : text;
}
