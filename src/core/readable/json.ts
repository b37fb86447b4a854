/** Enough of an array that a container's children can be made as they are read. */
export interface Sequence<Item> {
  readonly length: number;
  at(index: number): Item | undefined;
}

export interface JsonNumber {
  readonly number: string;
}

export interface JsonArray {
  readonly items: Sequence<Json>;
  /** Stays on one line when formatted. */
  readonly inline?: boolean;
}

export type Member = readonly [name: string, value: Json];

export interface JsonObject {
  readonly members: Sequence<Member>;
  /** A tag, whose braces hug its content when formatted. */
  readonly inline?: boolean;
}

/** Readable JSON as a tree. Unlike JavaScript's own values it keeps number spelling and member order. */
export type Json = null | boolean | string | JsonNumber | JsonArray | JsonObject;

export const isJsonNumber = (json: Json): json is JsonNumber => typeof json === "object" && !!json && "number" in json;
export const isJsonArray = (json: Json): json is JsonArray => typeof json === "object" && !!json && "items" in json;
export const isJsonObject = (json: Json): json is JsonObject => typeof json === "object" && !!json && "members" in json;

export function itemAt<Item>(sequence: Sequence<Item>, index: number): Item {
  return sequence.at(index) as Item;
}

export function listOf<Item>(sequence: Sequence<Item>): Item[] {
  return Array.from({ length: sequence.length }, (_, index) => itemAt(sequence, index));
}

export function memberOf(json: Json | undefined, name: string): Json | undefined {
  if (json === undefined || !isJsonObject(json)) return undefined;
  return listOf(json.members).findLast((member) => member[0] === name)?.[1];
}

export function sameJson(a: Json, b: Json): boolean {
  if (typeof a !== "object" || a === null) return a === b;
  if (isJsonNumber(a)) return isJsonNumber(b) && a.number === b.number;
  if (isJsonArray(a)) return isJsonArray(b) && everyPair(a.items, b.items, sameJson);
  return isJsonObject(b) && everyPair(a.members, b.members, (x, y) => x[0] === y[0] && sameJson(x[1], y[1]));
}

function everyPair<Item>(a: Sequence<Item>, b: Sequence<Item>, same: (x: Item, y: Item) => boolean): boolean {
  if (a.length !== b.length) return false;
  for (let index = 0; index < a.length; index++) if (!same(itemAt(a, index), itemAt(b, index))) return false;
  return true;
}
