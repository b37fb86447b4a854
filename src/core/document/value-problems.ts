import type { Problem, Severity } from "../problem";
import { Place } from "../readable/place";
import { preview } from "../readable/to-json";
import { countBelow } from "../sorted";
import type { Parsed } from "../syntax/syntax";
import { keyIndex, positionOf } from "../value/keys";
import { accepts, aType, classIn, INVALID, type Type } from "../value/type";
import { type Container, type Flaw, isContainer, textValue, type Value } from "../value/value";

const MAX_OF_EACH_SEVERITY = 100;

/** Calls `visit` for each child of the containers that the syntax suspects. No others are built. */
function visitSuspects(parsed: Parsed, visit: (container: Container, index: number, place: Place) => void): void {
  const suspects = parsed.suspects();
  const enter = (value: Value, place: Place): void => {
    if (!isContainer(value) || (value.origin && !anyWithin(suspects, value.origin.start, value.origin.end))) return;
    for (let index = 0; index < value.entries.length; index++) {
      const childPlace = place.child(value, index);
      visit(value, index, childPlace);
      enter(value.entries.valueAt(index), childPlace);
    }
  };
  if (suspects.length) enter(parsed.root, Place.ROOT);
}

/** The classes and scripts that loading would bring in. */
export function codeNamedIn(parsed: Parsed): string[] {
  const names = new Set([loadedCode(parsed.root)]);
  visitSuspects(parsed, ({ entries }, index) => {
    const { key, value } = entries.at(index);
    names.add(loadedCode(value)).add(key && loadedCode(key));
    if (value.type.reference) names.add(preview(value));
  });
  return [...names].filter((name) => name !== undefined);
}

/** The problems of single values, each at its path. */
export function valueProblems(parsed: Parsed, allowObjects: boolean): (Problem & { path: string })[] {
  const problems: (Problem & { path: string })[] = [];
  const counts: Record<Severity, number> = { error: 0, warning: 0, info: 0 };
  const report = (flaws: Flaw[], place: Place): void => {
    for (const flaw of flaws)
      if (counts[flaw.severity]++ < MAX_OF_EACH_SEVERITY) problems.push({ ...flaw, path: place.path });
  };
  report(ownFlaws(parsed.root, allowObjects), Place.ROOT);
  visitSuspects(parsed, (container, index, place) => report(entryFlaws(container, index, allowObjects), place));
  const omitted = counts.error + counts.warning + counts.info - problems.length;
  if (omitted) problems.push({ severity: "info", message: `${omitted} more problems are not listed.`, path: "" });
  return problems;
}

const anyWithin = (sorted: number[], start: number, end: number): boolean => sorted[countBelow(sorted, start)] < end;

/** What is wrong with one child of a container, not counting anything inside that child. */
export function entryFlaws(container: Container, index: number, allowObjects: boolean): Flaw[] {
  const { type, entries } = container;
  const { key, value } = entries.at(index);
  const flaws = ownFlaws(value, allowObjects);
  if (value.type !== INVALID && !accepts(type.item, value.type)) {
    flaws.push({
      severity: "warning",
      message: `This is ${aType(value.type)} inside ${aType(type)}. Type ${aType(type.item as Type)} over it.`,
    });
  }
  if (!key) return flaws;
  flaws.push(...ownFlaws(key, allowObjects));
  if (!accepts(type.key, key.type)) {
    flaws.push({
      severity: "error",
      message: `The game drops this entry, since its key is ${aType(key.type)} inside ${aType(type)}. Rename it.`,
    });
  }
  if (keyIndex(entries).shadowed.has(index)) {
    flaws.push({
      severity: "warning",
      message: `The key ${preview(key, 40)} is repeated, and the game uses the last value. Remove this one.`,
    });
  }
  return flaws;
}

function ownFlaws(value: Value, allowObjects: boolean): Flaw[] {
  const flaws = value.flaw ? [value.flaw] : [];
  const name = allowObjects ? undefined : loadedCode(value);
  if (name) {
    const message = `This names the class or script ${name}. A game that allows objects in saves may run its code, and one that does not loses the value. If it belongs here, set "allowObjects" in the profile.`;
    flaws.push({ severity: "warning", message });
  }
  return flaws;
}

/** The class or script that loading `value` would bring in. Key bindings are harmless. */
function loadedCode(value: Value): string | undefined {
  if (!isContainer(value)) return undefined;
  const { type, entries } = value;
  const name = classIn(type);
  const script = type.className ? positionOf(entries, textValue("script")) : undefined;
  const isScripted = script !== undefined && entries.at(script).value.kind !== "null";
  return name?.startsWith("InputEvent") && !isScripted ? undefined : name;
}
