import { overflowed } from "../../readable/scalars";
import { decimalOf, sameDecimal, shortestFloat } from "../../value/number";
import type { Site } from "../../value/rules";
import { NODE_PATH } from "../../value/type";
import { type FloatValue, floatValue, type TextValue, textValue } from "../../value/value";
import { admitWellFormed } from "../json/rules";
import { joinNodePath, splitNodePath } from "./node-path";
import { readGodotNumber, spellGodotNumber } from "./numbers";

export function admitGodotText(value: TextValue, site: Site): TextValue {
  if (value.text.includes("\0")) site.refuse("a Godot string cannot hold U+0000", "Remove that character");
  admitWellFormed(value, site);
  if (value.type !== NODE_PATH) return value;
  if (value.text.includes("::")) site.refuse("a NodePath cannot have an empty name between colons", "Remove one colon");
  const text = joinNodePath(splitNodePath(value.text));
  if (text !== value.text) site.note(`Godot tidies this path; it will load as ${JSON.stringify(text)}.`);
  return textValue(text, NODE_PATH);
}

/** The double that Godot will load from text for `value`, spelled as it will then be shown. */
export function admitGodotFloat(value: FloatValue, site: Site): FloatValue {
  if (!Number.isFinite(value.value)) return overflowed(value, site);
  const loaded = readGodotNumber(spellGodotNumber(value.value, value.text));
  const isRounded = decimalOf(value.text).digits.length > 17 && !sameDecimal(value.text, shortestFloat(loaded));
  const spelling = spellGodotNumber(loaded, Object.is(loaded, value.value) ? value.text : shortestFloat(loaded));
  if (!Object.is(loaded, value.value) || (isRounded && spelling !== value.text)) {
    site.note(`Godot cannot read ${value.text} exactly; it will load as ${shortestFloat(loaded)}.`);
  }
  return floatValue(loaded, Object.is(Number(spelling), loaded) ? spelling : shortestFloat(loaded));
}

/** Bytes that are not UTF-8, as Godot decodes them. Unlike others it takes F5 to F7 to start a character. */
export function decodeStrayBytes(bytes: Buffer): string {
  const usual = bytes.toString("latin1").replace(/[\xf5-\xf7][\x80-\xbf]{1,2}(?![\x80-\xbf])/g, "\xff");
  return Buffer.from(usual, "latin1").toString();
}
