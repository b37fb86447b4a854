import { BACKSLASH, isDigit, MINUS, POINT, QUOTE, spells, ZERO } from "../../syntax/json/lexer";
import { INTEGERS, type IntegerName } from "../library";
import type { EnumShape } from "../shape";
import { enumName, parseEnum } from "./enums";

/** Steps over one value from `at`. Returns where it ends, or NO if the game might write it another way. */
export type Check = (bytes: Buffer, at: number) => number;

export const NO = -1;

export function skipSpace(bytes: Buffer, from: number): number {
  let at = from;
  while (bytes[at] <= 0x20) at++;
  return at;
}

export function after(bytes: Buffer, from: number, punctuation: number): number {
  const at = skipSpace(bytes, from);
  return bytes[at] === punctuation ? skipSpace(bytes, at + 1) : NO;
}

export function stringEnd(bytes: Buffer, start: number): number {
  if (bytes[start] !== QUOTE) return NO;
  let at = start + 1;
  while (bytes[at] !== QUOTE) at += bytes[at] === BACKSLASH ? 2 : 1;
  return at + 1;
}

export function boolEnd(bytes: Buffer, at: number): number {
  return spells(bytes, at, "true") ? at + 4 : spells(bytes, at, "false") ? at + 5 : NO;
}

/** The end of a sign and digits without a spare zero. The enclosing check rejects any other byte after it. */
export function wholeEnd(bytes: Buffer, start: number, beforePoint = false): number {
  const first = bytes[start] === MINUS ? start + 1 : start;
  let at = first;
  while (isDigit(bytes[at])) at++;
  const isMinusZero = first > start && !beforePoint && bytes[at] !== POINT;
  return at === first || (bytes[first] === ZERO && (at > first + 1 || isMinusZero)) ? NO : at;
}

export function integerCheck(name: IntegerName): Check {
  const { min, max } = INTEGERS[name];
  const alwaysFits = String(max).length - 1;
  return (bytes, start) => {
    const end = wholeEnd(bytes, start);
    if (end === NO || (end - start <= alwaysFits && (min < 0n || bytes[start] !== MINUS))) return end;
    const value = BigInt(bytes.toString("latin1", start, end));
    return value >= min && value <= max ? end : NO;
  };
}

export function quoted(check: Check): Check {
  return (bytes, at) => {
    const end = bytes[at] === QUOTE ? check(bytes, at + 1) : NO;
    return bytes[end] === QUOTE ? end + 1 : NO;
  };
}

export function enumCheck(shape: EnumShape): Check {
  const isOwnName = (name: string): boolean => enumName(shape, parseEnum(shape, name) ?? 0n, "written") === name;
  const names = new Set(shape.values.map(({ written }) => written).filter(isOwnName));
  return (bytes, at) => {
    const end = stringEnd(bytes, at);
    return end !== NO && names.has(bytes.toString("utf8", at + 1, end - 1)) ? end : NO;
  };
}
