import { attempt, SaveError } from "../../problem";
import { Place } from "../../readable/place";
import { newtonsoftJson } from "../../syntax/unity/newtonsoft";
import { boolValue, type Container, floatValue, intValue, textValue, type Value } from "../../value/value";
import { type Initial, isRecord, isUnknown, type Settings } from "../file";
import {
  type ClassShape,
  canBeNull,
  declaredMember,
  isFilledInPlace,
  type ListShape,
  type MapShape,
  type Member,
  type Shape,
  type TaggedShape,
  withoutNullable,
} from "../shape";
import type { Run } from "./run";
import { NULL_VALUE, readKey, readScalar, realValue } from "./scalars";

/** What the game has in memory. A Value is something whose written form is already known: that very Value. */
export type Held = Value | Instance | Items | EditedList | Pairs | Tagged | Unknown;

export interface Instance {
  readonly kind: "instance";
  readonly shape: ClassShape;
  /** By member. A hole is a member that still has its initial value; `fieldOf` makes that when it is needed. */
  readonly fields: (Held | undefined)[];
  /** What the file has for members whose getter or condition may turn out to be unknown. */
  stored?: Map<Member, Held>;
  extra?: Map<string, Value>;
  place: Place;
}

export interface Items {
  readonly kind: "items";
  readonly shape: ListShape;
  items: Held[];
  typeName?: string;
}

/** A stored list that would be written as it is, except for a few items. It spares taking a long one apart. */
export interface EditedList {
  readonly kind: "editedList";
  readonly shape: ListShape;
  readonly list: Container;
  readonly changes: ReadonlyMap<number, Held>;
}

export interface Pairs {
  readonly kind: "pairs";
  readonly shape: MapShape;
  pairs: Map<string, Held>;
  typeName?: string;
}

export interface Tagged {
  readonly kind: "tagged";
  readonly shape: TaggedShape;
  readonly id: string;
  readonly data: Held;
}

/** An initial value that only running the game would tell. */
export interface Unknown {
  readonly kind: "unknown";
}

/** The loader, as the code that it calls sees it. */
export interface Loading {
  readonly run: Run;
  /** Fills `existing` where Newtonsoft would. Null comes back even if the type cannot hold it. */
  loadOrNull(shape: Shape, value: Value, place: Place, typeNames: Settings["typeNames"], existing?: Held): Held;
  /** An object or collection that stayed a Value, taken apart. */
  opened(shape: Shape, held: Held, place: Place): Held;
  token(value: Value, place: Place): Value;
}

export const isValue = (held: Held): held is Value => "type" in held;
export const newInstance = (shape: ClassShape, place: Place): Instance => ({
  kind: "instance",
  shape,
  fields: [],
  place,
});

const ZEROS: Partial<Record<string, Initial>> = {
  bool: false,
  char: "\0",
  DateTime: "0001-01-01T00:00:00",
  DateTimeOffset: "0001-01-01T00:00:00+00:00",
  TimeSpan: "00:00:00",
  Guid: "0".repeat(32),
};

/** Makes the value that `initial` describes; `default(T)` if it is undefined. */
export function heldFrom(declared: Shape, initial: Initial | undefined, run: Run, place = Place.ROOT): Held {
  if (isUnknown(initial) || (declared.kind === "opaque" && initial !== null && !declared.name.endsWith("?"))) {
    return { kind: "unknown" };
  }
  if (initial === undefined || initial === null) {
    if (canBeNull(declared)) return NULL_VALUE;
    if (declared.kind === "list") return heldFrom(declared, Array(declared.length).fill(0), run, place);
    return heldFrom(declared, declared.kind === "class" ? {} : (ZEROS[declared.name] ?? 0), run, place);
  }
  const shape = withoutNullable(declared);
  if (shape.kind === "scalar" || shape.kind === "enum") {
    // The compiler reads a literal, so the runtime's own parser has no part in it.
    if (shape.name === "float" || shape.name === "double")
      return realValue(Number(initial), shape.name === "float", run.runtime);
    const value = attempt(() => readScalar(shape, scalarFrom(initial), run, place));
    return value instanceof SaveError ? { kind: "unknown" } : value;
  }
  if (shape.kind === "token" && (typeof initial !== "object" || Object.keys(initial).length === 0)) {
    return newtonsoftJson.parse(Buffer.from(JSON.stringify(initial))).root;
  }
  if (shape.kind === "list" && Array.isArray(initial)) {
    return { kind: "items", shape, items: initial.map((item) => heldFrom(shape.item, item, run, place)) };
  }
  if (shape.kind === "map" && Array.isArray(initial)) {
    const pairs = (initial as Initial[][]).map(([key, item]): [string, Held] => [
      keyOf(shape, String(key), run, place),
      heldFrom(shape.item, item, run, place),
    ]);
    return { kind: "pairs", shape, pairs: new Map(pairs) };
  }
  if (shape.kind !== "class" || !isRecord(initial)) return { kind: "unknown" };
  const actual = typeof initial.$class === "string" ? run.model.shapeNamed(initial.$class) : shape;
  if (actual.kind !== "class") return { kind: "unknown" };
  const instance = newInstance(actual, place);
  for (const [name, value] of Object.entries(initial)) {
    const member = declaredMember(actual, name);
    if (member) instance.fields[member.index] = heldFrom(member.shape, value, run, place.named(member.name));
  }
  return instance;
}

function scalarFrom(initial: Initial): Value {
  if (typeof initial === "boolean") return boolValue(initial);
  if (typeof initial !== "number") return textValue(String(initial));
  return Number.isSafeInteger(initial) ? intValue(String(initial)) : floatValue(initial);
}

export function keyOf({ key }: MapShape, text: string, run: Run, place: Place): string {
  if (key.kind === "scalar" || key.kind === "enum") return readKey(key, text, run, place);
  if (key.name !== "object") run.doubt(place, `How the game reads a ${key.name} as a key is not known.`);
  return text;
}

export function fieldOf(instance: Instance, member: Member, run: Run): Held {
  const held =
    instance.fields[member.index] ?? heldFrom(member.shape, member.initial, run, instance.place.named(member.name));
  instance.fields[member.index] = held;
  return held;
}

/** The value that DefaultValueHandling leaves out or fills in. */
export function defaultOf(member: Member, run: Run): Held {
  return heldFrom(member.shape, member.entry.defaultValue, run);
}

/** Whether loading into the member's initial value ends the same as loading into nothing. */
export function startsBlank({ initial, shape, reuses }: Member): boolean {
  if (!reuses || initial === undefined || initial === null || !isFilledInPlace(shape)) return true;
  return Object.keys(initial).length === 0 && !(shape.kind === "class" && shape.constructed);
}

/** The game's code is likely to use such a member without a check for null. */
export function isClassOrCollection({ shape, entry, get, valueGap, when, conditionGap }: Member): boolean {
  const isReference = shape.kind === "list" || shape.kind === "map" || (shape.kind === "class" && canBeNull(shape));
  return isReference && entry.access !== "writeOnly" && !(get || valueGap || when || conditionGap);
}
