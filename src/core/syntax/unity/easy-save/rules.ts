import { scalarFromJson } from "../../../readable/scalars";
import { positionOf } from "../../../value/keys";
import { nonFiniteNamed } from "../../../value/number";
import type { Rules, Site } from "../../../value/rules";
import { isInRange } from "../../../value/type";
import {
  type Container,
  intValue,
  isContainer,
  isNumber,
  textValue,
  type Value,
  withEntries,
} from "../../../value/value";
import { jsonRules } from "../../json/rules";
import { admitBareFloat } from "../json-utility";
import { declaredIn, fits, isDecimal, misreading, type Shape, TYPE_KEY, UNKNOWN } from "./shape";

/** The rules that hold whatever the `__type`. */
export const untypedRules = jsonRules({
  float: admitBareFloat,
});

/** `value` as the number that `shape` asks for; undefined if it is no number or cannot be that one. */
function asNumber(value: Value, { scalar, name }: Shape, site: Site): Value | undefined {
  if (!isNumber(value) || (scalar?.kind !== "int" && scalar?.kind !== "float")) return undefined;
  if (name === "decimal" && !isDecimal(value.text)) {
    site.refuse(`Easy Save cannot read ${value.text} as a decimal`, "Write a number below 7.9e28 with no exponent");
  }
  if (value.type === scalar) return value;
  const hasDigits = nonFiniteNamed(value.text) === undefined;
  const number = scalarFromJson(hasDigits ? { number: value.text } : value.text, scalar, site);
  return number && { ...number, type: scalar };
}

/** Gives the numbers in `value` the types that `shape` declares, and refuses what Easy Save could not read as it. */
function conform(value: Value, shape: Shape, site: Site): Value {
  const conformed = asNumber(value, shape, site) ?? value;
  if (!fits(conformed, shape)) site.refuse(misreading(value, shape), "Change the value or the __type");
  const { item } = shape;
  if (!item || !isContainer(conformed)) return conformed;
  return withEntries(
    conformed,
    conformed.entries.mapValues((child) => conform(child, item, site)),
  );
}

/** An entry with `__type` first, and a value that fits it. */
function admitEntry(entry: Container, shape: Shape, site: Site): Value {
  let { entries } = entry;
  if (positionOf(entries, textValue(TYPE_KEY)) !== 0) {
    site.note("Easy Save reads __type first, so it is stored before value.", "info");
    entries = entries.splice(0, 2, [entries.at(1), entries.at(0)]);
  }
  return withEntries(entry, entries.withValue(1, conform(entries.at(1).value, shape, site)));
}

/** The shape that the file, as it was opened, declares at a path. */
function shapeAt(root: Value, segments: string[]): Shape {
  const [key, member, ...rest] = segments;
  const position =
    isContainer(root) && root.kind === "dict" && key !== undefined
      ? positionOf(root.entries, textValue(key))
      : undefined;
  const entry = position === undefined ? undefined : (root as Container).entries.valueAt(position);
  const declared = member === "value" && entry && isContainer(entry) ? declaredIn(entry) : undefined;
  return rest.reduce((shape) => shape.item ?? UNKNOWN, declared ?? UNKNOWN);
}

export function easySaveRules(root: Value): Rules {
  // The `__type` may be changing in this same edit, so a misfit is left for the entry, or the written file, to refuse.
  const inPlace = (value: Value, shape: Shape, site: Site): Value => {
    const isSmall = value.kind !== "int" || isInRange(value.text, shape.scalar ?? value.type);
    return (isSmall && asNumber(value, shape, site)) || value;
  };
  return {
    ...untypedRules,
    admit(value, parent, site) {
      const admitted = untypedRules.admit(value, parent, site);
      // A key comes with no parent, and its path is that of its value.
      if (isNumber(admitted)) return parent ? inPlace(admitted, shapeAt(root, site.segments), site) : admitted;
      const declared = isContainer(admitted) ? declaredIn(admitted) : undefined;
      return declared ? admitEntry(admitted as Container, declared, site) : admitted;
    },
    admitKey(key, site) {
      const { segments } = site;
      const shape = shapeAt(root, segments.slice(0, -1)).key;
      if (!shape)
        return segments.length > 2 ? untypedRules.admit(key, undefined, site) : untypedRules.admitKey(key, site);
      const isNumeral = key.kind === "text" && shape.scalar?.kind === "int" && /^(0|-?[1-9]\d*)$/.test(key.text);
      return conform(isNumeral ? intValue(key.text) : untypedRules.admit(key, undefined, site), shape, site);
    },
  };
}
