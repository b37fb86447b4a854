import { admitKey, findChild, keyFromName } from "../readable/from-json";
import type { EditSite } from "../readable/place";
import { typicalKeyType } from "../readable/siblings";
import { duplicateOf } from "../readable/tags";
import { keyIndex, shadowedBy } from "../value/keys";
import { aType, type Type } from "../value/type";
import { type Container, type Entry, type Value, withEntries } from "../value/value";
import { missingChild } from "./path";

export const END = "-";

function checkResizable({ type }: Container, site: EditSite): void {
  if (type.fields)
    site.refuse(`${aType(type)} always has ${type.fields.length} components`, "Replace a component instead");
}

export interface Addition {
  /** A new key, an index, or `-` for the end. */
  name: string;
  before?: string;
  /** The key's type if its siblings do not agree on one. */
  keyType?: Type;
  /** Makes the value, given the site that it is going to. */
  value(site: EditSite): Value;
}

export function addChild(container: Container, addition: Addition, site: EditSite): Container {
  checkResizable(container, site);
  const { entries, type } = container;
  const { name, before } = addition;
  const insert = (index: number, entry: Entry): Container => withEntries(container, entries.splice(index, 0, [entry]));
  if (container.kind === "list") {
    const index = name === END || name === String(entries.length) ? entries.length : findChild(container, name, site);
    if (index === undefined) throw missingChild(container, name, site);
    return insert(index, { value: addition.value(site.named(String(index))) });
  }
  const childSite = site.named(name);
  if (duplicateOf(name)) childSite.refuse("a repeated key cannot be added", "Use another name");
  const written = keyFromName(name, type.key, typicalKeyType(entries) ?? addition.keyType, childSite);
  const key = admitKey(written, type, childSite);
  const index = before === undefined ? entries.length : findChild(container, before, site);
  if (index === undefined) childSite.note(`There is no key ${before} to go before, so it goes last.`);
  return insert(index ?? entries.length, { key, value: addition.value(childSite) });
}

/** Removes a child, and with it any repeats of its key that would otherwise take its place. */
export function removeChild(container: Container, index: number, site: EditSite): Container {
  checkResizable(container, site);
  let { entries } = container;
  const key = entries.keyAt(index);
  const hidden = key && !keyIndex(entries).shadowed.has(index) ? shadowedBy(entries, key) : [];
  for (const position of [index, ...hidden.reverse()]) entries = entries.splice(position, 1);
  return withEntries(container, entries);
}

export function removeAllChildren(container: Container, site: EditSite): Container {
  checkResizable(container, site);
  const { entries } = container;
  return entries.length ? withEntries(container, entries.splice(0, entries.length)) : container;
}
