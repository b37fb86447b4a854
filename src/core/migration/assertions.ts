import { type Path, parsePath, valueAt } from "../patch/path";
import type { Problem } from "../problem";
import type { Assertion } from "../profile/versions";
import { pointerOf, segmentFor, WILDCARD } from "../readable/place";
import { entryName, preview } from "../readable/to-json";
import { sameValue } from "../value/equal";
import { aType } from "../value/type";
import { isContainer, isNumber, type Value } from "../value/value";

/** Every way to fill the wildcards of `pattern` in `root`. One with nothing to range over stays a wildcard. */
export function* fillings(root: Value, pattern: Path, names: string[] = []): Generator<string[]> {
  const star = pattern.indexOf(WILDCARD);
  const container = star < 0 ? undefined : valueAt(root, pattern.slice(0, star));
  if (!container || !isContainer(container)) {
    yield names;
    return;
  }
  for (let index = 0; index < container.entries.length; index++) {
    const name = segmentFor(entryName(container, index));
    yield* fillings(root, pattern.with(star, name), [...names, name]);
  }
}

export function filled(pattern: Path, names: readonly string[]): Path {
  let used = 0;
  return pattern.map((segment) => (segment === WILDCARD ? (names[used++] ?? segment) : segment));
}

/** The first place at which each assertion fails. */
export function brokenAssertions(assertions: readonly Assertion[], before: Value, after: Value): Problem[] {
  return assertions.flatMap((assertion): Problem[] => {
    const pattern = parsePath(assertion.path);
    const oldPattern = assertion.equalsOld === undefined ? undefined : parsePath(assertion.equalsOld);
    // The old save is ranged over too, or an item that was dropped would pass.
    for (const names of [...fillings(after, pattern), ...(oldPattern ? fillings(before, oldPattern) : [])]) {
      const path = filled(pattern, names);
      const oldPath = oldPattern && filled(oldPattern, names);
      const old = oldPath && valueAt(before, oldPath);
      if (oldPath?.includes(WILDCARD) && !old) continue;
      const fault = faultOf(assertion, valueAt(after, path), old);
      if (fault) return [{ severity: "error", path: pointerOf(path), message: `The profile asserts that ${fault}.` }];
    }
    return [];
  });
}

/** A save that started at a later version has no old value, and is held to the rest. */
function faultOf({ exists = true, type, equalsOld }: Assertion, value?: Value, old?: Value): string | undefined {
  if (!exists) return value && "this is gone, but it is still there";
  if (!value) return "this exists, but it is missing";
  const hasType = type === "number" ? isNumber(value) : [undefined, value.type.name, value.type.base].includes(type);
  if (!hasType) return `this is of type ${type}, but it is ${aType(value.type)}`;
  if (!old || sameValue(old, value, true)) return undefined;
  return `this equals the old ${equalsOld}, but ${preview(old, 40)} became ${preview(value, 40)}`;
}
