import { MAX_DEPTH } from "../../limits";
import { overflowed } from "../../readable/scalars";
import type { Site } from "../../value/rules";
import type { FloatValue, Value } from "../../value/value";
import type { Dialect } from "../json/dialect";
import { quirkIn, startsAsJson } from "../json/looks";
import { PlainJson } from "../json/plain";
import { jsonRules } from "../json/rules";
import { startOf } from "../start";

/** A float as .NET spells it in text that allows a bare `NaN`, `Infinity` and `-Infinity`. */
export const spellBareFloat = (value: number, text: string): string => (Number.isFinite(value) ? text : String(value));

export const admitBareFloat = (value: FloatValue, site: Site): Value =>
  Number.isFinite(value.value) ? value : overflowed(value, site);

/** No reader is named: other libraries write such text too, and the game's C# types decide what loads. */
const dialect: Dialect = {
  accepts: ["nonFinite", "loneSurrogate"],
  maxDepth: MAX_DEPTH,
  readNumber: Number,
  spellFloat: spellBareFloat,
  rules: jsonRules({ float: admitBareFloat }),
};

function hasBareNonFinite(bytes: Buffer): boolean {
  const offset = startsAsJson(bytes) ? quirkIn(bytes, "nonFinite") : undefined;
  return offset !== undefined && /^-?[NI]/.test(startOf(bytes.subarray(offset), 2));
}

/** Unity's JsonUtility: JSON, with a bare NaN or Infinity where a float is not finite. */
export const jsonUtility = new PlainJson("JsonUtility JSON", dialect, hasBareNonFinite);
