import type { Problem, Severity } from "../../problem";
import type { Place } from "../../readable/place";
import { preview } from "../../readable/to-json";
import { positionOf, shadowedBy } from "../../value/keys";
import { wholeText } from "../../value/number";
import {
  type Container,
  type Entry,
  isContainer,
  isNumber,
  textValue,
  type Value,
  withEntries,
} from "../../value/value";
import { isIntegerName } from "../library";
import { actualShape, slotOf } from "../navigate";
import { keyOf } from "../newtonsoft/held";
import { childNamed, metadataOf, nameAt } from "../newtonsoft/metadata";
import type { Run } from "../newtonsoft/run";
import { entryOf } from "../newtonsoft/write";
import type { ListShape, MapShape, PlainShape, Shape } from "../shape";
import { settleClass } from "./classes";
import { changedEntries, isWrittenAs, rebuilt, type Settling, type Versions, withoutIds } from "./versions";

/** Up to this many changes are cheaper one by one than in a pass over the container. */
const FEW = 8;
const ROUNDING = 1e-6;

/** Gives the edited parts of a tree the form in which the game writes them, and leaves the rest alone. */
export class Settler implements Settling {
  readonly notes: Problem[] = [];
  readonly refusals: Problem[] = [];

  constructor(
    private readonly run: Run,
    readonly isMigration: boolean,
  ) {}

  settle(declared: Shape, versions: Versions): Value {
    const { after, written } = versions;
    const shape = actualShape(this.run.model, declared, after);
    if (
      after === written ||
      shape.kind === "opaque" ||
      [after, written].some((each) => metadataOf(each).$ref !== undefined)
    )
      return after;
    if (shape.kind === "list" && isContainer(after) && isContainer(written))
      return this.settleList(shape, { ...versions, after, written });
    if (!isContainer(after) || !isContainer(written) || after.kind !== written.kind) return this.adopt(shape, versions);
    const containers = { ...versions, after, written };
    if (shape.kind === "class") return settleClass(this, shape, containers);
    if (shape.kind === "map") return this.settleMap(shape, containers);
    return this.settleChildren(shape, containers, (index) =>
      after.kind === "list" ? written.entries.at(index).value : childNamed(written, nameAt(after, index)),
    );
  }

  note(place: Place, severity: Severity, message: string): void {
    this.notes.push({ severity, message, path: place.path });
  }

  refuse(place: Place, message: string): void {
    this.refusals.push({ severity: "error", message, path: place.path });
  }

  /** Takes the game's value whole. */
  private adopt(shape: Shape, { after, written, place }: Versions): Value {
    if (isWrittenAs(after, written)) return after;
    if (isIntegerName(shape.name) && after.kind === "float" && wholeText(after.text) === undefined) {
      this.refuse(place, `The value ${after.text} does not fit the C# type ${shape.name}. Use a whole number.`);
    }
    const isOtherNumber =
      isNumber(after) &&
      !(
        Math.abs(Number(after.text) - Number("text" in written ? written.text : NaN)) <=
        Math.abs(Number(after.text)) * ROUNDING
      );
    const isOtherValue =
      after.kind === "null" ||
      isContainer(after) ||
      after.kind === "bool" ||
      (isOtherNumber && written.kind !== "bool" && !(shape.kind === "enum" && written.kind === "text"));
    this.note(
      place,
      isOtherValue ? "warning" : "info",
      `${preview(after)} is stored as ${preview(written)}${isOtherValue ? ", which is what the game makes of it" : ""}.`,
    );
    return withoutIds(written);
  }

  private settleChildren(
    shape: PlainShape,
    { before, after, place }: Versions<Container>,
    writtenAt: (index: number) => Value | undefined,
  ): Container {
    const changes = new Map<number, Value>();
    for (const [index, old] of changedEntries(before, after)) {
      const [slot, { value }, written] = [slotOf(shape, after, index), after.entries.at(index), writtenAt(index)];
      const settled =
        slot && written
          ? this.settle(slot.shape, { before: old, after: value, written, place: place.child(after, index) })
          : value;
      if (settled !== value) changes.set(index, settled);
    }
    if (changes.size > FEW)
      return withEntries(
        after,
        after.entries.mapValues((value, index) => changes.get(index) ?? value),
      );
    return withEntries(
      after,
      [...changes].reduce((entries, [index, value]) => entries.withValue(index, value), after.entries),
    );
  }

  private settleList(shape: ListShape, versions: Versions<Container>): Value {
    const { after, place } = versions;
    const written = (childNamed(versions.written, "$values") ?? versions.written) as Container;
    if (after.kind === "dict") return this.settleChildren(shape, versions, () => written);
    const [length, added] = [after.entries.length, written.entries.length - after.entries.length];
    if (shape.unique || shape.sorted) {
      const isAligned = added === 0 && (length === 0 || isContainer(written.entries.at(0).value) || !shape.sorted);
      const aligned = isAligned
        ? this.settleChildren(shape, versions, (index) => written.entries.at(index).value)
        : undefined;
      if (aligned) return aligned;
      if (isWrittenAs(after, written)) return after;
      const change =
        added < 0 ? "drops repeats" : added > 0 ? "adds the items that its constructor gives it" : "is sorted";
      this.note(place, "warning", `This ${shape.name} ${change}, so it is stored as ${preview(written)}.`);
      return rebuilt(
        after,
        [...written.entries].map(({ value }) => ({ value: withoutIds(value) })),
      );
    }
    if (added < 0) return after;
    if (added > 0)
      this.note(
        place,
        "warning",
        "On every load, the game puts the items that its constructor adds in front of these.",
      );
    return this.settleChildren(
      shape,
      versions,
      (index) => written.entries.at(shape.reversed ? length - 1 - index : index + added).value,
    );
  }

  private settleMap(shape: MapShape, versions: Versions<Container>): Value {
    const { before, after, written, place } = versions;
    const first = metadataOf(after).length;
    const writtenName = (index: number): string => {
      const key = index < first ? nameAt(after, index) : keyOf(shape, nameAt(after, index), this.run, place);
      return shape.rename?.(key) ?? key;
    };
    const respelled = new Map<number, string>();
    // Two keys that the naming strategy makes one are both written, so neither can be looked up by name.
    const isAmbiguous = (name: string): boolean =>
      !!shape.rename && shadowedBy(written.entries, textValue(name)).length > 0;
    const settled = this.settleChildren(shape, versions, (index) => {
      const [name, isNew] = [writtenName(index), !childNamed(before, nameAt(after, index))];
      if (isNew && name !== nameAt(after, index)) {
        const keyPlace = place.child(after, index);
        if (childNamed(after, name))
          this.refuse(keyPlace, `The game writes this key as ${name}, which is there already. Edit that entry.`);
        else this.note(keyPlace, "info", `The key is stored as ${name}.`);
        respelled.set(index, name);
      }
      return isAmbiguous(name) ? undefined : childNamed(written, name);
    });
    const writtenFirst = metadataOf(written).length;
    const hasMore = written.entries.length - writtenFirst > after.entries.length - first;
    if (!hasMore && !shape.sorted && respelled.size === 0) return settled;

    const entries = [...settled.entries].map((entry, index) =>
      respelled.has(index) ? entryOf(respelled.get(index) as string, entry.value) : entry,
    );
    const names = new Set(entries.map((_, index) => writtenName(index)));
    for (let index = writtenFirst; index < written.entries.length; index++) {
      const [name, { value }] = [nameAt(written, index), written.entries.at(index)];
      if (names.has(name) || this.isMigration || (before?.kind === "dict" && !childNamed(before, name))) continue;
      this.note(
        place.named(name),
        "warning",
        `The game's constructor adds this entry, so it is stored as ${preview(value)}.`,
      );
      entries.splice(first + index - writtenFirst, 0, entryOf(name, withoutIds(value)));
    }
    const rank = ({ key }: Entry): number => positionOf(written.entries, key as Value) ?? -1;
    return rebuilt(settled, shape.sorted ? entries.sort((a, b) => rank(a) - rank(b)) : entries);
  }
}
