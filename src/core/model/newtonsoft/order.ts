import { Place } from "../../readable/place";
import { decimalOf } from "../../value/number";
import { isContainer } from "../../value/value";
import { isIntegerName } from "../library";
import { isStruct, type Member, type Shape, withoutNullable } from "../shape";
import { parseEnum } from "./enums";
import { defaultOf, fieldOf, type Held, type Items, isValue, type Loading, type Pairs } from "./held";
import type { Run } from "./run";

/** The same for values that `Equals` takes as one. An object that equals only itself is its own identity. */
function identityOf(loader: Loading, declared: Shape, held: Held): unknown {
  const shape = withoutNullable(declared);
  if (held.kind === "null") return "null";
  if (held.kind === "bool") return String(held.value);
  if (held.kind === "int") return held.text;
  if (held.kind === "text") return `"${shape.name === "DateTime" ? held.text.replace(/Z$/, "") : held.text}`;
  if (held.kind === "float") return held.value === 0 ? "0" : Object.values(decimalOf(held.text)).join();
  if (shape.kind === "list" && shape.length) {
    const list = loader.opened(shape, held, Place.ROOT);
    return list.kind === "items" ? list.items.map((item) => identityOf(loader, shape.item, item)).join() : held;
  }
  if (shape.kind !== "class" || !(isStruct(shape) || shape.entry.equality)) return held;
  const instance = loader.opened(shape, held, Place.ROOT);
  if (instance.kind !== "instance") return held;
  const parts = instance.shape.members
    .filter((member) => !member.get && !member.valueGap)
    .map((member) => identityOf(loader, member.shape, fieldOf(instance, member, loader.run)));
  return parts.every((part) => typeof part === "string") ? JSON.stringify(parts) : held;
}

/** Newtonsoft's own test, by which a number below about 2e-15 counts as a default of zero. */
export const isNearly = (a: number, b: number): boolean =>
  Math.abs(a - b) < (Math.abs(a) + Math.abs(b) + 10) * Number.EPSILON;

export function isDefault(loader: Loading, member: Member, held: Held): boolean {
  const unwritten = defaultOf(member, loader.run);
  if (held.kind === "null") return unwritten.kind === "null" || unwritten.kind === "unknown";
  if (unwritten.kind === "null") return false;
  if (held.kind === "float" && unwritten.kind === "float") return isNearly(held.value, unwritten.value);
  return identityOf(loader, member.shape, held) === identityOf(loader, member.shape, unwritten);
}

/** Cultures and runtimes disagree about the order of other characters. */
const SORTS_ALIKE = /^[A-Za-z\d_ ]*$/;

/** `items` in the order of C#'s default comparer for their texts; as they are if that is not known. */
function sorted<Item>(items: Item[], textOf: (item: Item) => string, shape: Shape, run: Run, place: Place): Item[] {
  let compare: ((a: string, b: string) => number) | undefined;
  if (shape.kind === "enum") compare = (a, b) => Number((parseEnum(shape, a) ?? 0n) - (parseEnum(shape, b) ?? 0n));
  else if (isIntegerName(shape.name)) compare = (a, b) => Number(BigInt(a) - BigInt(b));
  else if (["float", "double", "decimal"].includes(shape.name)) compare = (a, b) => Number(a) - Number(b);
  else if (shape.name === "string" && items.every((item) => SORTS_ALIKE.test(textOf(item)))) compare = inCulture;
  if (compare) return items.toSorted((a, b) => compare(textOf(a), textOf(b)));
  if (items.length > 1)
    run.doubt(place, "The game sorts these in an order that is not known, so the stored one is assumed.");
  return items;
}

const differ = <Item>(a: Item[], b: Item[]): boolean =>
  a.length !== b.length || a.some((item, index) => item !== b[index]);

/** Drops repeats, sorts or reverses, as the collection does. Returns whether that changed anything. */
export function arrangeItems(loader: Loading, held: Items, place: Place): boolean {
  const { shape, items } = held;
  const { run } = loader;
  if (shape.rectangular && new Set(items.map(lengthOf)).size > 1) {
    run.fail(place, `the rows of a ${shape.name} differ in length`, "Give each row as many items");
  }
  if (shape.reversed) held.items = items.toReversed();
  if (shape.unique) {
    const item = withoutNullable(shape.item);
    if (item.kind === "class" && item.entry.equality === "custom") {
      run.doubt(place, `${item.name} has its own Equals, by which this set may drop items.`);
    }
    const seen = new Set<unknown>();
    held.items = items.filter((each) => seen.size < seen.add(identityOf(loader, item, each)).size);
  }
  if (shape.sorted)
    held.items = sorted(held.items, (item) => ("text" in item ? item.text : ""), shape.item, run, place);
  return held.items !== items && differ(held.items, items);
}

export function arrangePairs(run: Run, held: Pairs, place: Place): boolean {
  if (!held.shape.sorted) return false;
  const pairs = [...held.pairs];
  const inOrder = sorted(pairs, ([key]) => key, held.shape.key, run, place);
  held.pairs = new Map(inOrder);
  return differ(inOrder, pairs);
}

function lengthOf(held: Held): number | undefined {
  if (held.kind === "items") return held.items.length;
  if (held.kind === "editedList") return held.list.entries.length;
  return isValue(held) && isContainer(held) ? held.entries.length : undefined;
}

function inCulture(a: string, b: string): number {
  return a.localeCompare(b, "en");
}
