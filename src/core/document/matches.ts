import { lookupSite, type Path } from "../patch/path";
import { findChild } from "../readable/from-json";
import { segmentFor, WILDCARD } from "../readable/place";
import { entryName } from "../readable/to-json";
import { isContainer, type Value, withEntries } from "../value/value";

/** `value` with `change` applied to everything that `pattern` names. */
export function mapMatches(
  value: Value,
  pattern: Path,
  change: (match: Value, path: Path) => Value,
  path: Path = [],
): Value {
  const segment = pattern[path.length];
  if (segment === undefined) return change(value, path);
  if (!isContainer(value)) return value;
  const { entries } = value;
  if (segment === WILDCARD) {
    const changed = entries.mapValues((child, index) =>
      mapMatches(child, pattern, change, [...path, segmentFor(entryName(value, index))]),
    );
    return withEntries(value, changed);
  }
  const index = findChild(value, segment, lookupSite());
  if (index === undefined) return value;
  const child = entries.at(index).value;
  const changed = mapMatches(child, pattern, change, [...path, segment]);
  return changed === child ? value : withEntries(value, entries.withValue(index, changed));
}
