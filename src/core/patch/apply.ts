import type { Problem } from "../problem";
import { inlineJson } from "../readable/format";
import { findChild, fromJson } from "../readable/from-json";
import type { Json } from "../readable/json";
import { EditSite, pointerOf, WILDCARD } from "../readable/place";
import { typicalKeyType, typicalValue } from "../readable/siblings";
import { knownType } from "../readable/tags";
import { preview, toJson } from "../readable/to-json";
import { sameValue } from "../value/equal";
import type { Scope } from "../value/rules";
import { accepts, type Type } from "../value/type";
import { type Container, type Entries, isContainer, type Value, withEntries } from "../value/value";
import { addChild, removeAllChildren, removeChild } from "./children";
import { convert } from "./convert";
import { type Operation, wildcardsIn } from "./operation";
import { type Located, locate, MissingPath, missingChild, type Path, startsWith, valueAt } from "./path";
import { filled, fillings } from "./wildcards";

export interface PatchOptions {
  /** Takes values exactly as written instead of keeping the types that they replace: all, or those that do not fit. */
  retype?: boolean | "misfits";
  /** Notes a value that is refused and goes on, to find every problem. The resulting tree is then of no use. */
  keepGoing?: boolean;
  /** A missing source is skipped, and a move onto an existing key fails. */
  migration?: boolean;
}

export interface Patched {
  root: Value;
  notes: Problem[];
}

/** Applies all of `operations`, or throws. `root` is never changed. */
export function applyPatch(
  root: Value,
  scope: Scope,
  operations: readonly Operation[],
  options: PatchOptions = {},
): Patched {
  const notes: Problem[] = [];
  const patcher = new Patcher(options, root);
  const site = new EditSite(scope, notes, { keepsGoing: options.keepGoing ?? false });
  return { root: patcher.applyAll(root, operations, site), notes };
}

type Change = (value: Value, site: EditSite, parent?: Type) => Value;
type Transfer = Extract<Operation, { from: Path }>;
/** Makes the value for a place, given its container, the value it replaces and a sibling. */
type Maker = (site: EditSite, parent?: Type, old?: Value, like?: Value) => Value;

interface Update {
  path: Path;
  change: Change;
}

/** Fewer changes are quicker one by one than in a pass over a whole container. */
const MANY = 200;

class Patcher {
  constructor(
    private readonly options: PatchOptions,
    private readonly original: Value,
  ) {}

  applyAll(root: Value, operations: readonly Operation[], site: EditSite): Value {
    let value = root;
    const replacements: Update[] = [];
    for (const operation of operations) {
      const { path } = operation;
      if (operation.op === "replace" && wildcardsIn(path) === 0)
        replacements.push({ path, change: this.replacing(operation.value) });
      else value = this.apply(this.updateEach(value, replacements.splice(0), site), operation, site);
    }
    return this.updateEach(value, replacements, site);
  }

  private apply(root: Value, operation: Operation, site: EditSite): Value {
    const { path } = operation;
    switch (operation.op) {
      case "replace":
        return this.update(root, path, site, this.replacing(operation.value));
      case "convert":
        return this.update(root, path, site, (old, at, parent) =>
          convert(old, knownType(operation.to, at), parent, at),
        );
      case "test":
        return this.update(
          root,
          path,
          site,
          (old, at, parent) => test(old, operation.value, parent, at),
          undefined,
          true,
        );
      case "remove":
        return this.remove(root, path, site);
      case "add":
      case "default":
        return this.put(root, path, site, this.typed(operation.value), {
          before: operation.before,
          existing: operation.op === "add" ? "replace" : "keep",
        });
      default: {
        // Working inside each match of the shared start spares listing a million paths.
        const shared = sharedLength(operation.from, path);
        const inner = { ...operation, from: operation.from.slice(shared), path: path.slice(shared) };
        return this.update(root, path.slice(0, shared), site, (value, at) => this.transferAll(value, inner, at));
      }
    }
  }

  /** Changes every value that `path` matches. */
  private update(value: Value, path: Path, site: EditSite, change: Change, parent?: Type, strict = false): Value {
    if (path.length === 0) return change(value, site, parent);
    const [segment, rest] = [path[0], path.slice(1)];
    const descend = (container: Container, child: Value, index: number): Value =>
      this.update(child, rest, site.child(container, index), change, container.type, strict);
    if (isContainer(value) && segment === WILDCARD) {
      return withEntries(
        value,
        value.entries.mapValues((child, index) => descend(value, child, index)),
      );
    }
    const index = isContainer(value) ? findChild(value, segment, site) : undefined;
    if (!isContainer(value) || index === undefined)
      return this.skip(value, missingChild(value, segment, site), site.named(segment), strict);
    const child = value.entries.valueAt(index);
    const changed = descend(value, child, index);
    return changed === child ? value : withEntries(value, value.entries.withValue(index, changed));
  }

  /** Like `update` for each in turn, but copies a container once however many of its children change. */
  private updateEach(value: Value, updates: Update[], site: EditSite, strict = false, parent?: Type): Value {
    const alone = (before: Value, { path, change }: Update): Value =>
      this.update(before, path, site, change, parent, strict);
    const areFew = !isContainer(value) || updates.length < Math.max(MANY, value.entries.length / MANY);
    if (areFew || updates.some(({ path }) => path.length === 0)) return updates.reduce(alone, value);
    const byChild = new Map<number, Update[]>();
    for (const update of updates) {
      const index = findChild(value, update.path[0], site);
      const inner = { ...update, path: update.path.slice(1) };
      if (index === undefined) alone(value, update);
      else if (!byChild.get(index)?.push(inner)) byChild.set(index, [inner]);
    }
    const entries = value.entries.mapValues((child, index) =>
      this.updateEach(child, byChild.get(index) ?? [], site.child(value, index), strict, value.type),
    );
    return withEntries(value, entries);
  }

  private replacing(json: Json): Change {
    return (old, at, parent) => this.typed(json)(at, parent, old);
  }

  private skip(unchanged: Value, missing: MissingPath, site: EditSite, strict = false): Value {
    if (strict || !this.options.migration) throw missing;
    site.note("Skipped, since the save has no such value.", "info");
    return unchanged;
  }

  private typed(json: Json): Maker {
    return (site, parent, old, like) => {
      const { retype } = this.options;
      return fromJson(json, { parent, old, like, retype: retype === true, retypeMisfits: retype === "misfits" }, site);
    };
  }

  private remove(root: Value, path: Path, site: EditSite): Value {
    const name = path.at(-1) ?? site.refuse("the whole save cannot be removed", "Name a path inside it");
    return this.update(root, path.slice(0, -1), site, (parent, at) => {
      if (isContainer(parent) && name === WILDCARD) return removeAllChildren(parent, at);
      const index = isContainer(parent) ? findChild(parent, name, at) : undefined;
      if (!isContainer(parent) || index === undefined)
        return this.skip(parent, missingChild(parent, name, at), at.named(name));
      return removeChild(parent, index, at);
    });
  }

  private put(
    root: Value,
    path: Path,
    site: EditSite,
    make: Maker,
    how: { before?: string; keyType?: Type; existing: "replace" | "keep" | "refuse"; strict?: boolean },
  ): Value {
    const name = path.at(-1);
    const overwrite: Change = (old, at, parent) => {
      if (how.existing === "refuse")
        at.refuse("a move would overwrite this value", "Remove it first if it is to be lost");
      return how.existing === "keep" ? old : make(at, parent, old);
    };
    if (name === undefined || name === WILDCARD) return this.update(root, path, site, overwrite);
    // Skipping a missing destination would leave out a value that the new version expects.
    const strict = how.strict ?? wildcardsIn(path) === 0;
    const addTo: Change = (parent, at) => {
      if (!isContainer(parent)) return this.skip(parent, missingChild(parent, name, at), at.named(name), strict);
      const inserts = parent.kind === "list" && !parent.type.fields && how.existing !== "keep";
      if (!inserts && findChild(parent, name, at) !== undefined) return this.update(parent, [name], at, overwrite);
      const former = parent.entries.length ? undefined : this.entriesBefore(at);
      // A migration states its values as the game's code would, so they borrow no type.
      const like = this.options.migration ? undefined : typicalValue(former ?? parent.entries);
      const keyType = how.keyType ?? (former && typicalKeyType(former));
      return addChild(
        parent,
        { ...how, name, keyType, value: (child) => make(child, parent.type, undefined, like) },
        at,
      );
    };
    return this.update(root, path.slice(0, -1), site, addTo, undefined, strict);
  }

  /** A container that the patch has emptied still shows what belongs in it. */
  private entriesBefore({ place }: EditSite): Entries | undefined {
    const value = valueAt(this.original, place.segments);
    return value && isContainer(value) ? value.entries : undefined;
  }

  private transferAll(root: Value, transfer: Transfer, site: EditSite): Value {
    const pairs = Array.from(fillings(root, transfer.from), (names) => ({
      from: filled(transfer.from, names),
      path: filled(transfer.path, names),
    }));
    // Taking items out of a list renumbers those after them, so all are read first.
    const found = pairs.flatMap((pair) => {
      try {
        return [{ ...pair, source: locate(root, pair.from, site) }];
      } catch (error) {
        if (!(error instanceof MissingPath)) throw error;
        this.skip(
          root,
          error,
          pair.from.reduce((at, segment) => at.named(segment), site),
        );
        return [];
      }
    });
    const moves = transfer.op === "move";
    const staysPut = moves && transfer.before === undefined && pointerOf(transfer.from) === pointerOf(transfer.path);
    if (staysPut) return root;
    const removals = byParent(moves ? found : [], ({ source }) => source.path).map(([path, group]): Update => {
      // Only a wildcard takes several from one container, and then it takes all.
      const name = group.length > 1 ? WILDCARD : (group[0].source.path.at(-1) as string);
      return { path, change: (parent, at) => this.remove(parent, [name], at) };
    });
    const arrivals = byParent(found, ({ path }) => path).map(
      ([path, group]): Update => ({ path, change: (parent, at) => this.arrive(parent, group, transfer, at) }),
    );
    return this.updateEach(this.updateEach(root, removals, site), arrivals, site, true);
  }

  private arrive(
    parent: Value,
    group: { path: Path; source: Located }[],
    { op, before }: Transfer,
    site: EditSite,
  ): Value {
    const existing = op === "move" && this.options.migration ? "refuse" : "replace";
    const putOne = (into: Value, { path, source }: (typeof group)[number], name = path.slice(-1)): Value =>
      this.put(into, name, site, (at, type) => carry(source, type, at), {
        before,
        keyType: source.key?.kind === "text" ? source.key.type : undefined,
        existing,
        strict: true,
      });
    const areAllNew =
      group.length >= MANY &&
      isContainer(parent) &&
      before === undefined &&
      group.every(({ path }, order) => {
        const name = path[path.length - 1];
        return parent.kind === "list" ? name === String(order) : findChild(parent, name, site) === undefined;
      });
    if (!areAllNew) return group.reduce((into, each) => putOne(into, each), parent);
    // Each is tried on the container as it was, whose keys are indexed already.
    const { entries } = parent;
    const position = parent.kind === "list" ? 0 : entries.length;
    const added = group.map((each) =>
      (putOne(parent, each, parent.kind === "list" ? ["0"] : undefined) as Container).entries.at(position),
    );
    return withEntries(parent, entries.splice(position, 0, added));
  }
}

/** `items` under the path of the container that each is in. */
function byParent<Item>(items: Item[], pathOf: (item: Item) => Path): [Path, Item[]][] {
  const groups: [Path, Item[]][] = [];
  for (const item of items) {
    const [path, last] = [pathOf(item).slice(0, -1), groups.at(-1)];
    if (last && startsWith(path, last[0])) last[1].push(item);
    else groups.push([path, [item]]);
  }
  return groups;
}

/** A value that is moved or copied keeps its bytes, unless its new place has other rules. */
function carry(source: Located, parent: Type | undefined, site: EditSite): Value {
  const { value } = source;
  const isComponent = (type?: Type): boolean => !!(type?.packed || type?.fields);
  const sameContext =
    isComponent(parent) || isComponent(source.parent)
      ? parent?.item === source.parent?.item
      : accepts(parent?.item, value.type);
  if (sameContext && source.site.rules === site.rules) return value;
  return fromJson(toJson(value, parent?.item && value.type), { parent }, site);
}

function test(value: Value, json: Json, parent: Type | undefined, site: EditSite): Value {
  const expected = site.quietly(() => fromJson(json, { parent, old: value, isComparison: true }, site));
  if (expected && sameValue(value, expected, true)) return value;
  return site.refuse(
    `the patch expects ${inlineJson(json, 60)} but the save has ${preview(value)}`,
    "Nothing was changed",
  );
}

/** How many leading segments two paths share, leaving each at least one. */
function sharedLength(a: Path, b: Path): number {
  let length = 0;
  while (length < Math.min(a.length, b.length) - 1 && a[length] === b[length]) length++;
  return length;
}
