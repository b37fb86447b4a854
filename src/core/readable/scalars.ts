import { shorten } from "../problem";
import { looksWhole, nonFiniteNamed, sameDecimal, wholeText, withPoint } from "../value/number";
import type { Site } from "../value/rules";
import { ARRAY, aType, BOOL, BYTES, DICTIONARY, FLOAT, INT, isInRange, NULL, STRING, type Type } from "../value/type";
import {
  boolValue,
  type FloatValue,
  float32Value,
  floatValue,
  type IntValue,
  intValue,
  nullValue,
  textValue,
  type Value,
} from "../value/value";
import { inlineJson } from "./format";
import { isJsonArray, isJsonNumber, type Json } from "./json";

/** The type that untagged JSON has when nothing else gives it one. */
export function writtenType(json: Json): Type {
  if (json === null) return NULL;
  if (typeof json === "boolean") return BOOL;
  if (typeof json === "string") return STRING;
  if (isJsonNumber(json)) return looksWhole(json.number) ? INT : FLOAT;
  return isJsonArray(json) ? ARRAY : DICTIONARY;
}

export function checkRange(value: IntValue, type: Type, site: Site): IntValue {
  const { range } = type;
  if (range && !isInRange(value.text, type)) {
    site.refuse(`${value.text} does not fit ${range.label}`, `Use a number from ${range.min} to ${range.max}`);
  }
  return value;
}

/** `json` as a scalar of `type`, or undefined if it is another kind of thing. */
export function scalarFromJson(json: Json, type: Type, site: Site): Value | undefined {
  switch (type.kind) {
    case "null":
      return json === null ? nullValue() : undefined;
    case "bool":
      return typeof json === "boolean" ? boolValue(json) : undefined;
    case "text":
      return typeof json === "string" ? textValue(json, type) : undefined;
    case "int": {
      const text = isJsonNumber(json) ? wholeText(json.number) : undefined;
      return text === undefined ? undefined : checkRange(intValue(text), type, site);
    }
    case "float": {
      if (isJsonNumber(json)) return floatFromText(json.number, type, site);
      const value = typeof json === "string" ? nonFiniteNamed(json) : undefined;
      return value === undefined ? undefined : floatValue(value);
    }
    default:
      return undefined;
  }
}

function floatFromText(text: string, type: Type, site: Site): Value {
  if (!type.float32) return floatValue(Number(text), withPoint(text));
  const value = float32Value(Number(text));
  if (!Number.isFinite(value.value)) {
    site.refuse(`${text} does not fit a 32-bit float`, 'Use a number within ±3.4e38, or {"$float": "inf"}');
  }
  if (!sameDecimal(value.text, text))
    site.note(`${text} is stored as ${value.text}, the nearest 32-bit float.`, "info");
  return value;
}

export function misfit(json: Json, type: Type): string {
  return `the value ${inlineJson(json, 40)} is not ${aType(type)}`;
}

/** Whether `json` is the kind of thing that a value of `type` is written as. */
export function couldBe(json: Json, type: Type): boolean {
  if (type.kind === "int") return isJsonNumber(json) && wholeText(json.number) !== undefined;
  if (type.kind === "float") return isJsonNumber(json);
  return writtenType(json).kind === type.kind || (type === BYTES && typeof json === "string");
}

/** A float that is not finite, under its own name, though it may have been typed in digits. */
export function overflowed({ value, text }: FloatValue, site: Site): FloatValue {
  const named = floatValue(value);
  if (named.text !== text) site.note(`${shorten(text)} is too large for a float; it will load as ${named.text}.`);
  return named;
}
