import { decimalOf, nonFiniteNamed } from "../../value/number";
import { floatValue, textValue } from "../../value/value";
import type { Dialect } from "../json/dialect";
import type { JsonDocument } from "../json/document";
import { startsAsJson } from "../json/looks";
import { PlainJson } from "../json/plain";
import { jsonRules } from "../json/rules";
import { LONG_LOOK, startOf } from "../start";
import { firstDollarName, graphProblems } from "./graph";

export const NEWTONSOFT_ESCAPES = /[\u0085\u2028\u2029]/g;

/** Beyond these, fixed notation would be hundreds of zeros. */
const [SMALLEST_FIXED, LARGEST_FIXED] = [-4, 15];

/** A number without spare zeros, in the notation that Newtonsoft gives a double. */
export function tidyFloat(text: string): string {
  const { negative, digits, exponent } = decimalOf(text);
  const sign = negative ? "-" : "";
  const magnitude = digits.length + exponent - 1;
  if (!digits) return `${sign}0.0`;
  if (magnitude < SMALLEST_FIXED || magnitude >= LARGEST_FIXED) {
    const power = `${magnitude < 0 ? "-" : "+"}${String(Math.abs(magnitude)).padStart(2, "0")}`;
    return `${sign}${digits[0]}${digits.length > 1 ? `.${digits.slice(1)}` : ""}E${power}`;
  }
  if (exponent >= 0) return `${sign}${digits}${"0".repeat(exponent)}.0`;
  const padded = digits.padStart(1 - exponent, "0");
  return `${sign}${padded.slice(0, exponent)}.${padded.slice(exponent)}`;
}

const dialect: Dialect = {
  reader: "Newtonsoft",
  readsUtf16: true,
  accepts: [
    "comment",
    "singleQuotes",
    "bareName",
    "trailingComma",
    "rawControl",
    "rawZero",
    "escapedApostrophe",
    "loneSurrogate",
    "leadingZero",
    "endsInPoint",
    "startsWithPoint",
    "minusPoint",
    "hex",
    "nonFinite",
    "zeroPadding",
  ],
  maxDepth: 64,
  octal: true,
  alsoEscapes: NEWTONSOFT_ESCAPES,
  readNumber: Number,
  spellFloat: (_value, text) => text,
  rules: jsonRules({
    float(value, site) {
      if (nonFiniteNamed(value.text) !== undefined) {
        site.note(`Stored as the string "${value.value}", as Newtonsoft stores it.`);
        return textValue(String(value.value));
      }
      const text = tidyFloat(value.text);
      if (text !== value.text) site.note(`${value.text} is stored as ${text}.`, "info");
      return floatValue(value.value, text);
    },
  }),
};

const METADATA = /"\$type"\s*:\s*"[^",]{1,500},|\{\s*"\$(id|ref)"\s*:\s*"\d+"/;

class NewtonsoftJson extends PlainJson {
  readonly fillsClasses = true;

  override parse(bytes: Buffer): JsonDocument {
    const document = super.parse(bytes);
    document.problems.push(...graphProblems(document));
    return document;
  }
}

export const newtonsoftJson = new NewtonsoftJson(
  "Newtonsoft JSON",
  dialect,
  (bytes) => startsAsJson(bytes) && firstMetadataMatches(bytes),
);

function firstMetadataMatches(bytes: Buffer): boolean {
  const found = firstDollarName(bytes);
  return found >= 0 && METADATA.test(startOf(bytes.subarray(Math.max(0, found - 256)), LONG_LOOK));
}
