import type { Type } from "../value/type";
import type { Entries, Value } from "../value/value";

/** Siblings are sampled, so that adding to a million costs the same as adding to ten. */
const SAMPLE = 64;

function common(entries: Entries, pick: (index: number) => Value | undefined): Value | undefined {
  const step = Math.max(1, Math.floor(entries.length / SAMPLE));
  let example: Value | undefined;
  for (let index = entries.length - 1; index >= 0; index -= step) {
    const sibling = pick(index);
    if (example && sibling?.type.name !== example.type.name) return undefined;
    example ??= sibling;
  }
  return example;
}

/** One of the values, if all have the same type. */
export function typicalValue(entries: Entries): Value | undefined {
  return common(entries, (index) => entries.valueAt(index));
}

export function typicalKeyType(entries: Entries): Type | undefined {
  return common(entries, (index) => entries.keyAt(index))?.type;
}
