import type { Path } from "../patch/path";
import { pointerOf, segmentFor, WILDCARD } from "../readable/place";
import { entryName } from "../readable/to-json";
import { isContainer, type Value } from "../value/value";

/** A path with wildcards, and some of the values that it matches. */
export interface Field {
  path: Path;
  values: Value[];
  /** Every dict that the path ranges over has it. */
  isEverywhere?: boolean;
  /** The next key that the other save has too. */
  before?: string;
}

/** How the shapes of two saves differ. `retyped` has the new values. */
export interface Gaps {
  gone: Field[];
  fresh: Field[];
  retyped: Field[];
}

const SAMPLE = 200;

/** The keys of some dicts, in the order in which they first appear. */
export function fieldsOf(values: Value[], path: Path): Field[] {
  const dicts = values.filter(({ kind }) => kind === "dict").filter(isContainer);
  const byName = new Map<string, Value[]>();
  for (const dict of dicts) {
    for (let index = 0; index < Math.min(dict.entries.length, SAMPLE); index++) {
      const [name, value] = [segmentFor(entryName(dict, index)), dict.entries.valueAt(index)];
      if (!byName.get(name)?.push(value)) byName.set(name, [value]);
    }
  }
  return Array.from(byName, ([name, found]) => ({
    path: [...path, name],
    values: found,
    isEverywhere: found.length === dicts.length,
  }));
}

function itemsOf(values: Value[]): Value[] {
  const items: Value[] = [];
  for (const { entries } of values.filter(isContainer))
    for (let index = 0; index < entries.length && items.length < SAMPLE; index++) items.push(entries.valueAt(index));
  return items;
}

/** A dict whose keys are data, such as quests by their ids, rather than the members of a class. */
function isCollection(values: Value[]): boolean {
  return values.filter(isContainer).some((dict) => {
    const { entries, type } = dict;
    if (type.key || entries.length > SAMPLE) return !type.className;
    if (entries.length && entries.keyAt(0)?.kind !== "text") return true;
    const items = itemsOf([dict]);
    const fields = items.length > 1 && items.every(({ kind }) => kind === "dict") ? fieldsOf(items, []) : [];
    return fields.length > 0 && fields.filter(({ isEverywhere }) => isEverywhere).length * 2 >= fields.length;
  });
}

function soleType(values: Value[]): string | undefined {
  const names = new Set(values.filter(({ kind }) => kind !== "null").map(({ type }) => type.name));
  return names.size === 1 ? [...names][0] : undefined;
}

export function compareShapes(before: Value, after: Value, ignored: Path[]): Gaps {
  const gaps: Gaps = { gone: [], fresh: [], retyped: [] };
  const skipped = new Set(ignored.map(pointerOf));
  const walk = (olds: Value[], news: Value[], path: Path): void => {
    const [oldType, newType] = [soleType(olds), soleType(news)];
    const present = news.filter(({ kind }) => kind !== "null");
    if (oldType && newType && oldType !== newType) gaps.retyped.push({ path, values: present });
    const [old, now] = [olds.find(isContainer), news.find(isContainer)];
    if (!old || !now || old.kind !== now.kind || now.type.fields || now.type.packed) return;
    if (now.kind === "list" || isCollection(olds) || isCollection(news)) {
      // Converting a container converts its items.
      if (oldType === newType) walk(itemsOf(olds), itemsOf(news), [...path, WILDCARD]);
      return;
    }
    const [oldFields, newFields] = [olds, news].map((values) =>
      fieldsOf(values, path).filter((field) => !skipped.has(pointerOf(field.path))),
    );
    const namesakeIn = (fields: Field[], field: Field): Field | undefined =>
      fields.find((other) => other.path.at(-1) === field.path.at(-1));
    gaps.gone.push(...oldFields.filter((field) => !namesakeIn(newFields, field)));
    for (const [index, field] of newFields.entries()) {
      const namesake = namesakeIn(oldFields, field);
      const next = (): Field | undefined =>
        newFields.slice(index).find((later) => namesakeIn(oldFields, later)?.isEverywhere);
      if (namesake) walk(namesake.values, field.values, field.path);
      else gaps.fresh.push({ ...field, before: next()?.path.at(-1) });
    }
  };
  walk([before], [after], []);
  return gaps;
}
