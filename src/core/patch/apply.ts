import { counted, type Problem } from "../problem";
import { inlineJson } from "../readable/format";
import { findChild, fromJson } from "../readable/from-json";
import type { Json } from "../readable/json";
import { EditSite, pointerOf, segmentFor, WILDCARD } from "../readable/place";
import { typicalValue } from "../readable/siblings";
import { knownType } from "../readable/tags";
import { entryName, preview, toJson } from "../readable/to-json";
import { sameValue } from "../value/equal";
import type { Scope } from "../value/rules";
import { accepts, type Type } from "../value/type";
import { type Container, isContainer, type Value, withEntries } from "../value/value";
import { addChild, removeAllChildren, removeChild } from "./children";
import { convert } from "./convert";
import { type Operation, wildcardsIn } from "./operation";
import { type Located, locate, MissingPath, missingChild, type Path, valueAt } from "./path";

export interface PatchOptions {
  /** Takes values exactly as written instead of keeping the types that they replace: all, or those that do not fit. */
  retype?: boolean | "misfits";
  /** Notes a value that is refused and goes on, to find every problem. The resulting tree is then of no use. */
  keepGoing?: boolean;
  /** A missing source is skipped, a move onto an existing key fails, and whatever is dropped is reported. */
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
  const patcher = new Patcher(options);
  const site = new EditSite(scope, notes, { keepsGoing: options.keepGoing ?? false });
  return { root: operations.reduce((value, operation) => patcher.apply(value, operation, site), root), notes };
}

type Change = (value: Value, site: EditSite, parent?: Type) => Value;
type Transfer = Extract<Operation, { from: Path }>;
/** Makes the value for a place, given its container, the value it replaces and a sibling. */
type Maker = (site: EditSite, parent?: Type, old?: Value, like?: Value) => Value;

class Patcher {
  constructor(private readonly options: PatchOptions) {}

  apply(root: Value, operation: Operation, site: EditSite): Value {
    const { path } = operation;
    switch (operation.op) {
      case "replace":
        return this.update(root, path, site, (old, at, parent) => this.typed(operation.value)(at, parent, old));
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
        return this.remove(root, path, site, true);
      case "add":
      case "default":
        return this.put(root, path, site, this.typed(operation.value), {
          before: operation.before,
          existing: operation.op === "add" ? "replace" : "keep",
        });
      default: {
        // Working inside each match of the shared start keeps a wildcard over a million items linear.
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

  private skip(unchanged: Value, missing: MissingPath, site: EditSite, strict = false): Value {
    if (strict || !this.options.migration) throw missing;
    site.note("Skipped, since the save has no such value.", "info");
    return unchanged;
  }

  private typed(json: Json): Maker {
    return (site, parent, old, like) => {
      const { retype } = this.options;
      const value = fromJson(
        json,
        { parent, old, like, retype: retype === true, retypeMisfits: retype === "misfits" },
        site,
      );
      if (this.options.migration && old && isContainer(old)) {
        const lost = old.entries.length - (isContainer(value) ? value.entries.length : 0);
        if (lost > 0) site.note(`Dropped ${counted(lost, "entry", "entries")} of ${preview(old)}.`);
      }
      return value;
    };
  }

  private remove(root: Value, path: Path, site: EditSite, isLoss: boolean): Value {
    const name = path.at(-1) ?? site.refuse("the whole save cannot be removed", "Name a path inside it");
    const report = (value: Value, at: EditSite): void => {
      if (isLoss && this.options.migration) at.note(`Dropped ${preview(value)}.`);
    };
    return this.update(root, path.slice(0, -1), site, (parent, at) => {
      if (isContainer(parent) && name === WILDCARD) {
        if (parent.entries.length) report(parent, at);
        return removeAllChildren(parent, at);
      }
      const index = isContainer(parent) ? findChild(parent, name, at) : undefined;
      if (!isContainer(parent) || index === undefined)
        return this.skip(parent, missingChild(parent, name, at), at.named(name));
      report(parent.entries.valueAt(index), at.child(parent, index));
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
    const addTo: Change = (parent, at) => {
      if (!isContainer(parent)) throw missingChild(parent, name, at);
      const inserts = parent.kind === "list" && !parent.type.fields && how.existing !== "keep";
      if (!inserts && findChild(parent, name, at) !== undefined) return this.update(parent, [name], at, overwrite);
      // A migration states its values as the game's code would, so they borrow no type.
      const like = this.options.migration ? undefined : typicalValue(parent.entries);
      return addChild(parent, { ...how, name, value: (child) => make(child, parent.type, undefined, like) }, at);
    };
    // Skipping a missing destination would leave out a value that the new version expects.
    return this.update(root, path.slice(0, -1), site, addTo, undefined, how.strict ?? wildcardsIn(path) === 0);
  }

  private transferAll(root: Value, transfer: Transfer, site: EditSite): Value {
    const pairs = [...pairsOf(root, transfer.from, transfer.path)];
    // Taking items out of a list renumbers those after them, so all are read first and removed from the back.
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
    let value = root;
    if (moves) for (const { source } of found.toReversed()) value = this.remove(value, source.path, site, false);
    for (const { from, path, source } of found) {
      if (moves && transfer.before === undefined && pointerOf(from) === pointerOf(path)) return root;
      value = this.put(value, path, site, (at, parent) => carry(source, parent, at), {
        before: transfer.before,
        keyType: source.key?.kind === "text" ? source.key.type : undefined,
        existing: moves && this.options.migration ? "refuse" : "replace",
        strict: true,
      });
    }
    return value;
  }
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

/** Fills the wildcards of `from` with every match, and those of `path` with the same names in order. */
function* pairsOf(root: Value, from: Path, path: Path): Generator<{ from: Path; path: Path }> {
  const star = from.indexOf(WILDCARD);
  const container = star < 0 ? undefined : valueAt(root, from.slice(0, star));
  if (!container || !isContainer(container)) {
    yield { from, path };
    return;
  }
  for (let index = 0; index < container.entries.length; index++) {
    const name = segmentFor(entryName(container, index));
    yield* pairsOf(root, from.with(star, name), path.with(path.indexOf(WILDCARD), name));
  }
}
