import type { Place } from "../../readable/place";
import { preview } from "../../readable/to-json";
import { newContainer } from "../../value/entries";
import { DICTIONARY } from "../../value/type";
import { type Container, isContainer, type Value } from "../../value/value";
import type { Settings } from "../file";
import {
  type ClassShape,
  canBeNull,
  type ListShape,
  type MapShape,
  type Shape,
  type TaggedShape,
  type TokenShape,
  withoutNullable,
} from "../shape";
import { type Held, type Instance, type Items, isValue, keyOf, type Loading, newInstance, type Pairs } from "./held";
import { Intact } from "./intact";
import { populate } from "./members";
import { childNamed, classNamed, isAlwaysTyped, type Metadata, metadataOf, nameAt } from "./metadata";
import { arrangeItems, arrangePairs } from "./order";
import type { Run } from "./run";
import { NULL_VALUE, readScalar } from "./scalars";
import { readToken } from "./tokens";

type TypeNames = Settings["typeNames"];

/** With more edited items than this, a pass over the whole list is cheaper than putting each in its place. */
const FEW_EDITS = 256;

const TOKEN_KINDS: Partial<Record<string, (value: Value) => boolean>> = {
  JObject: (value) => value.kind === "dict",
  JArray: (value) => value.kind === "list",
  JValue: (value) => !isContainer(value),
};

/** Deserialises as Newtonsoft does. Whatever would be written back as it is stored stays a Value. */
export class Loader implements Loading {
  private readonly intact: Intact;
  private readonly byId = new Map<string, Held>();

  constructor(readonly run: Run) {
    this.intact = new Intact(run);
  }

  load(declared: Shape, value: Value, place: Place, typeNames: TypeNames, existing?: Held): Held {
    const held = this.loadOrNull(declared, value, place, typeNames, existing);
    if (held.kind !== "null" || canBeNull(declared)) return held;
    return this.run.fail(place, `the C# type ${declared.name} cannot be null`, "Give it a value");
  }

  loadOrNull(declared: Shape, value: Value, place: Place, typeNames: TypeNames, existing?: Held): Held {
    const shape = withoutNullable(declared);
    switch (shape.kind) {
      case "scalar":
      case "enum": {
        const content = shape.name === "byte[]" ? metadataOf(value).content : undefined;
        return readScalar(shape, this.contentOf(value, content, place), this.run, place);
      }
      case "opaque":
        if (shape.gap && !(value.kind === "null" && declared.kind === "nullable")) this.run.meet(shape.gap, place);
        return value;
      case "token":
        return this.loadToken(shape, value, place, typeNames);
      default:
    }
    if (value.kind === "null" || (value.kind === "text" && value.text === "")) return NULL_VALUE;
    if (!isContainer(value)) return this.misfit(shape, value, place);
    if (shape.kind === "list" && shape.length && shape.length !== value.entries.length)
      this.run.doubt(
        place,
        `The game writes a ${shape.name} as ${shape.length} numbers, and may not read another count.`,
      );
    if (shape.kind === "tagged") return this.loadTagged(shape, value, place);
    const mayStay = !existing && !isAlwaysTyped(shape, typeNames);
    if (mayStay && this.intact.holds(shape, value)) return value;
    const edited =
      mayStay &&
      !value.origin &&
      value.kind === "list" &&
      shape.kind === "list" &&
      this.loadEdited(shape, value, place);
    if (edited) return edited;
    return this.loadContainer(shape, value, place, typeNames, existing && this.opened(shape, existing, place), mayStay);
  }

  opened(declared: Shape, held: Held, place: Place): Held {
    const shape = withoutNullable(declared);
    if (held.kind === "editedList") return this.loadContainer(held.shape, held.list, place, "none", undefined, false);
    const isClosed = isValue(held) && isContainer(held);
    if (!isClosed || (shape.kind !== "class" && shape.kind !== "list" && shape.kind !== "map")) return held;
    return this.loadContainer(shape, held, place, "none", undefined, false);
  }

  token(value: Value, place: Place): Value {
    return readToken(value, this.run, this.intact, place);
  }

  private loadEdited(shape: ListShape, list: Container, place: Place): Held | undefined {
    const edited = this.intact.editedItems(shape, list);
    if (!edited || edited.length > FEW_EDITS) return undefined;
    const load = (index: number): Held =>
      this.load(shape.item, list.entries.at(index).value, place.child(list, index), shape.itemTypeNames);
    return { kind: "editedList", shape, list, changes: new Map(edited.map((index) => [index, load(index)])) };
  }

  /** What is under `$values` or `$value`, if the value has one at the position `content`. */
  private contentOf(value: Value, content: number | undefined, place: Place): Value {
    if (content === undefined || !isContainer(value)) return value;
    if (content === value.entries.length - 1) return value.entries.at(content).value;
    return this.run.fail(place.child(value, content + 1), `nothing may follow ${nameAt(value, content)}`, "Remove it");
  }

  private misfit(shape: Shape, value: Value, place: Place): never {
    const remedy = shape.kind === "list" || shape.name === "JArray" ? "Use a list" : "Use an object";
    return this.run.fail(place, `${preview(value, 40)} does not fit the C# type ${shape.name}`, remedy);
  }

  private loadContainer(
    shape: ClassShape | ListShape | MapShape,
    value: Container,
    place: Place,
    typeNames: TypeNames,
    existing: Held | undefined,
    mayStay: boolean,
  ): Held {
    const metadata = metadataOf(value);
    if (metadata.$ref !== undefined) return this.referredTo(metadata.$ref, shape, value, place);
    if (shape.kind !== "list" && metadata.content !== undefined) return this.misfit(shape, value, place);
    if (shape.kind === "class") return this.loadClass(shape, value, metadata, place, typeNames, existing);
    const typeName = typeNames === "none" ? undefined : metadata.$type;
    const staysIfSame =
      mayStay && metadata.length === 0 && !shape.hasId && !isAlwaysTyped(shape.item, shape.itemTypeNames);
    if (shape.kind === "map") {
      if (value.kind !== "dict") return this.misfit(shape, value, place);
      const held: Pairs = existing?.kind === "pairs" ? existing : { kind: "pairs", shape, pairs: new Map() };
      held.typeName = typeName;
      this.register(metadata, held, place);
      return this.fillPairs(held, value, metadata.length, place) && staysIfSame ? value : held;
    }
    const { content } = metadata;
    const list = this.contentOf(value, content, place);
    if (list.kind !== "list") return this.misfit(shape, value, place);
    const held: Items = existing?.kind === "items" ? existing : { kind: "items", shape, items: [] };
    held.typeName = typeName;
    this.register(metadata, held, place);
    const isSame = this.fillItems(held, list, content === undefined ? place : place.child(value, content));
    return isSame && staysIfSame ? value : held;
  }

  private referredTo(id: string, shape: Shape, value: Container, place: Place): Held {
    if (value.entries.length > 1)
      this.run.fail(place, "$ref has other members beside it", "Edit the object with that $id");
    const held = this.byId.get(id) ?? NULL_VALUE;
    if (held.kind === "null") {
      const message = `No object before this one has the $id ${id}, so the game loads it as null.`;
      this.run.danglingReferences.push({ severity: "warning", message, path: place.path });
    }
    const target = "shape" in held ? held.shape : shape;
    const fits = target.name === shape.name || (target.kind === "class" && target.entry.is?.includes(shape.name));
    return fits || shape.kind === "token"
      ? held
      : this.run.fail(place, `$ref ${id} is a ${target.name}, not a ${shape.name}`, "Refer to another object");
  }

  private register({ $id }: Metadata, held: Held, place: Place): void {
    if ($id === undefined) return;
    if (this.byId.has($id)) this.run.fail(place, `two objects have the $id ${$id}`, "Remove the $id of the copy");
    this.byId.set($id, held);
  }

  private loadClass(
    declared: Shape,
    value: Container,
    metadata: Metadata,
    place: Place,
    typeNames: TypeNames,
    existing?: Held,
  ): Instance {
    const { run } = this;
    const typeName = typeNames === "none" ? undefined : metadata.$type;
    const shape = typeName === undefined ? (declared as ClassShape) : classNamed(run.model, typeName, declared);
    if (!shape)
      return run.fail(place, `$type names ${typeName}, which is no kind of ${declared.name}`, "Correct the name");
    if (value.kind !== "dict") return this.misfit(shape, value, place);
    const isReused =
      existing?.kind === "instance" && (existing.shape === shape || existing.shape.entry.is?.includes(shape.name));
    const instance = isReused ? existing : newInstance(shape, place);
    if (instance.shape.entry.kind === "abstract") {
      run.fail(
        place,
        `${shape.name} is abstract, and no $type comes first to name a class`,
        "Start the object with $type",
      );
    }
    for (const gap of shape.gaps) if (gap.kind === "constructor" && !isReused) run.meet(gap, place);
    instance.place = place;
    this.register(metadata, instance, place);
    populate(this, instance, value, metadata.length, shape.constructed && !isReused);
    return instance;
  }

  /** Returns whether the game now holds just the stored items. */
  private fillItems(held: Items, list: Container, place: Place): boolean {
    const { shape } = held;
    const { entries } = list;
    let isSame = true;
    for (let index = 0; index < entries.length; index++) {
      const { value } = entries.at(index);
      const item = this.load(shape.item, value, place.child(list, index), shape.itemTypeNames);
      isSame &&= item === value;
      held.items.push(item);
    }
    return !arrangeItems(this, held, place) && isSame;
  }

  private fillPairs(held: Pairs, object: Container, from: number, place: Place): boolean {
    const { shape } = held;
    const { entries } = object;
    let isSame = true;
    for (let index = from; index < entries.length; index++) {
      const [name, { value }, itemPlace] = [nameAt(object, index), entries.at(index), place.child(object, index)];
      const key = keyOf(shape, name, this.run, itemPlace);
      const item = this.load(shape.item, value, itemPlace, shape.itemTypeNames);
      isSame &&= item === value && (shape.rename?.(key) ?? key) === name;
      held.pairs.set(key, item);
    }
    return !arrangePairs(this.run, held, place) && isSame && held.pairs.size === entries.length;
  }

  private loadToken(shape: TokenShape, value: Value, place: Place, typeNames: TypeNames): Held {
    if (value.kind !== "null" && TOKEN_KINDS[shape.name]?.(value) === false) return this.misfit(shape, value, place);
    const metadata = shape.name === "object" ? metadataOf(value) : undefined;
    if (!metadata?.length || !isContainer(value)) return this.token(value, place);
    if (metadata.$ref !== undefined) return this.referredTo(metadata.$ref, shape, value, place);
    if (typeNames !== "none" && classNamed(this.run.model, metadata.$type ?? "", shape)) {
      return this.loadClass(shape, value, metadata, place, typeNames);
    }
    this.run.doubt(place, "The model does not describe the type of this object, so the stored value is assumed.");
    return value;
  }

  private loadTagged(shape: TaggedShape, value: Container, place: Place): Held {
    const { run } = this;
    if (value.kind !== "dict") return this.misfit(shape, value, place);
    const id = childNamed(value, shape.type);
    const target = id?.kind === "text" ? shape.classes.get(id.text) : undefined;
    if (id?.kind !== "text" || !target) {
      const reason = id ? `the type id ${preview(id)} is not registered` : `${shape.type} is missing`;
      return run.fail(id ? place.named(shape.type) : place, reason, `Use ${[...shape.classes.keys()].join(", ")}`);
    }
    const outside = run.throughJObject;
    run.throughJObject ||= shape.throughJObject;
    const data = this.load(
      target,
      childNamed(value, shape.data) ?? newContainer(DICTIONARY, []),
      place.named(shape.data),
      "none",
    );
    run.throughJObject = outside;
    return { kind: "tagged", shape, id: id.text, data };
  }
}
