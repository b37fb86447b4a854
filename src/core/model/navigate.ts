import { valueAt } from "../patch/path";
import type { Container, Value } from "../value/value";
import type { Model } from "./model";
import { classNamed, metadataOf, nameAt } from "./newtonsoft/metadata";
import { type Member, memberNamed, type PlainShape, type Shape, withoutNullable } from "./shape";

/** The shape of a value that is stored under `declared`: the class that its `$type` names, if it has one. */
export function actualShape(model: Model, declared: Shape, value: Value): PlainShape {
  const shape = withoutNullable(declared);
  const typeName = shape.kind === "class" || shape.name === "object" ? metadataOf(value).$type : undefined;
  return (typeName !== undefined && classNamed(model, typeName, shape)) || shape;
}

export interface Slot {
  readonly shape: Shape;
  readonly member?: Member;
}

/** How a container's child is declared. Undefined for metadata, and for a member that the class lacks. */
export function slotOf(shape: PlainShape, container: Container, index: number): Slot | undefined {
  const name = container.kind === "dict" ? nameAt(container, index) : undefined;
  if (shape.kind === "token") return { shape: { kind: "token", name: "JToken" } };
  if (shape.kind === "list")
    return name === undefined ? { shape: shape.item } : name === "$values" ? { shape } : undefined;
  if (name === undefined || (name.startsWith("$") && index < metadataOf(container).length)) return undefined;
  if (shape.kind === "map") return { shape: shape.item };
  if (shape.kind === "tagged") {
    const id = valueAt(container, [shape.type]);
    const data = id?.kind === "text" ? shape.classes.get(id.text) : undefined;
    return name === shape.type
      ? { shape: { kind: "scalar", name: "string" } }
      : name === shape.data && data
        ? { shape: data }
        : undefined;
  }
  if (shape.kind !== "class") return undefined;
  const member = memberNamed(shape, name);
  return member
    ? { shape: member.shape, member }
    : shape.entry.extensionData
      ? { shape: { kind: "token", name: "JToken" } }
      : undefined;
}
