import { parsePath, valueAt } from "../patch/path";
import { filled, fillings } from "../patch/wildcards";
import type { Problem } from "../problem";
import type { Assertion } from "../profile/versions";
import { pointerOf, WILDCARD } from "../readable/place";
import { preview } from "../readable/to-json";
import { sameValue } from "../value/equal";
import { aType } from "../value/type";
import { isNumber, type Value } from "../value/value";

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
