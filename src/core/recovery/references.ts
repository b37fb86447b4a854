import { childNamed, metadataOf } from "../model/newtonsoft/metadata";
import { itemName } from "../patch/item-name";
import { Place } from "../readable/place";
import { preview } from "../readable/to-json";
import { EXT_RESOURCE, typeNamed } from "../value/type";
import { type Container, containerValue, isContainer, opaqueValue, textValue, type Value } from "../value/value";

/** An object that others refer to. Its id is a section's name, or a `$id`. */
interface Target {
  id: string;
  path: string;
  /** Empty where there is none. */
  name: string;
  type: string;
  /** Its members that are no containers. */
  content: string;
}

const SECTION = /^(ext|sub)_resource (\w+)$/;
const TYPE_BY_SCRIPT = /ExtResource\("(\w+)"\)/g;

export const mayHoldReferences = (text: Buffer): boolean => text.includes('"$id"') || text.includes("_resource ");

/**
 * Ids follow the order of writing, so one id may name different objects in two saves. This gives each object of `older`
 * the id that it has in `remains`, or one that is free there.
 */
export function withIdsOf(remains: Value, older: Value): Value {
  const [olds, news] = [older, remains].map((root) => targetsIn(root, Place.ROOT, []));
  const ids = matchedIds(olds, news);
  const taken = new Set(news.map(({ id }) => id));
  let last = [...olds, ...news].reduce((most, { id }) => Math.max(most, Number(ownPart(id)) || 0), 0);
  for (const { id } of olds) if (!ids.has(id) && taken.has(id)) ids.set(id, id.replace(/\S+$/, String(++last)));
  return [...ids].some(([from, to]) => from !== to) ? renumbered(older, ids, true) : older;
}

const ownPart = (id: string): string => id.slice(id.lastIndexOf(" ") + 1);

function targetsIn(value: Value, place: Place, found: Target[]): Target[] {
  if (!isContainer(value) || value.type.packed) return found;
  const id = place.parent === Place.ROOT && SECTION.test(place.segment) ? place.segment : metadataOf(value).$id;
  if (id !== undefined) found.push(targetOf(value, id, place));
  for (let index = 0; index < value.entries.length; index++)
    targetsIn(value.entries.valueAt(index), place.child(value, index), found);
  return found;
}

function targetOf(object: Container, id: string, { path }: Place): Target {
  const textOf = (name: string): string => preview(childNamed(object, name) ?? textValue(""), Infinity);
  const members = [...object.entries]
    .slice(metadataOf(object).$id === undefined ? 0 : 1)
    .flatMap(({ value }) => (isContainer(value) || value.type.reference ? [] : preview(value, Infinity)));
  const name = childNamed(object, "@path") ? textOf("@path") : (itemName(object) ?? "");
  return { id, path, name, type: textOf("$type") + textOf("@type"), content: members.join() };
}

/** The surest sign of being the same object comes first. An empty label says nothing. */
const LABELS: ((target: Target) => string)[] = [
  ({ path }) => (path ? "" : "the root"),
  ({ path, content }) => `${path} ${content}`,
  ({ content }) => content,
  ({ path, name }) => name && `${path} ${name}`,
  ({ name }) => name,
  ({ path, name }) => (name ? "" : path),
];

/** Pairs the objects that are the only ones left, on both sides, with their type and label. */
function matchedIds(olds: Target[], news: Target[]): Map<string, string> {
  const ids = new Map<string, string>();
  for (const labelOf of LABELS) {
    const byLabel = (targets: Target[]): Map<string, string | undefined> => {
      const only = new Map<string, string | undefined>();
      for (const target of targets.filter(labelOf)) {
        const label = `${target.type} ${labelOf(target)}`;
        only.set(label, only.has(label) ? undefined : target.id);
      }
      return only;
    };
    const claimed = new Set(ids.values());
    const free = byLabel(news.filter(({ id }) => !claimed.has(id)));
    for (const [label, from] of byLabel(olds.filter(({ id }) => !ids.has(id)))) {
      const to = free.get(label);
      if (from !== undefined && to !== undefined) ids.set(from, to);
    }
  }
  return ids;
}

function renumbered(value: Value, ids: Map<string, string>, isRoot = false): Value {
  const inSection = (kind: string, id: string): string => ownPart(ids.get(`${kind}_resource ${id}`) ?? id);
  if (value.kind === "opaque" && value.type.reference && "text" in value.content) {
    const text = inSection(value.type === EXT_RESOURCE ? "ext" : "sub", value.content.text);
    return text === value.content.text ? value : opaqueValue(value.type, { ...value.content, text, origin: undefined });
  }
  if (!isContainer(value) || value.type.packed) return value;
  let entries = value.entries.mapValues((child, index) => {
    const key = value.entries.keyAt(index);
    const isId = key?.kind === "text" && (key.text === "$id" || key.text === "$ref") && child.kind === "text";
    return isId ? textValue(ids.get(child.text) ?? child.text) : renumbered(child, ids);
  });
  if (isRoot && value.kind === "dict") {
    const sections = Array.from(entries, (entry) => {
      const name = entry.key?.kind === "text" && SECTION.test(entry.key.text) && ids.get(entry.key.text);
      return name ? { key: textValue(name), value: entry.value } : entry;
    });
    entries = entries.splice(0, entries.length, sections);
  }
  const typeName = value.type.name.replace(TYPE_BY_SCRIPT, (_, id) => `ExtResource("${inSection("ext", id)}")`);
  if (typeName === value.type.name) return entries === value.entries ? value : containerValue(value.type, entries);
  return containerValue(typeNamed(typeName) ?? value.type, entries);
}
