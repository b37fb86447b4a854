import { bytesOf } from "../value/bytes";
import { keyIndex } from "../value/keys";
import { nonFiniteNamed } from "../value/number";
import { ARRAY, BYTES, DICTIONARY, STRING, STRING_NAME, type Type } from "../value/type";
import { type Container, isContainer, type Value } from "../value/value";
import { inlineJson } from "./format";
import type { Json, JsonArray, Member, Sequence } from "./json";

/** A key that is not taken as the String it spells. */
export const SPECIAL_KEY = /^(&|\$([A-Z]|int|float|bool|null))/;
const MAX_INLINE_ITEMS = 8;
const MAX_INLINE_WIDTH = 60;

export const tagged = (type: Type, content: Json): Json => ({
  members: [[`$${type.name}`, content] as const],
  inline: true,
});

/** The readable JSON of `value`, built as it is read. `slot` is the type that its container gives. */
export function toJson(value: Value, slot?: Type): Json {
  if (value.kind === "float" && nonFiniteNamed(value.text) !== undefined) return tagged(value.type, value.text);
  const content = contentOf(value);
  return needsTag(value, slot) ? tagged(value.type, content) : content;
}

export function needsTag({ kind, type }: Value, slot: Type | undefined): boolean {
  if (kind === "opaque") return true;
  if (slot && !slot.className) return slot.name !== type.name;
  if (kind === "null") return false;
  if (slot) return true;
  return kind === "text"
    ? type !== STRING
    : (kind === "list" || kind === "dict") && type !== ARRAY && type !== DICTIONARY;
}

/** The readable JSON of `value` without its tag. */
export function contentOf(value: Value): Json {
  switch (value.kind) {
    case "null":
      return null;
    case "bool":
      return value.value;
    case "int":
      return { number: value.text };
    case "float":
      return nonFiniteNamed(value.text) === undefined ? { number: value.text } : value.text;
    case "text":
      return value.text;
    case "opaque":
      return toJson(value.content);
    default:
      return value.type === BYTES && !value.flaw ? bytesOf(value).toString("base64") : childrenOf(value);
  }
}

/** The readable JSON of each of a container's values. */
export class Items implements Sequence<Json> {
  readonly length: number;

  constructor(private readonly container: Container) {
    this.length = container.entries.length;
  }

  at(index: number): Json {
    return toJson(this.container.entries.valueAt(index), this.container.type.item);
  }
}

class ListJson implements JsonArray {
  readonly items: Items;

  constructor(private readonly list: Container) {
    this.items = new Items(list);
  }

  get inline(): boolean {
    return this.list.type.fields !== undefined || isShort(this.list);
  }
}

function childrenOf(container: Container): Json {
  if (container.kind === "list") return new ListJson(container);
  const items = new Items(container);
  return { members: { length: items.length, at: (index): Member => [entryName(container, index), items.at(index)] } };
}

function isShort({ entries, type }: Container): boolean {
  if (entries.length > MAX_INLINE_ITEMS) return false;
  let width = 0;
  for (let index = 0; index < entries.length; index++) {
    const value = entries.valueAt(index);
    if (isContainer(value) && !(type.packed && value.type.fields)) return false;
    width += inlineJson(toJson(value, type.item), MAX_INLINE_WIDTH).length + 2;
  }
  return width <= MAX_INLINE_WIDTH;
}

/** How readable JSON spells `key`. `slot` is the key type that its dictionary gives. */
export function keyName(key: Value, slot?: Type): string {
  const given = slot?.name === key.type.name;
  if (key.kind === "text" && key.type === STRING) {
    return (given || !slot) && !SPECIAL_KEY.test(key.text) ? key.text : `$String(${key.text})`;
  }
  if (key.kind === "text" && key.type === STRING_NAME) {
    return given && !SPECIAL_KEY.test(key.text) ? key.text : `&${key.text}`;
  }
  const content = inlineJson(contentOf(key));
  const bare = key.type.fields ? content.slice(1, -1) : content;
  return given ? bare : `$${key.type.name}(${bare})`;
}

/** The name of a container's child: its key, its component name or its index. */
export function entryName({ kind, type, entries }: Container, index: number): string {
  if (kind === "list") return type.fields?.[index] ?? String(index);
  const { shadowed, names } = keyIndex(entries);
  const known = type.key ? undefined : names?.[index];
  if (known !== undefined) return known;
  const [key, repeat] = [keyName(entries.keyAt(index) as Value, type.key), shadowed.get(index)];
  const name = repeat ? `$Duplicate(${repeat}, ${key})` : key;
  if (names && !type.key) names[index] = name;
  return name;
}

/** A value on one short line, for messages and previews. */
export function preview(value: Value, limit = 60): string {
  return inlineJson(toJson(value), limit);
}
