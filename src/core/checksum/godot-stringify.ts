import { spellInfinity } from "../syntax/godot/json";
import { fifteenDigits, readGodotNumber } from "../syntax/godot/numbers";
import type { Dialect } from "../syntax/json/dialect";
import type { Spacing } from "../syntax/json/relayout";
import { JSON_NUMBER } from "../value/number";
import type { FloatValue, IntValue, Value } from "../value/value";
import { grisuDigits } from "./grisu";
import type { Reserialised } from "./recipe";
import { type JsonStyle, tokenOf } from "./stringify";

const ESCAPES: Record<string, string> = { "\b": "b", "\f": "f", "\n": "n", "\r": "r", "\t": "t", "\v": "v" };

/** Other control characters stay raw. */
function quote(text: string): string {
  return `"${text.replaceAll("\0", "\ufffd").replace(/["\\\b\f\n\r\t\v]/g, (found) => `\\${ESCAPES[found] ?? found}`)}"`;
}

function fullPrecision(size: number): string {
  const { digits, exponent } = grisuDigits(size);
  const magnitude = digits.length + exponent - 1;
  if (magnitude < -4 || magnitude >= 15) {
    const power = `${magnitude < 0 ? "-" : "+"}${String(Math.abs(magnitude)).padStart(2, "0")}`;
    return `${digits.replace(/^.(?=.)/, "$&.")}e${power}`;
  }
  if (exponent >= 0) return `${digits}${"0".repeat(exponent)}.0`;
  const padded = digits.padStart(1 - exponent, "0");
  return `${padded.slice(0, exponent)}.${padded.slice(exponent)}`;
}

/** A float as `JSON.stringify` spells it. */
export function godotFloatText(value: number, isFull = false): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? "null" : spellInfinity(value);
  if (value === 0) return "0.0";
  return (value < 0 ? "-" : "") + (isFull ? fullPrecision : fifteenDigits)(Math.abs(value));
}

/** The double that the engine has after reading the number's text, which is not always the nearest one. */
export function loadedNumber(value: IntValue | FloatValue, dialect: Dialect | undefined): number {
  if (value.kind === "int") return readGodotNumber(value.text);
  const token = dialect && (tokenOf(value) ?? dialect.spellFloat(value.value, value.text));
  return token && JSON_NUMBER.test(token) ? readGodotNumber(token) : value.value;
}

/** By code point, which differs from JavaScript's order beyond U+FFFF. */
export function byCodePoint(a: string, b: string): number {
  let index = 0;
  while (index < a.length && a[index] === b[index]) index++;
  return (a.codePointAt(index) ?? -1) - (b.codePointAt(index) ?? -1);
}

/** `JSON.stringify` of what the engine has loaded. `dialect` is that of the file, if it is JSON. */
export function godotStyle(part: Reserialised, spacing: Spacing, dialect?: Dialect): JsonStyle {
  const { sortKeys, numbers = "floats", fullPrecision: isFull } = part;
  const number = (value: IntValue | FloatValue): string => {
    if (value.kind === "int" && numbers === "as-stored") return value.text;
    const text = godotFloatText(loadedNumber(value, dialect), isFull);
    return numbers === "whole" ? text.replace(/\.0$/, "") : text;
  };
  return {
    id: JSON.stringify([sortKeys, numbers, isFull, spacing]),
    spacing,
    compareKeys: sortKeys ? byCodePoint : undefined,
    opensEmpty: true,
    scalar(value: Value) {
      if (value.kind === "text") return quote(value.text);
      if (value.kind === "int" || value.kind === "float") return number(value);
      return value.kind === "bool" ? String(value.value) : value.kind === "null" ? "null" : undefined;
    },
  };
}
