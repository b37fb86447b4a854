import { counted, SaveError, shorten, UsageError } from "../problem";
import { findChild } from "../readable/from-json";
import { EditSite, segmentFor } from "../readable/place";
import { entryName } from "../readable/to-json";
import { nearest } from "../suggest";
import type { Scope } from "../value/rules";
import { aType, type Type } from "../value/type";
import { type Container, isContainer, type Value, withEntries } from "../value/value";

export type Path = readonly string[];

export function parsePath(pointer: string): Path {
  if (pointer === "") return [];
  if (!pointer.startsWith("/") || /~(?![01])/.test(pointer)) {
    throw new UsageError(
      `${JSON.stringify(shorten(pointer))} is not a path`,
      "A path starts with a slash, as in /body/gold, and spells / in a name as ~1 and ~ as ~0",
    );
  }
  return pointer
    .slice(1)
    .split("/")
    .map((segment) => segment.replaceAll("~1", "/").replaceAll("~0", "~"));
}

export function startsWith(path: Path, prefix: Path): boolean {
  return prefix.length <= path.length && prefix.every((segment, index) => segment === path[index]);
}

/** A path leads nowhere. Migrations skip such steps; everything else reports it. */
export class MissingPath extends SaveError {}

const NAMES_TO_COMPARE = 500;

export function missingChild(parent: Value, name: string, site: EditSite): MissingPath {
  const position = { path: site.named(name).place.path };
  const holder = site.place.path || "the top level";
  if (!isContainer(parent)) {
    return new MissingPath(
      `there is no such value, since ${holder} is ${aType(parent.type)}`,
      "Check the path",
      position,
    );
  }
  const { length } = parent.entries;
  if (parent.kind === "list") {
    const remedy = parent.type.fields ? `Use ${parent.type.fields.join(", ")}` : "Items are counted from 0";
    return new MissingPath(`there is no such item: ${holder} has ${counted(length, "item")}`, remedy, position);
  }
  const names = Array.from({ length: Math.min(length, NAMES_TO_COMPARE) }, (_, index) => entryName(parent, index));
  const slip = nearest(name, names);
  return new MissingPath("there is no such key", slip ? `Did you mean ${shorten(slip)}?` : "Check the path", position);
}

export interface Located {
  value: Value;
  key?: Value;
  /** The type of the container that holds it. */
  parent?: Type;
  site: EditSite;
  /** The path as readable JSON spells it, however it was asked for. */
  path: Path;
}

/** Looking a value up checks nothing against a syntax, so any key may be asked for. */
const ANYTHING: Scope = { rules: { types: [], numbersAlike: false, admit: (value) => value, admitKey: (key) => key } };

export function lookupSite(): EditSite {
  return new EditSite(ANYTHING, []);
}

export function locate(root: Value, path: Path, start = lookupSite()): Located {
  let [value, site] = [root, start];
  let parent: Type | undefined;
  let key: Value | undefined;
  const names: string[] = [];
  for (const segment of path) {
    const index = isContainer(value) ? findChild(value, segment, site) : undefined;
    if (index === undefined) throw missingChild(value, segment, site);
    const container = value as Container;
    names.push(segmentFor(entryName(container, index)));
    ({ key, value } = container.entries.at(index));
    [parent, site] = [container.type, site.child(container, index)];
  }
  return { value, key, parent, site, path: names };
}

export function valueAt(root: Value, path: Path): Value | undefined {
  const site = lookupSite();
  let value = root;
  for (const segment of path) {
    const index = isContainer(value) ? findChild(value, segment, site) : undefined;
    if (index === undefined) return undefined;
    value = (value as Container).entries.valueAt(index);
  }
  return value;
}

/** `root` with `value` in place of what is at `path`, unchecked. Unchanged if nothing is there. */
export function replacedAt(root: Value, path: Path, value: Value): Value {
  if (path.length === 0) return value;
  const index = isContainer(root) ? findChild(root, path[0], lookupSite()) : undefined;
  if (index === undefined) return root;
  const { entries } = root as Container;
  return withEntries(
    root as Container,
    entries.withValue(index, replacedAt(entries.valueAt(index), path.slice(1), value)),
  );
}
