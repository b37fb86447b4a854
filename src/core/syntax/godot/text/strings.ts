import { hasEscape, LETTER_ESCAPES } from "../../json/strings";

const MARK = "\ufeff";
const ESCAPES: Record<string, string> = { "\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r" };
const ESCAPE = /\\(u[dD][89abAB]..\\u....|u....|U......|.)/gs;

function codePointOf(escaped: string): number {
  const units = escaped
    .slice(1)
    .split("\\u")
    .map((digits) => Number.parseInt(digits, 16));
  return units.length === 2 ? (String.fromCharCode(...units).codePointAt(0) as number) : units[0];
}

/**
 * The text of a checked string token as Godot loads it. When the engine reads straight from a file (`isStreamed`) it
 * decodes UTF-8 after the escapes, which destroys any escape above U+007F, and drops a leading byte order mark.
 */
export function readString(
  bytes: Buffer,
  start: number,
  end: number,
  isStreamed: boolean,
): { text: string; isMisread: boolean } {
  let isMisread = false;
  let text = bytes.toString("utf8", start + 1, end - 1);
  if (hasEscape(bytes, start, end)) {
    const unescaped = bytes.toString("latin1", start + 1, end - 1).replace(ESCAPE, (_, escaped: string) => {
      if (escaped.length === 1) return LETTER_ESCAPES[escaped] ?? escaped;
      const point = codePointOf(escaped);
      const isValid = point > 0 && point <= 0x10ffff;
      isMisread ||= !isValid || (isStreamed && point > 0x7f);
      if (isStreamed) return isValid && point <= 0xff ? String.fromCharCode(point) : " ";
      return Buffer.from(String.fromCodePoint(isValid ? point : 0xfffd)).toString("latin1");
    });
    text = Buffer.from(unescaped, "latin1").toString();
  }
  return { text: isStreamed && text.startsWith(MARK) ? text.slice(1) : text, isMisread };
}

/** Line breaks are escaped, so that a change of line ends cannot alter them. No other control character is: `\a` and `\v` load as letters. */
export function spellString(text: string, isStreamed: boolean): string {
  const spare = isStreamed && text.startsWith(MARK) ? MARK : "";
  return `"${spare}${text.replace(/[\\"\n\r]/g, (character) => ESCAPES[character])}"`;
}
