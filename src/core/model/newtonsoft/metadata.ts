import { positionOf } from "../../value/keys";
import { type Container, isContainer, type TextValue, textValue, type Value } from "../../value/value";
import type { Settings } from "../file";
import { SCALARS } from "../library";
import type { Model } from "../model";
import type { ClassShape, Shape } from "../shape";
import { isArrayName } from "../type-name";
import type { Run } from "./run";

/** The `$` members that an object starts with. Further on they are ordinary names. */
export interface Metadata {
  /** How many entries they take up. */
  length: number;
  $id?: string;
  $ref?: string;
  $type?: string;
  /** The position of `$values` or `$value`. */
  content?: number;
}

export const nameAt = (container: Container, index: number): string =>
  (container.entries.keyAt(index) as TextValue).text;

export function metadataOf(value: Value): Metadata {
  const found: Metadata = { length: 0 };
  for (; value.kind === "dict" && found.length < value.entries.length; found.length++) {
    const name = nameAt(value, found.length);
    if (name === "$values" || (name === "$value" && found.$type !== undefined)) found.content = found.length;
    else if (name !== "$id" && name !== "$ref" && name !== "$type") break;
    else {
      const text = value.entries.at(found.length).value;
      if (text.kind === "text") found[name] = text.text;
      else if (isContainer(text)) break;
    }
  }
  return found;
}

/** The class that `$type` names, if a member declared as `declared` can hold it. */
export function classNamed(model: Model, typeName: string, declared: Shape): ClassShape | undefined {
  const simple = typeName.replace(/,\s*(Version|Culture|PublicKeyToken)=[^,\]]*/g, "").replace(/,\s*(?!\[)/g, ", ");
  const shape = model.byTypeName.get(simple.replace(/^System\.Nullable`1\[\[(.*)\]\], [\w.]+$/, "$1"));
  const fits = shape === declared || declared.name === "object" || shape?.entry.is?.includes(declared.name);
  return fits ? shape : undefined;
}

/** Whether every value of this shape gets a `$type`, even one of just the declared type. */
export function isAlwaysTyped(shape: Shape, typeNames: Settings["typeNames"]): boolean {
  if (shape.kind === "list") return !shape.isRow && (typeNames === "arrays" || typeNames === "all");
  const isObject = shape.kind === "class" || shape.kind === "map" || shape.name === "byte[]";
  return isObject && (typeNames === "objects" || typeNames === "all");
}

/** The collections that are in the core library of every runtime. */
const IN_CORE = ["List", "Dictionary", "Collection", "ReadOnlyCollection"];

/** What the game writes in `$type`. Undefined if the model does not say. */
export function typeNameOf(shape: Shape, run: Run): string | undefined {
  const core = run.runtime === "mono" ? "mscorlib" : "System.Private.CoreLib";
  const generic = (name: string, args: Shape[], assembly = core): string | undefined => {
    const names = args.map((arg) => typeNameOf(arg, run));
    return names.includes(undefined)
      ? undefined
      : `System.${name}\`${args.length}[[${names.join("],[")}]], ${assembly}`;
  };
  switch (shape.kind) {
    case "scalar":
      return `System.${SCALARS[shape.name]}, ${core}`;
    case "class":
    case "enum":
      return shape.typeName;
    case "token":
      return shape.name === "object" ? `System.Object, ${core}` : `Newtonsoft.Json.Linq.${shape.name}, Newtonsoft.Json`;
    case "nullable":
      return generic("Nullable", [shape.inner]);
    case "list":
    case "map": {
      if (shape.typeName || (shape.kind === "list" && shape.length)) return shape.typeName;
      if (isArrayName(shape.base)) {
        let { item } = shape;
        while (item.kind === "list" && item.isRow && !item.length) item = item.item;
        return typeNameOf(item, run)?.replace(/, [^,]*$/, `${shape.base}$&`);
      }
      const base = shape.createdAs ?? shape.base;
      const space = /Collection$|^ReadOnly/.test(base) ? "ObjectModel" : "Generic";
      const args = shape.kind === "map" ? [shape.key, shape.item] : [shape.item];
      const assembly = run.model.file.assemblies?.[base] ?? (IN_CORE.includes(base) ? core : undefined);
      return assembly && generic(`Collections.${space}.${base}`, args, assembly);
    }
    default:
      return undefined;
  }
}

export function childNamed(object: Value | undefined, name: string): Value | undefined {
  const index = object?.kind === "dict" ? positionOf(object.entries, textValue(name)) : undefined;
  return index === undefined ? undefined : (object as Container).entries.at(index).value;
}
