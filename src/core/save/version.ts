import { parsePath, valueAt } from "../patch/path";
import type { Format } from "../profile/format";
import { isNumber, type Value } from "../value/value";

/** Undefined if the format has no version, or the save's is not a number. */
export function versionOf(root: Value, { version }: Format): number | undefined {
  if (version?.at === undefined) return undefined;
  const stated = valueAt(root, parsePath(version.at));
  if (!stated) return version.default;
  const number = isNumber(stated) ? Math.trunc(Number(stated.text)) : Number.NaN;
  return Number.isFinite(number) ? number : undefined;
}
