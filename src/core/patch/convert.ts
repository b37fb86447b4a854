import { fromJson } from "../readable/from-json";
import { type Json, listOf } from "../readable/json";
import type { EditSite } from "../readable/place";
import { contentOf, keyName, preview, tagged, toJson } from "../readable/to-json";
import { JSON_NUMBER, sameDecimal } from "../value/number";
import { aType, type Type } from "../value/type";
import { type Container, float32Value, floatValue, isContainer, type Value } from "../value/value";

/** `value` as another type, if nothing is lost by that. */
export function convert(value: Value, type: Type, parent: Type | undefined, site: EditSite): Value {
  if (value.type.name === type.name) return value;
  return fromJson(tagged(type, contentAs(value, type, site)), { parent }, site);
}

function contentAs(value: Value, type: Type, site: EditSite): Json {
  const content = isContainer(value) ? childrenAs(value, type, site) : scalarAs(value, type);
  if (content !== undefined) return content;
  return site.refuse(`the value ${preview(value, 40)} cannot become ${aType(type)}`, "Replace the value instead");
}

function childrenAs(container: Container, type: Type, site: EditSite): Json | undefined {
  if (container.kind !== type.kind) return undefined;
  const { item, key: keyType } = type;
  const child = (value: Value, index: number): Json =>
    item && !item.className && item.base !== value.type.base
      ? contentAs(value, item, site.child(container, index))
      : toJson(value, item);
  const entries = listOf(container.entries);
  if (type.kind === "list") return { items: entries.map(({ value }, index) => child(value, index)) };
  const name = (key: Value): string =>
    keyType && key.kind === "text"
      ? keyName({ ...key, type: keyType.kind === "text" ? keyType : key.type })
      : keyName(key, key.type === keyType ? keyType : undefined);
  return { members: entries.map(({ key, value }, index) => [name(key as Value), child(value, index)] as const) };
}

function scalarAs(value: Value, type: Type): Json | undefined {
  if (value.kind === "opaque" || isContainer(value)) return undefined;
  if (value.kind === "null") return type.kind === "null" ? null : undefined;
  const text = value.kind === "bool" ? String(value.value) : value.text;
  switch (type.kind) {
    case "text":
      return text;
    case "bool":
      return TRUTH.get(text.replace(/\.0$/, ""));
    case "int":
    case "float": {
      if (value.kind === "bool") return { number: value.value ? "1" : "0" };
      if (value.kind === "float") return contentOf(value);
      const exact =
        value.kind !== "int" ||
        type.kind === "int" ||
        sameDecimal(text, (type.float32 ? float32Value : floatValue)(Number(text)).text);
      return exact && JSON_NUMBER.test(text) ? { number: text } : undefined;
    }
    default:
      return undefined;
  }
}

const TRUTH = new Map([
  ["true", true],
  ["false", false],
  ["1", true],
  ["0", false],
]);
