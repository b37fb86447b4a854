import type { Position } from "../problem";

const NEWLINE = 0x0a;

export function positionIn(text: Buffer, offset: number): Position {
  let [line, lineStart] = [1, 0];
  for (let found = text.indexOf(NEWLINE); found >= 0 && found < offset; found = text.indexOf(NEWLINE, found + 1)) {
    [line, lineStart] = [line + 1, found + 1];
  }
  let column = 1;
  for (let at = lineStart; at < offset; at++) if ((text[at] & 0xc0) !== 0x80) column++;
  return { offset, line, column };
}
