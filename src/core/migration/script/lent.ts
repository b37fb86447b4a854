import type { EditSite } from "../../readable/place";
import { entryName, SPECIAL_KEY } from "../../readable/to-json";
import { keyIndex } from "../../value/keys";
import { STRING_NAME } from "../../value/type";
import { type Container, isContainer, type Value } from "../../value/value";
import type { Read, Scalar, Sent } from "./guest";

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
      (key?.kind === "int" && !keys?.positions.has(`s${key.text}`));
    names.set(isPlain ? key.text : entryName(container, index), index);
  }
  NAMES.set(shape, names);
  return names;
}

/** The values that a script has been given, by number. It gets each dict only when it looks inside. */
export class Lent {
  private readonly held: Held[] = [];

  at(which: number | Read): Held {
    return typeof which === "number" ? this.held[which] : this.child(which);
  }

  child([number, name]: Read): Held {
    const { value, site } = this.held[number] as Held & { value: Container };
    const index = namesOf(value).get(name) as number;
    return { value: value.entries.valueAt(index), site: site.child(value, index) };
  }

  send({ value, site }: Held): Sent {
    const scalar = scalarOf(value);
    if (scalar !== undefined) return scalar;
    const number = this.held.push({ value, site }) - 1;
    if (!isContainer(value)) return { opaque: number };
    if (value.kind === "dict" || value.type.fields) return { dict: number };
    const items = Array.from(value.entries, (item, index) =>
      this.send({ value: item.value, site: site.child(value, index) }),
    );
    return { list: number, items };
  }

  /** The names in a dict, each with its value if that is a scalar. */
  members(number: number): ([string] | [string, Scalar])[] {
    const container = this.held[number].value as Container;
    return Array.from(namesOf(container), ([name, index]) => {
      const scalar = scalarOf(container.entries.valueAt(index));
      return scalar === undefined ? [name] : [name, scalar];
    });
  }
}
