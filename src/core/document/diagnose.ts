import { counted, Damage } from "../problem";

const RESTORE = "The game was probably stopped while saving; restore a backup";

/** Damage that looks the same in every format, and explains more than a parser's complaint would. */
export function diagnose(bytes: Buffer): Damage | undefined {
  if (bytes.length === 0) return new Damage("the file is empty", RESTORE, { offset: 0 });
  if (bytes.every((byte) => byte === 0)) {
    return new Damage(`the file is zero-filled: all of its ${counted(bytes.length, "byte")} are zero`, RESTORE, {
      offset: 0,
    });
  }
  if (/^(\0[\t-~]){4}|^([\t-~]\0){4}/.test(bytes.toString("latin1", 0, 8))) {
    return new Damage("the file is UTF-16 without a byte order mark", "Save it as UTF-8 in a text editor", {
      offset: 0,
    });
  }
  return undefined;
}
