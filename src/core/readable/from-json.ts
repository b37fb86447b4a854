import { MAX_DEPTH, tooDeep } from "../limits";
import { attempt, SaveError } from "../problem";
import { bytesValue } from "../value/bytes";
import { newContainer } from "../value/entries";
import { sameValue } from "../value/equal";
import { keyIdentity, keyIndex, positionOf, shadowedBy } from "../value/keys";
import { wholeText } from "../value/number";
import {
  ARRAY,
  accepts,
  aType,
  BYTES,
  DICTIONARY,
  FLOAT,
  INVALID,
  NODE_PATH,
  NULL,
  STRING,
  STRING_NAME,
  type Type,
} from "../value/type";
import {
  type Container,
  type Entry,
  isContainer,
  nullValue,
  opaqueValue,
  textValue,
  type Value,
  withEntries,
} from "../value/value";
import { alignItems } from "./align";
import { isLeftToDeclaration } from "./declared";
import {
  isJsonArray,
  isJsonNumber,
  isJsonObject,
  itemAt,
  type Json,
  listOf,
  type Member,
  type Sequence,
  sameJson,
} from "./json";
import { parseJson } from "./parse";
import { type EditSite, segmentFor } from "./place";
import { couldBe, misfit, scalarFromJson, writtenType } from "./scalars";
import { typicalKeyType, typicalValue } from "./siblings";
import { duplicateOf, tagOf, typedKeyOf } from "./tags";
import { entryName, Items, SPECIAL_KEY, toJson } from "./to-json";

/** What gives a type to readable JSON that has no tag. */
export interface Target {
  /** The container that will hold the value. */
  parent?: Type;
  /** The value being typed over: its type is kept, and so is every part of it that is unchanged. */
  old?: Value;
  /** A sibling, whose types are taken where they fit. */
  like?: Value;
  /** Takes values exactly as written. */
  retype?: boolean;
  /** Takes as written only those that do not fit their old type, and notes each. */
  retypeMisfits?: boolean;
  /** The value is only compared with `old`, so nothing will give it a declared type later. */
  isComparison?: boolean;
  depth?: number;
}

/** How the note of a changed type starts. */
export const TYPE_CHANGE = "This changes the type";
export const BASE64 = /^[A-Za-z0-9+/]*={0,2}$/;

/** Turns readable JSON into a value that the save can hold, or refuses with the reason. */
export function fromJson(json: Json, target: Target, site: EditSite): Value {
  const { parent, old, like, retype, depth = 0 } = target;
  const slot = parent?.item;
  if (old && !isComparedInParts(old) && sameJson(json, toJson(old, slot))) return old;
  if (depth > MAX_DEPTH) throw tooDeep({});

  const tag = tagOf(json, site);
  if (tag) {
    const fits = accepts(slot, tag.type);
    if (parent && !fits && (!retype || parent.packed || parent.fields)) {
      site.refuse(`${aType(parent)} cannot hold ${aType(tag.type)}`, `Use ${aType(slot as Type)}`);
    }
    return build(tag.content, slot?.name === tag.type.name ? slot : tag.type, target, site);
  }
  if (slot?.className && json !== null) {
    const tagName = /^\w+$/.test(slot.className) ? `Object[${slot.className}]` : (old ?? like)?.type.name;
    const remedy =
      tagName && tagName !== "null"
        ? `Write {"$${tagName}": …}`
        : "Write one with its tag, as the save has objects elsewhere";
    site.refuse(`${aType(parent as Type)} holds objects or null`, remedy);
  }
  // Whatever holds an object may be empty.
  if (json === null && (old?.type.reference || old?.type.className)) return build(json, NULL, target, site);
  if (slot && !slot.className) {
    const keepsOwnType = old && !retype && isContainer(old) && accepts(slot, old.type) && !slot.item;
    return build(json, keepsOwnType ? old.type : slot, target, site);
  }
  if (!target.isComparison && isLeftToDeclaration(json, old, site))
    return build(json, writtenType(json), { ...target, like: undefined }, site);
  if (old && !retype && old.kind !== "null" && old.type !== INVALID && !slot) {
    const fraction = old.kind === "int" && isJsonNumber(json) && wholeText(json.number) === undefined;
    const kept = fraction && site.rules.numbersAlike ? FLOAT : old.type;
    if (!target.retypeMisfits || couldBe(json, kept)) return build(json, kept, target, site, true);
    site.note(`${TYPE_CHANGE} from ${old.type.name} to ${writtenType(json).name}.`);
    return build(json, writtenType(json), target, site);
  }
  const borrowed = like && !retype ? site.tentatively(() => borrowType(json, like, target, site)) : undefined;
  return borrowed ?? build(json, writtenType(json), { ...target, like: undefined }, site);
}

const LARGE_BYTES = 65_536;

/** Comparing a large container as a whole would read its children again for each level above a change. */
function isComparedInParts({ type, origin, flaw }: Value): boolean {
  return (type === ARRAY || type === DICTIONARY) && !flaw && !!origin && origin.end - origin.start > LARGE_BYTES;
}

function borrowType(json: Json, like: Value, target: Target, site: EditSite): Value | undefined {
  const written = writtenType(json);
  const wholeAsFloat = like.kind === "float" && isJsonNumber(json) && Number.isSafeInteger(Number(json.number));
  if ((like.kind !== written.kind && !wholeAsFloat) || like.type.className) return undefined;
  if (like.type.name !== written.name) site.note(`Stored as ${aType(like.type)}, like its siblings.`, "info");
  return build(json, like.type, target, site);
}

function build(json: Json, type: Type, target: Target, site: EditSite, typeIsKept = false): Value {
  if (type === INVALID) site.refuse("an invalid value cannot be written anew", "Replace it with a real value");
  const value = buildContent(json, type, target, site);
  if (!value) {
    const remedy = typeIsKept
      ? `A value keeps its type; to change it, use a tag such as {"$${writtenType(json).name}": …} or --retype`
      : `Use ${aType(type)}`;
    return site.refuse(misfit(json, type), remedy);
  }
  if (target.old && !target.old.flaw && sameValue(value, target.old)) return target.old;
  return site.rules.admit(value, target.parent, site);
}

function buildContent(json: Json, type: Type, target: Target, site: EditSite): Value | undefined {
  if (type.kind === "opaque") return opaqueValue(type, fromJson(json, { depth: (target.depth ?? 0) + 1 }, site));
  if (type === BYTES && typeof json === "string") {
    if (!BASE64.test(json) || json.length % 4 === 1)
      site.refuse("the text is not Base64", "Use Base64 or a list of bytes");
    return bytesValue(Buffer.from(json, "base64"));
  }
  if (type.kind !== "list" && type.kind !== "dict") return scalarFromJson(json, type, site);

  const sameShape = (value?: Value): Container | undefined =>
    value && isContainer(value) && value.type.name === type.name ? value : undefined;
  const shape: Shape = {
    old: sameShape(target.old),
    like: target.retype ? undefined : sameShape(target.like),
    child: {
      ...target,
      parent: sameShape(target.old)?.type ?? type,
      old: undefined,
      like: undefined,
      depth: (target.depth ?? 0) + 1,
    },
  };
  const { old } = shape;
  let entries: (Entry | number)[];
  if (type.kind === "list" && isJsonArray(json)) entries = listEntries(json.items, type, shape, site);
  else if (type.kind !== "dict" || !isJsonObject(json)) return undefined;
  else if (old && hasSameNames(json.members, old)) return withValuesOf(json.members, old, shape.child, site);
  else entries = dictEntries(listOf(json.members), type, shape, site);
  return old ? withEntries(old, old.entries.rebuilt(entries)) : newContainer(type, entries as Entry[]);
}

interface Shape {
  old?: Container;
  like?: Container;
  child: Target;
}

/** A number stands for the old entry at that index. */
function listEntries(
  items: Sequence<Json>,
  type: Type,
  { old, like, child }: Shape,
  site: EditSite,
): (Entry | number)[] {
  const { fields } = type;
  if (fields && items.length !== fields.length) {
    site.refuse(`${aType(type)} has ${fields.length} components, not ${items.length}`, `Give ${fields.join(", ")}`);
  }
  const { pairs, isUntouched } = (old && !fields && alignItems(items, new Items(old))) || {};
  const entriesLike = (sibling: Value | undefined): (Entry | number)[] =>
    Array.from({ length: items.length }, (_, index) => {
      const oldIndex = pairs ? pairs[index] : index;
      if (isUntouched?.[index]) return oldIndex as number;
      const before = oldIndex === undefined ? undefined : old?.entries.at(oldIndex);
      const target = { ...child, old: before?.value, like: sibling };
      return {
        value: childFrom(itemAt(items, index), target, site.named(fields?.[index] ?? String(index))),
        slot: before?.slot,
      };
    });

  const model = old ?? like;
  const sibling = model && typicalValue(model.entries);
  if (!sibling || pairs?.some((oldIndex) => oldIndex !== undefined)) return entriesLike(sibling);
  // Nothing of the old list is left, so its type carries over only if every new item takes it.
  const uniform = (entries: Entry[]): Entry[] | undefined =>
    entries.every(({ value }) => value.type.name === sibling.type.name) ? entries : undefined;
  return site.tentatively(() => uniform(entriesLike(sibling) as Entry[])) ?? entriesLike(undefined);
}

const childFrom = (json: Json, target: Target, site: EditSite): Value =>
  site.orElse(nullValue(), () => fromJson(json, target, site));

function hasSameNames(members: Sequence<Member>, old: Container): boolean {
  if (members.length !== old.entries.length) return false;
  for (let index = 0; index < members.length; index++)
    if (itemAt(members, index)[0] !== entryName(old, index)) return false;
  return true;
}

function withValuesOf(members: Sequence<Member>, old: Container, child: Target, site: EditSite): Container {
  const like = typicalValue(old.entries);
  const entries = old.entries.mapValues((value, index) =>
    childFrom(itemAt(members, index)[1], { ...child, old: value, like }, site.child(old, index)),
  );
  return withEntries(old, entries);
}

function dictEntries(members: Member[], type: Type, { old, like, child }: Shape, site: EditSite): Entry[] {
  const positionsIn = (model?: Container): (number | undefined)[] =>
    members.map(([name]) => model && findChild(model, name, site));
  const model = old ?? like;
  const positions = positionsIn(model);
  // Siblings say something only if some of them are still there.
  const siblings = positions.some((position) => position !== undefined) ? model?.entries : undefined;
  const [keyType, sibling] = siblings ? [typicalKeyType(siblings), typicalValue(siblings)] : [];
  const spelledOut = new Set(members.flatMap(([name], index) => (SPECIAL_KEY.test(name) ? [positions[index]] : [])));

  const entries = members.map(([fullName, json], index): Entry => {
    const childSite = site.named(segmentFor(fullName));
    const name = duplicateOf(fullName)?.name ?? fullName;
    const position = positions[index];
    // Beside `$int(7)`, a plain `7` is a String of its own.
    const isOwnKey = position === undefined || (!SPECIAL_KEY.test(fullName) && spelledOut.has(position));
    const before = isOwnKey ? undefined : model?.entries.at(position);
    const spelledKey = (): Value => {
      const usual = child.retype || position !== undefined ? undefined : keyType;
      const key = keyFromName(name, type.key, usual, childSite);
      return before?.key && sameValue(before.key, key) ? before.key : admitKey(key, type, childSite);
    };
    const key = before?.key && !child.retype && !SPECIAL_KEY.test(name) ? before.key : spelledKey();
    const target = old ? { ...child, old: before?.value, like: sibling } : { ...child, like: before?.value ?? sibling };
    return { key, value: childFrom(json, target, childSite), slot: old && before?.slot };
  });
  checkRepeats(members, entries, site);
  return entries;
}

function checkRepeats(members: Member[], entries: Entry[], site: EditSite): void {
  const later = new Set<string>();
  for (let index = entries.length - 1; index >= 0; index--) {
    const [name] = itemAt(members, index);
    const identity = keyIdentity(entries[index].key as Value);
    const marked = duplicateOf(name) !== undefined;
    if (later.has(identity) && !marked) site.named(name).refuse("this key is given twice", "Keep one of them");
    if (!later.has(identity) && marked) {
      site
        .named(name)
        .refuse("no later entry has this key, so it is no duplicate", "Give it its plain name or remove it");
    }
    later.add(identity);
  }
}

/** Checks that a dictionary of `type` can hold `key`. */
export function admitKey(key: Value, type: Type, site: EditSite): Value {
  if (!accepts(type.key, key.type)) {
    site.refuse(`${aType(type)} cannot have ${aType(key.type)} as a key`, `Use ${aType(type.key as Type)}`);
  }
  return site.rules.admitKey(key, site);
}

/** The key that readable JSON spells as `name`. A plain name takes the `demanded` type, or else the `usual` one if it can. */
export function keyFromName(name: string, demanded: Type | undefined, usual: Type | undefined, site: EditSite): Value {
  if (name.startsWith("&")) return textValue(name.slice(1), STRING_NAME);
  if (SPECIAL_KEY.test(name)) {
    const { type, content } = typedKeyOf(name, site);
    return keyFromContent(content, type, site);
  }
  if (demanded && !demanded.className) return keyFromContent(name, demanded, site);
  return (usual && site.tentatively(() => keyFromContent(name, usual, site))) ?? textValue(name);
}

function keyFromContent(content: string, type: Type, site: EditSite): Value {
  if (type.kind === "text" && !(type === NODE_PATH && content.startsWith('"'))) return textValue(content, type);
  const text = type.fields ? `[${content.replace(/^\s*[([](.*)[)\]]\s*$/s, "$1")}]` : content || "null";
  const json = attempt(() => parseJson(text));
  if (json instanceof SaveError) return site.refuse(`the key ${content} is not ${aType(type)}`, `Use ${aType(type)}`);
  return build(json, type, {}, site);
}

const INDEX = /^(0|[1-9]\d*)$/;

/** The position of the child that a path segment or a member name refers to. */
export function findChild(container: Container, name: string, site: EditSite): number | undefined {
  const { entries, type } = container;
  if (container.kind === "list") {
    const index = INDEX.test(name) ? Number(name) : (type.fields?.indexOf(name) ?? -1);
    return index >= 0 && index < entries.length ? index : undefined;
  }
  const lookUp = (demanded?: Type): number | undefined =>
    site.quietly(() => positionOf(entries, keyFromName(name, demanded, undefined, site)));
  const duplicate = duplicateOf(name);
  if (duplicate) {
    const used = findChild(container, duplicate.name, site);
    return used === undefined ? undefined : shadowedBy(entries, entries.keyAt(used) as Value)[duplicate.repeat - 1];
  }
  if (SPECIAL_KEY.test(name)) return lookUp();
  const { positions } = keyIndex(entries);
  const demanded = type.key === STRING ? undefined : type.key;
  return (
    (demanded && lookUp(demanded)) ??
    positions.get(keyIdentity(textValue(name))) ??
    (/^-?\d+$/.test(name) ? positions.get(`i${name}`) : undefined)
  );
}
