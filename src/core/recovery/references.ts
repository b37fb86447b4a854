import { childNamed, metadataOf } from "../model/newtonsoft/metadata";
import { itemName } from "../patch/item-name";
import { Place } from "../readable/place";
import { EXT_RESOURCE, typeNamed } from "../value/type";
import {
  type Container,
  containerValue,
  type Entry,
  isContainer,
  isNumber,
  opaqueValue,
  textValue,
  type Value,
} from "../value/value";

/** An object that others refer to. Its id is a section's name, or a `$id`. */
interface Target {
  id: string;
  path: string;
  /** Empty where there is none. */
  name: string;
  type: string;
  /** Its strings and those one step on. They say what it is, whereas numbers change with play. */
  words: string;
  numbers: string;
}

const ID_KEYS = ["$id", "$ref"];
const SECTION = /^(ext|sub)_resource (\w+)$/;
const TYPE_BY_SCRIPT = /ExtResource\("(\w+)"\)/g;

export const mayHoldReferences = (text: Buffer): boolean => text.includes('"$id"') || text.includes("_resource ");

/**
 * Ids follow the order of writing, so one id may name different objects in two saves. This gives each object of `older`
 * the id that it has in `remains`, or one that is free there.
 */
export function withIdsOf(remains: Value, older: Value): { root: Value; isGuess: boolean } {
  const [olds, news] = [older, remains].map((root) => targetsIn(root, root, Place.ROOT, []));
  const { ids, isGuess } = matchedIds(olds, news);
  const taken = new Set(news.map(({ id }) => id));
  let last = [...olds, ...news].reduce((most, { id }) => Math.max(most, Number(ownPart(id)) || 0), 0);
  for (const { id } of olds) if (!ids.has(id) && taken.has(id)) ids.set(id, id.replace(/\S+$/, String(++last)));
  return { root: [...ids].some(([from, to]) => from !== to) ? renumbered(older, ids, true) : older, isGuess };
}

/** The id that a value has or refers to. */
export function idOf(value: Value): string | undefined {
  if (value.kind === "opaque" && value.type.reference && "text" in value.content)
    return `${value.type === EXT_RESOURCE ? "ext" : "sub"}_resource ${value.content.text}`;
  const { $id, $ref } = metadataOf(value);
  return $id ?? $ref;
}

const ownPart = (id: string): string => id.slice(id.lastIndexOf(" ") + 1);

function targetsIn(root: Value, value: Value, place: Place, found: Target[]): Target[] {
  if (!isContainer(value) || value.type.packed) return found;
  const id = place.parent === Place.ROOT && SECTION.test(place.segment) ? place.segment : metadataOf(value).$id;
  if (id !== undefined) found.push(targetOf(root, value, id, place));
  for (let index = 0; index < value.entries.length; index++)
    targetsIn(root, value.entries.valueAt(index), place.child(value, index), found);
  return found;
}

function membersOf(object: Value | undefined): Value[] {
  if (object?.kind !== "dict") return [];
  const isId = ({ key }: Entry): boolean => key?.kind === "text" && ID_KEYS.includes(key.text);
  return [...object.entries].flatMap((entry) => (isId(entry) ? [] : entry.value));
}

function targetOf(root: Value, object: Container, id: string, { path }: Place): Target {
  const members = membersOf(object);
  const further = members.flatMap((each) => membersOf(each.type.reference ? childNamed(root, idOf(each) ?? "") : each));
  const textOf = (values: (Value | undefined)[]): string =>
    JSON.stringify(values.flatMap((value) => (value && "text" in value ? value.text : [])));
  return {
    id,
    path,
    name: itemName(object) ?? "",
    type: textOf(["$type", "@type"].map((name) => childNamed(object, name))),
    words: textOf([...members, ...further].filter(({ kind }) => kind === "text")),
    numbers: textOf(members.filter(isNumber)),
  };
}

type Label = (target: Target) => string;

/** The surest sign of being the same object comes first. An empty label says nothing. */
const SURE: Label[] = [
  ({ path }) => (path ? "" : "the root"),
  ({ path, words, numbers }) => path + words + numbers,
  ({ path, name }) => name && `${path} ${name}`,
  ({ name }) => name,
];
const LIKELY: Label[] = [
  ({ words, numbers }) => words + numbers,
  ({ words }) => (words === "[]" ? "" : words),
  ({ path, words }) => path + words,
  // A member such as the player is the same whatever it holds, but a place in a list is not.
  ({ path, name }) => (name || /\/\d+(\/|$)|_resource /.test(path) ? "" : path),
];

/** Pairs the objects that are the only ones left, on both sides, with their type and label. */
function matchedIds(olds: Target[], news: Target[]): { ids: Map<string, string>; isGuess: boolean } {
  const ids = new Map<string, string>();
  const matchBy = (labelOf: Label): void => {
    const claimed = new Set(ids.values());
    const free = onlyOnes(
      news.filter(({ id }) => !claimed.has(id)),
      labelOf,
    );
    for (const [label, from] of onlyOnes(
      olds.filter(({ id }) => !ids.has(id)),
      labelOf,
    )) {
      const to = free.get(label);
      if (to !== undefined) ids.set(from, to);
    }
  };
  SURE.forEach(matchBy);
  const sure = ids.size;
  LIKELY.forEach(matchBy);
  return { ids, isGuess: ids.size > sure };
}

/** The id under each label that just one target has. */
function onlyOnes(targets: Target[], labelOf: Label): Map<string, string> {
  const groups = Map.groupBy(targets.filter(labelOf), (target) => target.type + labelOf(target));
  return new Map([...groups].flatMap(([label, [{ id }, other]]) => (other ? [] : [[label, id]])));
}

function renumbered(value: Value, ids: Map<string, string>, isRoot = false): Value {
  if (value.kind === "opaque" && value.type.reference && "text" in value.content) {
    const text = ownPart(ids.get(idOf(value) ?? "") ?? value.content.text);
    return text === value.content.text ? value : opaqueValue(value.type, { ...value.content, text, origin: undefined });
  }
  if (!isContainer(value) || value.type.packed) return value;
  let entries = value.entries.mapValues((child, index) => {
    const key = value.entries.keyAt(index);
    const isId = key?.kind === "text" && ID_KEYS.includes(key.text) && child.kind === "text";
    return isId ? textValue(ids.get(child.text) ?? child.text) : renumbered(child, ids);
  });
  if (isRoot && value.kind === "dict") {
    const sections = Array.from(entries, (entry) => {
      const name = entry.key?.kind === "text" && SECTION.test(entry.key.text) && ids.get(entry.key.text);
      return name ? { key: textValue(name), value: entry.value } : entry;
    });
    entries = entries.splice(0, entries.length, sections);
  }
  const typeName = value.type.name.replace(
    TYPE_BY_SCRIPT,
    (_, id) => `ExtResource("${ownPart(ids.get(`ext_resource ${id}`) ?? id)}")`,
  );
  if (typeName === value.type.name) return entries === value.entries ? value : containerValue(value.type, entries);
  return containerValue(typeNamed(typeName) ?? value.type, entries);
}
