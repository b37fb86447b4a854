import { admitKey, fromJson, keyFromName } from "../../readable/from-json";
import type { Json } from "../../readable/json";
import { type EditSite, segmentFor } from "../../readable/place";
import { typicalKeyType, typicalValue } from "../../readable/siblings";
import { isTagName, knownType } from "../../readable/tags";
import { tagged, toJson } from "../../readable/to-json";
import { newContainer } from "../../value/entries";
import { sameSource } from "../../value/equal";
import { keyIdentity, keyIndex, shadowedBy } from "../../value/keys";
import { shortestFloat } from "../../value/number";
import { ARRAY, accepts, DICTIONARY, FLOAT, INT, type Type } from "../../value/type";
import { type Container, type Entry, isContainer, type Value, withEntries } from "../../value/value";
import type { Made, MadeDict, MadeList, Scalar } from "./guest";
import { type Held, identityOf, type Lent, namesOf, scalarOf } from "./lent";
import { isScalar, type Tracing, withMappedItems } from "./tracing";

/** What is known about the place that a value is going to. */
interface Target {
  parent?: Type;
  /** The value that was there, whose type is kept if the new one fits it. */
  old?: Value;
  /** Its counterpart in another item of the same list. */
  like?: Value;
}

const ARRAY_INDEX = /^(0|[1-9]\d*)$/;
const hasNames = (value?: Value): value is Container => value?.kind === "dict" || !!value?.type.fields;
const isList = (value?: Value): value is Container => value?.kind === "list";

/** Turns what a script made into values, reusing every one that it left alone. */
export class Rebuilder {
  constructor(
    private readonly lent: Lent,
    private readonly tracing: Tracing,
    private readonly isGone: (held: Held) => boolean,
  ) {}

  value(made: Made, target: Target, site: EditSite): Value {
    if (isScalar(made)) return this.scalar(made, target, site);
    if ("failure" in made) return refuseLeft(made.failure, site);
    if ("assigned" in made) return this.scalar(made.assigned, target, site, this.lent.child(made.from));
    if ("untouched" in made) return carried(this.lent.at(made.untouched), target, site);
    if ("edited" in made) return this.edited(this.lent.at(made.edited), made.changes, target, site);
    if ("members" in made && made.isCopy && !made.members.length) {
      // A script sees a handle as an empty object.
      const handle = made.origins.length ? this.lent.at(made.origins[0]) : target.old && { value: target.old, site };
      if (handle?.value.kind === "opaque") return carried(handle, target, site);
    }
    if ("members" in made && made.members.length === 1 && isTagName(made.members[0][0]))
      return this.tag(...made.members[0], target, site);
    const value = "items" in made ? this.list(made, target, site) : this.dict(made, target, site);
    return made.origins.length ? carried({ value, site: this.lent.at(made.origins[0]).site }, target, site) : value;
  }

  private scalar(made: Scalar, target: Target, site: EditSite, assigned?: Held): Value {
    const { old, like, parent } = target;
    if (typeof made === "object" && made && "float" in made && made.float === "NaN" && !this.tracing.mayMeanNaN)
      refuseLeft("NaN", site);
    if (old && identityOf(scalarOf(old)) === identityOf(made)) return old;
    const isTyped = (old && old.kind !== "null" && scalarOf(old) !== undefined) || parent?.item;
    const source = isTyped ? undefined : (assigned ?? this.tracing.sourceOf(made, site, this.isGone));
    if (source) return carried(source, target, site);
    if (typeof made === "number" && Math.abs(made) > Number.MAX_SAFE_INTEGER && (parent?.item ?? old)?.kind === "int")
      site.refuse(`${made} has lost digits, as a JavaScript number of that size does`, "Compute with BigInt");
    const kept = isTyped ? old : undefined;
    return fromJson(jsonOf(made), { parent, old: kept, like, retypeMisfits: true }, site);
  }

  /** A dict or a vector that still has its keys. */
  private edited(held: Held, changes: [string, Made][], target: Target, site: EditSite): Value {
    const model = held.value as Container;
    const changed = new Map<number, Value>();
    for (const [name, made] of changes) {
      const index = namesOf(model).get(name) as number;
      const old = model.entries.valueAt(index);
      const like = hasNames(target.like) ? entryNamed(target.like, name)?.value : undefined;
      const value = this.value(made, { parent: model.type, old, like }, site.named(segmentFor(name)));
      if (!isUnchanged(old, value)) changed.set(index, value);
    }
    const [only] = changed;
    const entries =
      changed.size > 1
        ? model.entries.mapValues((old, index) => changed.get(index) ?? old)
        : only
          ? model.entries.withValue(...only)
          : model.entries;
    const value =
      entries === model.entries ? model : site.rules.admit(withEntries(model, entries), target.parent, site);
    return carried({ value, site: held.site }, target, site);
  }

  /** `{"$Vector2": [1, 2]}`, as in readable JSON. */
  private tag(name: string, made: Made, { parent }: Target, site: EditSite): Value {
    const type = knownType(name.slice(1), site);
    const given = !isScalar(made) && "assigned" in made ? made.assigned : made;
    const content = type.kind === "int" && typeof given === "string" && /^-?\d+$/.test(given) ? { int: given } : given;
    if (isScalar(content)) {
      const json = jsonOf(content);
      return fromJson(type.kind === "float" && isTagged(json) ? json : tagged(type, json), { parent }, site);
    }
    const built = this.value(content, {}, site);
    const values = isContainer(built) ? built : site.refuse(`this cannot be ${name}`, "Give it a list or an object");
    const components = type.fields?.map((field, index) =>
      values.kind === "dict" ? namesOf(values).get(field) : index,
    );
    const json =
      components?.length === values.entries.length && !components.includes(undefined)
        ? { items: components.map((index) => toJson(values.entries.valueAt(index as number))) }
        : toJson(newContainer(values.kind === "dict" ? DICTIONARY : ARRAY, [...values.entries]));
    return fromJson(tagged(type, json), { parent }, site);
  }

  private list(made: MadeList, target: Target, site: EditSite): Value {
    const origin = made.origins.map((number) => this.lent.at(number).value)[0];
    const model = [origin, target.old].find(isList);
    const like = isList(target.like) ? target.like : undefined;
    const type = model?.type ?? (target.parent?.item?.kind === "list" ? target.parent.item : like?.type) ?? ARRAY;
    const build = (as: Type): Value => {
      if (as.fields && as.fields.length !== made.items.length)
        site.refuse(`${as.name} has ${as.fields.length} components`, `Give ${as.fields.join(", ")}`);
      const sibling = (model ?? like) && typicalValue(((model ?? like) as Container).entries);
      const counterpart = counterparts(made.items, model);
      const entries = (isList(origin) ? withMappedItems(made, origin, this.tracing) : made.items).map(
        (item, index): Entry => {
          const old = counterpart(item, index);
          const place = { parent: as, old: old?.value, like: sibling };
          return { value: this.value(item, place, site.named(as.fields?.[index] ?? String(index))), slot: old?.slot };
        },
      );
      return assembled(as, entries, as === type ? model : undefined, target, site);
    };
    // `names.map((name) => ({ name }))` is no longer a list of strings.
    const mayChange = type.item && !type.fields && made.items.some((item) => isMisfit(item, type.item as Type));
    return build(mayChange ? ARRAY : type);
  }

  private dict(made: MadeDict, target: Target, site: EditSite): Value {
    const origins = made.origins.map((number) => this.lent.at(number).value);
    const sources = [...origins.toReversed(), target.old].filter(hasNames);
    const own = sources.at(origins.length ? origins.length - 1 : 0);
    const like = hasNames(target.like) ? target.like : undefined;
    const shape = own?.type ?? target.parent?.item ?? like?.type;
    const names = new Set(made.members.map(([name]) => name));
    const fields = shape?.fields;
    if (shape && fields?.length === names.size && fields.every((field) => names.has(field))) {
      const items = fields.map((field) => made.members.find(([name]) => name === field)?.[1] as Made);
      return this.list({ origins: [], items }, { ...target, old: own, like: like ?? newContainer(shape, []) }, site);
    }
    const model = own?.kind === "dict" ? own : undefined;
    const type = model?.type ?? DICTIONARY;
    const keyModel = model ?? (like?.kind === "dict" ? like : undefined);
    const hasIntKey = made.members.some(([name]) => this.lent.isIntKey.get(name));
    const keyType = keyModel?.entries.length ? typicalKeyType(keyModel.entries) : hasIntKey ? INT : undefined;
    const renamed = departed(model, names, made);
    const entries = inStoredOrder(made, model).flatMap(([name, child]): Entry[] => {
      const childSite = site.named(segmentFor(name));
      const source = sources.find((each) => namesOf(each).has(name));
      const old = source && entryNamed(source, name);
      const stored = model && entryNamed(model, name);
      const key = stored?.key ?? old?.key ?? admitKey(keyFromName(name, type.key, keyType, childSite), type, childSite);
      const former = !old && isScalar(child) ? renamed.get(identityOf(child))?.pop() : undefined;
      const place = { parent: type, old: old?.value ?? former, like: like && entryNamed(like, name)?.value };
      const entry = { key, value: this.value(child, place, childSite), slot: stored?.slot };
      return [
        ...(model && stored ? shadowedBy(model.entries, key).map((index) => model.entries.at(index)) : []),
        entry,
      ];
    });
    const repeats = model ? keyIndex(model.entries).shadowed.size : 0;
    if (new Set(entries.map(({ key }) => keyIdentity(key as Value))).size < entries.length - repeats)
      site.refuse("the script gives one key under two names", "Keep one of them");
    if (repeats && entries.every(({ slot }) => slot !== undefined))
      entries.sort((a, b) => (a.slot as number) - (b.slot as number));
    return assembled(type, entries, model, target, site);
  }
}

const refuseLeft = (what: string, site: EditSite): never =>
  site.refuse(`the script left ${what} here`, "Check the names that it reads, or delete the key");

const isTagged = (json: Json): boolean => typeof json === "object" && json !== null && "members" in json;

function jsonOf(scalar: Scalar): Json {
  if (typeof scalar === "number")
    return { number: Number.isSafeInteger(scalar) ? String(scalar) : shortestFloat(scalar) };
  if (scalar === null || typeof scalar !== "object") return scalar;
  if ("int" in scalar) return { number: scalar.int };
  return scalar.float === "-0" ? { number: "-0" } : tagged(FLOAT, shortestFloat(Number(scalar.float)));
}

function isMisfit(made: Made, { kind, className }: Type): boolean {
  if (className || !isScalar(made))
    return (
      !className &&
      ("origins" in (made as object) || "edited" in (made as object)) &&
      !/list|dict/.test(kind) &&
      !isTag(made)
    );
  const own =
    typeof made === "string" ? "text" : typeof made === "boolean" ? "bool" : made === null ? "null" : "number";
  return own !== (kind === "int" || kind === "float" ? "number" : kind);
}

const isTag = (made: Made): boolean => !isScalar(made) && "members" in made && isTagName(made.members[0]?.[0] ?? "");

/** A value keeps its bytes, unless its new place has other rules. */
function carried({ value, site: from }: Held, { parent, old }: Target, site: EditSite): Value {
  if (old && sameSource(value, old)) return old;
  if (from.rules === site.rules && !parent?.packed && accepts(parent?.item, value.type)) return value;
  return fromJson(toJson(value, parent?.item && value.type), { parent }, site);
}

function assembled(type: Type, entries: Entry[], model: Container | undefined, target: Target, site: EditSite): Value {
  if (!model) return site.rules.admit(newContainer(type, entries), target.parent, site);
  const stored = model.entries;
  const hasSameKeys =
    stored.length === entries.length &&
    entries.every(({ key, slot }, index) => {
      const old = stored.at(index);
      return slot === old.slot && (!key || keyIdentity(key) === keyIdentity(old.key as Value));
    });
  const changed = hasSameKeys
    ? stored.mapValues((old, index) => (isUnchanged(old, entries[index].value) ? old : entries[index].value))
    : stored.splice(0, stored.length, entries);
  return changed === stored ? model : site.rules.admit(withEntries(model, changed), target.parent, site);
}

/** The items of a packed array have no bytes of their own to compare. */
const isUnchanged = (old: Value, value: Value): boolean =>
  sameSource(old, value) ||
  (!old.origin && old.type === value.type && "text" in old && "text" in value && old.text === value.text);

function entryNamed(container: Container, name: string): Entry | undefined {
  const index = namesOf(container).get(name);
  return index === undefined ? undefined : container.entries.at(index);
}

/** The scalars of `model` whose keys are gone, and that no member of `made` was assigned from. Last first. */
function departed(model: Container | undefined, names: Set<string>, made: MadeDict): Map<string, Value[]> {
  const assigned = new Set(
    made.members.map(
      ([, child]) => !isScalar(child) && "from" in child && child.from[0] === made.origins[0] && child.from[1],
    ),
  );
  const values = new Map<string, Value[]>();
  for (const [name, index] of model ? [...namesOf(model)].reverse() : []) {
    if (names.has(name) || assigned.has(name)) continue;
    const { value } = (model as Container).entries.at(index);
    const identity = identityOf(scalarOf(value));
    if (!values.get(identity)?.push(value)) values.set(identity, [value]);
  }
  return values;
}

/** A plain object puts keys such as "2" first, whatever order they were given in. */
function inStoredOrder({ members, isCopy }: MadeDict, model: Container | undefined): MadeDict["members"] {
  if (!isCopy || !model || !ARRAY_INDEX.test(members[0]?.[0] ?? "")) return members;
  const position = ([name]: [string, Made]): number => namesOf(model).get(name) ?? model.entries.length;
  return members.toSorted((a, b) => position(a) - position(b));
}

/** Finds the entry of `model` that an item stands for: the same scalar or leading member, or else the same position. */
function counterparts(items: Made[], model: Container | undefined): (item: Made, index: number) => Entry | undefined {
  if (!model) return () => undefined;
  const { entries } = model;
  const storedLabel = (value: Value): string =>
    identityOf(scalarOf(value.kind === "dict" && value.entries.length ? value.entries.valueAt(0) : value));
  const byLabel = new Map<string, Entry[]>();
  let isIndexed = false;
  const labelled = (label: string): Entry | undefined => {
    for (let index = entries.length - 1; !isIndexed && index >= 0; index--) {
      const entry = entries.at(index);
      if (!byLabel.get(storedLabel(entry.value))?.push(entry)) byLabel.set(storedLabel(entry.value), [entry]);
    }
    isIndexed = true;
    return byLabel.get(label)?.pop();
  };
  const isSameLength = items.length === entries.length;
  return (item, index) => {
    const inPlace = index < entries.length ? entries.at(index) : undefined;
    const lead = !isScalar(item) && "members" in item ? item.members[0]?.[1] : item;
    if (model.type.fields || lead === undefined || !isScalar(lead)) return isSameLength ? inPlace : undefined;
    if (inPlace && storedLabel(inPlace.value) === identityOf(lead)) return inPlace;
    // In a list of the same length, a number that equals another item's is more likely chance than a move.
    return isSameLength && typeof item === "number"
      ? inPlace
      : (labelled(identityOf(lead)) ?? (isSameLength ? inPlace : undefined));
  };
}
