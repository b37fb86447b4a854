import { shorten } from "../../../problem";
import { BASE64 } from "../../../readable/from-json";
import { entryName, preview } from "../../../readable/to-json";
import { positionOf } from "../../../value/keys";
import { BOOL, BYTE, FLOAT, FLOAT32, INT, INT32, INT64, isInRange, STRING, type Type } from "../../../value/type";
import { type Container, type FloatValue, isContainer, textValue, type Value } from "../../../value/value";

/** What a `__type` says about the text under it. A class of the game's own says nothing, and has the shape `UNKNOWN`. */
export interface Shape {
  /** The C# name, for messages. */
  readonly name: string;
  readonly scalar?: Type;
  /** The items of a collection, the values of a dictionary or the members of a struct. */
  readonly item?: Shape;
  readonly key?: Shape;
  /** Of a struct, which is read by position whatever its keys say. */
  readonly members?: readonly string[];
}

export const TYPE_KEY = "__type";
export const UNKNOWN: Shape = { name: "object" };

const whole = (label: string, min: bigint, max: bigint): Type => ({ ...INT, range: { min, max, label } });
const SCALARS: [alias: string, name: string, type: Type][] = [
  ["int", "Int32", INT32],
  ["long", "Int64", INT64],
  ["byte", "Byte", BYTE],
  ["sbyte", "SByte", whole("an sbyte", -128n, 127n)],
  ["short", "Int16", whole("a short", -32768n, 32767n)],
  ["ushort", "UInt16", whole("a ushort", 0n, 65535n)],
  ["uint", "UInt32", whole("a uint", 0n, 2n ** 32n - 1n)],
  ["ulong", "UInt64", whole("a ulong", 0n, 2n ** 64n - 1n)],
  ["float", "Single", FLOAT32],
  ["double", "Double", FLOAT],
  ["decimal", "Decimal", FLOAT],
  ["bool", "Boolean", BOOL],
  ["string", "String", STRING],
];

const NAMED = new Map<string, Shape>();
for (const [alias, name, scalar] of SCALARS) {
  const shape = { name: alias, scalar };
  NAMED.set(alias, shape).set(`System.${name}`, shape);
}
const STRUCTS = [
  ["Vector2", "float", "x y"],
  ["Vector3", "float", "x y z"],
  ["Vector4", "float", "x y z w"],
  ["Quaternion", "float", "x y z w"],
  ["Color", "float", "r g b a"],
  ["Rect", "float", "x y width height"],
  ["Vector2Int", "int", "x y"],
  ["Vector3Int", "int", "x y z"],
  ["Color32", "byte", "r g b a"],
];
for (const [name, member, members] of STRUCTS) {
  const shape = { name, item: NAMED.get(member), members: members.split(" ") };
  NAMED.set(name, shape).set(`UnityEngine.${name}`, shape);
}

const COLLECTION = /^System\.Collections\.Generic\.(?:(List|HashSet|Queue|Stack)`1|Dictionary`2)\[(.*)\]$/s;
/** Far longer than any real name, and short enough to bound the recursion. */
const MAX_NAME_LENGTH = 4096;

/** Splits at the commas that are outside all brackets. */
function splitOutside(text: string): string[] {
  const parts = [""];
  let depth = 0;
  for (const character of text) {
    if (character === "[") depth++;
    else if (character === "]") depth--;
    if (character === "," && depth === 0) parts.push("");
    else parts[parts.length - 1] += character;
  }
  return parts;
}

function parseShape(qualified: string): Shape {
  const name = splitOutside(qualified)[0].trim();
  if (name.endsWith("[]")) {
    const item = parseShape(name.slice(0, -2));
    return item === UNKNOWN ? UNKNOWN : { name: "array", item };
  }
  const [, list, inside] = COLLECTION.exec(name) ?? [];
  if (inside === undefined) return NAMED.get(name) ?? UNKNOWN;
  const [first, second = UNKNOWN] = splitOutside(inside).map((argument) => parseShape(argument.trim().slice(1, -1)));
  return list ? { name: list, item: first } : { name: "Dictionary", key: first, item: second };
}

const shapes = new Map<string, Shape>();

/** The same object for the same name, so that values of one type share a notation. */
export function shapeNamed(name: string): Shape {
  const known = name.length > MAX_NAME_LENGTH ? UNKNOWN : shapes.get(name);
  if (known) return known;
  if (shapes.size > 10_000) shapes.clear();
  const shape = parseShape(name);
  shapes.set(name, shape);
  return shape;
}

/** The type that an entry `{"__type": …, "value": …}` declares for its value. Undefined for any other container. */
export function declaredIn({ kind, entries }: Container): Shape | undefined {
  if (kind !== "dict" || entries.length !== 2) return undefined;
  const position = positionOf(entries, textValue(TYPE_KEY));
  if (position === undefined || positionOf(entries, textValue("value")) === undefined) return undefined;
  const name = entries.valueAt(position);
  return name.kind === "text" ? shapeNamed(name.text) : undefined;
}

/** The shape of the values in `container`, which itself has `shape`. */
export const shapeInside = (container: Container, shape: Shape): Shape =>
  declaredIn(container) ?? shape.item ?? UNKNOWN;

/** What a container of this shape is. */
export const kindOf = ({ key, members }: Shape): "dict" | "list" => (key || members ? "dict" : "list");

export function isDecimal(text: string): boolean {
  const [, whole] = /^-?(\d{1,29})(\.\d+)?$/.exec(text) ?? [];
  return whole !== undefined && BigInt(whole) < 2n ** 96n;
}

/** Whether Easy Save reads `value` as `shape`, leaving aside the values inside it. */
export function fits(value: Value, shape: Shape): boolean {
  const { name, scalar, item, members } = shape;
  if (value.kind === "null") return !scalar || scalar.kind === "text";
  if (value.kind === "int" && scalar?.kind === "int") return isInRange(value.text, scalar);
  if (scalar) return value.kind === scalar.kind && (name !== "decimal" || isDecimal((value as FloatValue).text));
  if (!item) return true;
  if (value.kind === "text") return name === "array" && item.name === "byte" && isBase64(value.text);
  if (!isContainer(value) || value.kind !== kindOf(shape)) return false;
  return (
    !members || (value.entries.length === members.length && members.every((each, at) => entryName(value, at) === each))
  );
}

const isBase64 = (text: string): boolean => text.length % 4 === 0 && BASE64.test(text);

export function misreading(value: Value, { name, members }: Shape): string {
  const form = members ? `, which is ${members.join(", ")} in that order` : "";
  return `Easy Save cannot read ${preview(value, 30)} where __type says ${shorten(name)}${form}`;
}
