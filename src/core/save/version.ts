import { parsePath, valueAt } from "../patch/path";
import type { Format } from "../profile/format";
import type { Version } from "../profile/versions";
import { isNumber, type Value } from "../value/value";

/** Undefined if the format has no version, or the save's is not a number. */
export function versionOf(root: Value, { version }: Format): number | undefined {
  if (version?.at === undefined) return undefined;
  const stated = valueAt(root, parsePath(version.at));
  if (!stated) return version.default;
  const number = isNumber(stated) ? Math.trunc(Number(stated.text)) : Number.NaN;
  return Number.isFinite(number) ? number : undefined;
}

export interface Standing {
  version?: Version;
  current?: Version;
  /** Left out unless both are known. */
  age?: "older" | "current" | "newer";
}

/** How a save's version relates to the one that the game writes now. */
export function standingOf(root: Value, format: Format): Standing {
  const [version, current] = [versionOf(root, format), format.version?.current];
  if (version === undefined || current === undefined) return { version, current };
  return { version, current, age: version < current ? "older" : version > current ? "newer" : "current" };
}
