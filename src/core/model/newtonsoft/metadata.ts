import { type Container, isContainer, type TextValue, type Value } from "../../value/value";
import type { Settings } from "../file";
import { SCALARS } from "../library";
import type { Model } from "../model";
import type { ClassShape, Runtime, Shape } from "../shape";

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
    if (name === "$values" || name === "$value") found.content = found.length;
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
  if (shape.kind === "list") return typeNames === "arrays" || typeNames === "all";
  const isObject = shape.kind === "class" || shape.kind === "map" || shape.name === "byte[]";
  return isObject && (typeNames === "objects" || typeNames === "all");
}

/** The collections that live outside the core library: their assembly on Mono, and on .NET. */
const ASSEMBLIES: Partial<Record<string, [string, string]>> = {
  HashSet: ["System.Core", "System.Private.CoreLib"],
  Stack: ["mscorlib", "System.Collections"],
  LinkedList: ["System", "System.Collections"],
  SortedSet: ["System", "System.Collections"],
  SortedList: ["System", "System.Collections"],
  SortedDictionary: ["System", "System.Collections"],
  ObservableCollection: ["System", "System.ObjectModel"],
};

/** What the game writes in `$type`. Undefined if the model does not say. */
export function typeNameOf(shape: Shape, runtime: Runtime): string | undefined {
  const core = runtime === "mono" ? "mscorlib" : "System.Private.CoreLib";
  const generic = (name: string, args: Shape[], assembly = core): string | undefined => {
    const names = args.map((arg) => typeNameOf(arg, runtime));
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
      if (shape.base === "[]") return typeNameOf(shape.item, runtime)?.replace(/, [^,]*$/, "[]$&");
      if (shape.base.startsWith("[")) return undefined;
      const base = shape.createdAs ?? shape.base;
      const space = /Collection$|^ReadOnly/.test(base) ? "ObjectModel" : "Generic";
      const args = shape.kind === "map" ? [shape.key, shape.item] : [shape.item];
      return generic(`Collections.${space}.${base}`, args, ASSEMBLIES[base]?.[runtime === "mono" ? 0 : 1]);
    }
    default:
      return undefined;
  }
}
