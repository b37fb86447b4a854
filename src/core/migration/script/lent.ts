import type { EditSite } from "../../readable/place";
import { entryName, SPECIAL_KEY } from "../../readable/to-json";
import { WORTH_KEEPING } from "../../value/entries";
import { keyIndex } from "../../value/keys";
import { STRING_NAME } from "../../value/type";
import { type Container, isContainer, type Value } from "../../value/value";
import { LEVELS_AT_ONCE, type Members, type Read, type Scalar, type Sent } from "./guest";

/** A value of the save, and the place that it had. */
export interface Held {
  value: Value;
  site: EditSite;
}

/** Undefined for a container or a handle. */
export function scalarOf(value: Value): Scalar | undefined {
  switch (value.kind) {
    case "null":
      return null;
    case "bool":
      return value.value;
    case "text":
      return value.text;
    case "int":
      return Number.isSafeInteger(Number(value.text)) ? Number(value.text) : { int: value.text };
    case "float":
      if (Object.is(value.value, -0)) return { float: "-0" };
      return Number.isFinite(value.value) ? Number(value.text) : { float: String(value.value) };
    default:
      return undefined;
  }
}

/** Equal for scalars that a script cannot tell apart. */
export const identityOf = (scalar: Scalar | undefined): string => JSON.stringify(scalar) ?? "";

const NAMES = new WeakMap<object, Map<string, number>>();

/** The names under which a script sees the children of a dict or a vector: `hp` for `&hp`, and `7` for `$int(7)`. */
export function namesOf(container: Container): Map<string, number> {
  const { entries } = container;
  const keys = container.kind === "dict" ? keyIndex(entries) : undefined;
  // Records share their index, and a typed dictionary spells its keys its own way.
  const shape = keys && !container.type.key ? keys : entries;
  const known = NAMES.get(shape);
  if (known) return known;
  const names = new Map<string, number>();
  for (let index = 0; index < entries.length; index++) {
    if (keys?.shadowed.has(index)) continue;
    const key = entries.keyAt(index);
    const isPlain =
      (key?.kind === "text" && key.type === STRING_NAME && !SPECIAL_KEY.test(key.text)) ||
      (key?.kind === "int" && keys?.positions.get(`s${key.text}`) === undefined);
    names.set(isPlain ? key.text : entryName(container, index), index);
  }
  NAMES.set(shape, names);
  return names;
}

const [MAX_ROWS, MAX_LISTED] = [64, 10_000];
/** Such a container is read again from its parent, since keeping a million would fill the memory. */
const isSmall = ({ origin }: Value): boolean => !!origin && origin.end - origin.start < WORTH_KEEPING;
const hasMembers = (value: Value): value is Container => value.kind === "dict" || !!value.type.fields;

/** The values that a script has been given, by number. It gets each dict only when it looks inside. */
export class Lent {
  private readonly held: (Held | { parent: number; index: number })[] = [];
  private readonly hasSentMembers: boolean[] = [];
  private readonly shapes = new Map<string, number>();
  /** For each name that is a number, whether every key that the script was shown under it is an int. */
  readonly isIntKey = new Map<string, boolean>();
  hasLentNaN = false;
  /** The first whole floats in lists. A list is a plain array, so which of its items the script read is not known. */
  readonly listedFloats = new Set<Scalar>();

  at(which: number | Read): Held {
    if (typeof which !== "number") return this.child(which);
    const held = this.held[which];
    return "parent" in held ? childOf(this.at(held.parent), held.index) : held;
  }

  child([number, name]: Read): Held {
    const parent = this.at(number);
    return childOf(parent, namesOf(parent.value as Container).get(name) as number);
  }

  /** `item` says which list has it, and where. */
  send(held: Held, item?: { parent: number; index: number }, level = 0): Sent {
    const { value } = held;
    const scalar = this.scalar(value);
    if (item && value.kind === "float" && Number.isInteger(scalar) && this.listedFloats.size < MAX_LISTED)
      this.listedFloats.add(value.value);
    if (scalar !== undefined) return scalar;
    const number = this.held.push(item && isSmall(value) ? item : held) - 1;
    this.hasSentMembers.push(!hasMembers(value));
    if (!isContainer(value)) return { opaque: number };
    if (hasMembers(value)) return { dict: number };
    return { list: number, items: level < LEVELS_AT_ONCE ? this.items(number, level + 1, held) : undefined };
  }

  items(list: number, level = 0, held = this.at(list)): Sent[] {
    return Array.from({ length: (held.value as Container).entries.length }, (_, index) =>
      this.send(childOf(held, index), { parent: list, index }, level),
    );
  }

  members(first: number): Members {
    const members: Members = { shapes: [], rows: [] };
    let number = first;
    do {
      this.hasSentMembers[number] = true;
      members.rows.push(this.rowOf(this.at(number++).value as Container, members.shapes));
    } while (number < first + MAX_ROWS && this.hasSentMembers[number] === false && "parent" in this.held[number]);
    return members;
  }

  private scalar(value: Value): Scalar | undefined {
    this.hasLentNaN ||= value.kind === "float" && Number.isNaN(value.value);
    return scalarOf(value);
  }

  private rowOf(container: Container, newShapes: Members["shapes"]): Scalar[] {
    const [row, shape]: [Scalar[], Members["shapes"][number]] = [[], []];
    for (const [name, index] of namesOf(container)) {
      const scalar = this.scalar(container.entries.valueAt(index));
      if (Number.isInteger(Number(name)) && this.isIntKey.get(name) !== false)
        this.isIntKey.set(name, container.entries.keyAt(index)?.kind === "int");
      shape.push([name, scalar === undefined ? ~row.length : row.length]);
      row.push(scalar ?? null);
    }
    const label = JSON.stringify(shape);
    if (!this.shapes.has(label)) {
      this.shapes.set(label, this.shapes.size);
      newShapes.push(shape);
    }
    row.push(this.shapes.get(label) as number);
    return row;
  }
}

function childOf({ value, site }: Held, index: number): Held {
  return { value: (value as Container).entries.valueAt(index), site: site.child(value as Container, index) };
}
