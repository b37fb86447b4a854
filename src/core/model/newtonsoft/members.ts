import type { Place } from "../../readable/place";
import { type Container, isContainer, type Value } from "../../value/value";
import { canBeNull, isFilledInPlace, type Member, memberNamed } from "../shape";
import { applyRule } from "./apply-rule";
import {
  defaultOf,
  fieldOf,
  type Held,
  heldFrom,
  type Instance,
  isClassOrCollection,
  type Loading,
  startsBlank,
} from "./held";
import { nameAt } from "./metadata";
import { isDefault } from "./order";

/** Reads an object's entries, from `from` on, into `instance`. `isConstructed`: they go to a constructor first. */
export function populate(
  loader: Loading,
  instance: Instance,
  object: Container,
  from: number,
  isConstructed: boolean,
): void {
  const { run } = loader;
  const { shape, place } = instance;
  const seen: (Value | undefined)[] = [];
  if (isConstructed) {
    for (const member of shape.members)
      if (member.entry.parameter) instance.fields[member.index] = heldFrom(member.shape, undefined, run);
  }
  for (let index = from; index < object.entries.length; index++) {
    const [name, { value }, valuePlace] = [nameAt(object, index), object.entries.at(index), place.child(object, index)];
    const member = memberNamed(shape, name);
    if (member) {
      seen[member.index] = value;
      readMember(loader, instance, member, value, valuePlace, isConstructed);
    } else if ((shape.entry.unknownMembers ?? run.model.settings.unknownMembers) === "error") {
      run.fail(valuePlace, `${shape.name} has no member ${name}`, "Remove it");
    } else if (shape.entry.extensionData) {
      instance.extra ??= new Map();
      instance.extra.set(name, loader.token(value, valuePlace));
    }
  }
  for (const member of shape.members) finishMember(loader, instance, member, seen[member.index], isConstructed);
  for (const gap of shape.gaps) if (gap.kind !== "constructor") run.meet(gap, place, instance);
}

function readMember(
  loader: Loading,
  instance: Instance,
  member: Member,
  value: Value,
  place: Place,
  isConstructed: boolean,
): void {
  const { run } = loader;
  const { shape, index } = member;
  if (member.get || member.when || member.valueGap || member.conditionGap) {
    instance.stored ??= new Map();
    instance.stored.set(member, value);
    if (!member.writable && (member.get || member.valueGap) && !member.entry.parameter) return;
  }
  // Other setters are met when their member is written.
  if (member.valueGap && member.entry.access === "writeOnly") run.meet(member.valueGap, place, instance);
  const isArgument = isConstructed && !!member.entry.parameter;
  const canSet = member.writable || isArgument;
  // After a constructor with parameters, only a collection without a setter is filled in place.
  const mayFill = isConstructed ? !canSet && shape.kind !== "class" : member.reuses;
  const isFresh = canSet && instance.fields[index] === undefined && startsBlank(member);
  let existing: Held | undefined;
  if (mayFill && !isFresh && isContainer(value) && isFilledInPlace(shape)) existing = fieldOf(instance, member, run);
  if (existing?.kind === "unknown") {
    run.doubt(
      place,
      `${instance.shape.name}.${member.entry.name} starts with a value that is not constant, which loading adds to.`,
    );
  }
  if (existing?.kind === "null") existing = undefined;
  if (!canSet && !existing) return;

  const held = loader.loadOrNull(shape, value, place, member.typeNames, existing);
  if (held.kind === "null" && member.ignoresNull && !isArgument) return;
  if (held.kind === "null" && !canBeNull(shape))
    run.fail(place, `the C# type ${shape.name} cannot be null`, "Give it a value");
  if (member.ignoresDefault && !member.populates && !isArgument && isDefault(loader, member, held)) return;
  const stored = member.set && !isArgument ? applyRule(loader, instance, member, member.set, held) : undefined;
  instance.fields[index] = stored ?? held;
}

function finishMember(
  loader: Loading,
  instance: Instance,
  member: Member,
  value: Value | undefined,
  isConstructed: boolean,
): void {
  const { run } = loader;
  if (value && value.kind !== "null") return;
  const { required, optional, parameter } = member.entry;
  const place = instance.place.named(member.name);
  if (required && required !== (value ? "allowNull" : "disallowNull")) {
    run.fail(place, `${member.name} is required${value ? " and is null" : ""}`, "Give it a value");
  }
  if (!value && member.populates && (member.writable || (isConstructed && parameter))) {
    instance.fields[member.index] = defaultOf(member, run);
  }
  if (!isClassOrCollection(member) || run.absences.has(member)) return;
  const isNull = fieldOf(instance, member, run).kind === "null";
  const outcome = isNull ? "leaves it null, which its code may not expect" : "starts it afresh";
  run.absences.set(member, {
    severity: optional && isNull ? "info" : "warning",
    message: `This ${member.shape.name} is ${value ? "null" : "missing"}, so the game ${optional && isNull ? "leaves it null" : outcome}.`,
    path: place.path,
  });
}
