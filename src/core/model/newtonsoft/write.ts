import { Place } from "../../readable/place";
import { newContainer, newList } from "../../value/entries";
import { ARRAY, DICTIONARY } from "../../value/type";
import { type Entry, textValue, type Value, withEntries } from "../../value/value";
import type { Settings } from "../file";
import { isStruct, type Member, type Shape, withoutNullable } from "../shape";
import { applyRule } from "./apply-rule";
import { fieldOf, type Held, type Instance, type Items, isValue, type Loading, type Pairs } from "./held";
import { isAlwaysTyped, typeNameOf } from "./metadata";
import { isDefault } from "./order";
import { NULL_VALUE } from "./scalars";

export const entryOf = (name: string, value: Value): Entry => ({ key: textValue(name), value });
const objectOf = (entries: Entry[]): Value => newContainer(DICTIONARY, entries);

/** Serialises what the game holds, as Newtonsoft does, to a tree of tokens. */
export class Writer {
  private readonly ids = new Map<Held, string>();
  private readonly open = new Set<Held>();

  constructor(private readonly loader: Loading) {}

  write(declared: Shape, held: Held, typeNames: Settings["typeNames"], place = Place.ROOT, isSettable = true): Value {
    const { run } = this.loader;
    const shape = withoutNullable(declared);
    if (isValue(held)) {
      if (held.kind !== "text" || !isAlwaysTyped(shape, typeNames)) return held;
      return objectOf([entryOf("$type", textValue(typeNameOf(shape, run) as string)), entryOf("$value", held)]);
    }
    if (held.kind === "unknown") {
      this.lacks(place, [Place.ROOT]);
      return NULL_VALUE;
    }
    if (held.kind === "tagged") {
      const { type, data, classes } = held.shape;
      const content = this.write(classes.get(held.id) as Shape, held.data, "none", place.named(data));
      return objectOf([entryOf(type, textValue(held.id)), entryOf(data, content)]);
    }
    if (held.kind === "editedList") {
      let { entries } = held.list;
      for (const [index, item] of held.changes)
        entries = entries.withValue(index, this.write(held.shape.item, item, held.shape.itemTypeNames, place));
      return withEntries(held.list, entries);
    }
    const id = this.ids.get(held);
    if (id !== undefined && !isStruct(held.shape)) return objectOf([entryOf("$ref", textValue(id))]);
    if (this.open.has(held))
      run.fail(place, "an object holds itself, and references are not preserved", "Remove the $ref");

    const entries: Entry[] = [];
    if (held.shape.hasId && isSettable) {
      this.ids.set(held, String(this.ids.size + 1));
      entries.push(entryOf("$id", textValue(String(this.ids.size))));
    }
    if (
      isAlwaysTyped(held.shape, typeNames) ||
      (typeNames === "auto" && held.kind === "instance" && held.shape !== shape)
    ) {
      const known = typeNameOf(declared.kind === "nullable" ? declared : held.shape, run);
      const name = (held.kind === "instance" ? undefined : held.typeName) ?? known;
      if (!known || name !== known) {
        const watched = name ? place.named("$type") : Place.ROOT;
        run.doubt(place, `The name that the game writes in $type for ${held.shape.name} is not known.`, [watched]);
      }
      entries.push(entryOf("$type", textValue(name ?? held.shape.name)));
    }
    this.open.add(held);
    const value =
      held.kind === "instance"
        ? this.members(held, entries)
        : held.kind === "items"
          ? this.items(held, entries, place)
          : this.pairs(held, entries, place);
    this.open.delete(held);
    return value;
  }

  /** Watching the root says that no checksum for this file can be trusted, whatever is edited. */
  private lacks(place: Place, watches: Place[]): void {
    this.loader.run.doubt(
      place,
      "The file lacks this member, and the value that the game gives it is not known.",
      watches,
    );
  }

  private items({ shape, items }: Items, metadata: Entry[], place: Place): Value {
    const inside = metadata.length ? place.named("$values") : place;
    const list = newList(
      ARRAY,
      items.map((item, index) => this.write(shape.item, item, shape.itemTypeNames, inside.named(String(index)))),
    );
    return metadata.length ? objectOf([...metadata, entryOf("$values", list)]) : list;
  }

  private pairs({ shape, pairs }: Pairs, entries: Entry[], place: Place): Value {
    for (const [key, item] of pairs) {
      entries.push(
        entryOf(shape.rename?.(key) ?? key, this.write(shape.item, item, shape.itemTypeNames, place.named(key))),
      );
    }
    return objectOf(entries);
  }

  private members(instance: Instance, entries: Entry[]): Value {
    for (const member of instance.shape.members) {
      const place = instance.place.named(member.name);
      const held = this.isWritten(instance, member, place) ? this.valueOf(instance, member, place) : undefined;
      if (!held || (held.kind === "null" && member.ignoresNull)) continue;
      if (member.ignoresDefault && isDefault(this.loader, member, held)) continue;
      // A value of a type without a model is likely to be missing because the game leaves it out.
      const isLeftOut =
        held.kind === "unknown" && member.shape.kind === "opaque" && (member.ignoresNull || member.ignoresDefault);
      const isSettable = member.writable || !!member.entry.parameter;
      if (isLeftOut) this.lacks(place, [place]);
      else entries.push(entryOf(member.name, this.write(member.shape, held, member.typeNames, place, isSettable)));
    }
    for (const [name, value] of instance.extra ?? []) entries.push(entryOf(name, value));
    return objectOf(entries);
  }

  private isWritten(instance: Instance, member: Member, place: Place): boolean {
    if (member.entry.access === "writeOnly") return false;
    if (member.conditionGap) this.loader.run.meet(member.conditionGap, place, instance);
    else if (!member.when) return true;
    const result = member.when && applyRule(this.loader, instance, member, member.when);
    return result?.kind === "bool" ? result.value : !!instance.stored?.has(member);
  }

  private valueOf(instance: Instance, member: Member, place: Place): Held | undefined {
    const { run } = this.loader;
    if (member.valueGap) run.meet(member.valueGap, place, instance);
    if (member.get) return applyRule(this.loader, instance, member, member.get) ?? instance.stored?.get(member);
    const isComputed = member.valueGap && !member.writable && !member.entry.parameter;
    if (!isComputed) return fieldOf(instance, member, run);
    return (
      instance.stored?.get(member) ?? (member.ignoresNull || member.ignoresDefault ? undefined : { kind: "unknown" })
    );
  }
}
