import { lookupSite, type Path } from "../patch/path";
import { findChild } from "../readable/from-json";
import type { Json } from "../readable/json";
import { toJson } from "../readable/to-json";
import { isContainer, type Value } from "../value/value";
import type { Gap, Initial, Settings } from "./file";
import { actualShape, type Slot, slotOf } from "./navigate";
import { type Held, heldFrom } from "./newtonsoft/held";
import { Loader } from "./newtonsoft/load";
import { metadataOf, nameAt } from "./newtonsoft/metadata";
import { type Game, Run } from "./newtonsoft/run";
import { NULL_VALUE } from "./newtonsoft/scalars";
import { Writer } from "./newtonsoft/write";
import { withoutIds } from "./settle/versions";
import { type ClassShape, canBeNull, type EnumShape, memberNamed, type Shape, withoutNullable } from "./shape";

/** Something that can be added, with the readable JSON that it starts from. */
export interface Offer {
  readonly name: string;
  readonly type: string;
  readonly value: Json;
}

export interface EnumHelp {
  readonly names: readonly { readonly name: string; readonly value: string }[];
  /** Several names can be joined by commas. */
  readonly flags: boolean;
}

export interface Help {
  /** As C# spells it: `List<MapPin>`, `float?`. For an object with `$type`, the class that it names. */
  readonly type: string;
  readonly nullable: boolean;
  /** The game ignores what the file has here. */
  readonly readOnly: boolean;
  /** Set if the model does not know how this value is read or written. */
  readonly unmodelled?: Gap;
  readonly enum?: EnumHelp;
  /** The names on offer for a dictionary's keys. */
  readonly keyEnum?: EnumHelp;
  /** The members that the class has and this object lacks, in declared order. */
  missingMembers(): Offer[];
  /** For a list or dictionary: a new item of each class that it can hold, the declared one first. */
  newItems(): Offer[];
  /** What a null here can be replaced with, likewise. */
  newValues(): Offer[];
}

/** Undefined if the path leads nowhere, or to a member that the game does not know. Costs only the path's length. */
export function helpAt(game: Game, root: Value, path: Path): Help | undefined {
  const { model } = game;
  let slot: Slot = { shape: model.root };
  let value = root;
  for (const segment of path) {
    const index = isContainer(value) ? findChild(value, segment, lookupSite()) : undefined;
    const next =
      isContainer(value) && index !== undefined && slotOf(actualShape(model, slot.shape, value), value, index);
    if (!next || !isContainer(value)) return undefined;
    [slot, value] = [next, value.entries.at(index).value];
  }
  const { member } = slot;
  const shape = actualShape(model, slot.shape, value);
  const gap = shape.kind === "opaque" ? shape.gap : (member?.valueGap ?? member?.conditionGap);
  const isFixed = !!member && !member.writable && !member.entry.parameter;
  return {
    type:
      shape.kind === "class" && slot.shape.kind !== "nullable" ? shape.name : (member?.entry.type ?? slot.shape.name),
    nullable: canBeNull(slot.shape),
    readOnly: isFixed && (!isContainer(value) || !member.initial),
    unmodelled: gap?.rule === null ? gap : undefined,
    enum: shape.kind === "enum" ? enumHelp(shape, "written") : undefined,
    keyEnum: shape.kind === "map" && shape.key.kind === "enum" ? enumHelp(shape.key, "key") : undefined,
    missingMembers: () => (shape.kind === "class" ? missingMembers(game, shape, value) : []),
    newItems: () =>
      shape.kind === "list" || shape.kind === "map" ? offers(game, shape.item, shape.itemTypeNames) : [],
    newValues: () => offers(game, slot.shape, member?.typeNames ?? model.settings.typeNames),
  };
}

function enumHelp({ values, flags }: EnumShape, form: "written" | "key"): EnumHelp {
  return { names: values.map((each) => ({ name: each[form], value: String(each.value) })), flags };
}

function missingMembers(game: Game, shape: ClassShape, object: Value): Offer[] {
  if (object.kind !== "dict" || metadataOf(object).$ref !== undefined) return [];
  const present = new Set([...object.entries].map((_, index) => memberNamed(shape, nameAt(object, index))));
  return shape.members
    .filter((member) => !present.has(member) && (member.writable || member.entry.parameter))
    .map(({ name, entry, shape: declared, initial, typeNames }) => {
      const held = heldFrom(declared, initial, new Run(game));
      // Null is what the member is already.
      const fresh = held.kind === "null" || held.kind === "unknown" ? offers(game, declared, typeNames)[0] : undefined;
      return { name, type: entry.type, value: fresh ? fresh.value : jsonOf(game, declared, held, typeNames) };
    });
}

function jsonOf(game: Game, declared: Shape, held: Held, typeNames: Settings["typeNames"]): Json {
  return toJson(withoutIds(new Writer(new Loader(new Run(game))).write(declared, held, typeNames)));
}

function emptyOf(shape: Shape): Initial | undefined {
  if (shape.kind === "list" || shape.kind === "map" || shape.name === "JArray") return [];
  if (shape.kind === "class" || shape.name === "JObject") return {};
  return shape.name === "string" || shape.name === "byte[]" ? "" : undefined;
}

function offers(game: Game, declared: Shape, typeNames: Settings["typeNames"]): Offer[] {
  const shape = withoutNullable(declared);
  const made = (type: Shape): Held =>
    type.kind === "opaque" ? NULL_VALUE : heldFrom(type, emptyOf(type), new Run(game));
  if (shape.kind === "tagged") {
    return [...shape.classes].map(([id, type]) => ({
      name: id,
      type: type.name,
      value: jsonOf(game, shape, { kind: "tagged", shape, id, data: made(type) }, typeNames),
    }));
  }
  const subclasses =
    typeNames === "none"
      ? []
      : [...game.model.byTypeName.values()].filter(({ entry }) => entry.is?.includes(shape.name));
  return [shape, ...subclasses]
    .filter((type) => type.kind !== "class" || type.entry.kind !== "abstract")
    .map((type) => ({ name: type.name, type: type.name, value: jsonOf(game, shape, made(type), typeNames) }));
}
