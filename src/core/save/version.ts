import { parsePath, valueAt } from "../patch/path";
import type { Format } from "../profile/format";
import { compareVersions, currentVersion, isOrdered, type Version } from "../profile/versions";
import { isNumber, type Value } from "../value/value";

/** Undefined if the format has no version, or the save's cannot be placed among the profile's. */
export function versionOf(root: Value, format: Format): Version | undefined {
  const { version } = format;
  if (version?.at === undefined) return undefined;
  const stated = valueAt(root, parsePath(version.at));
  const found = stated ? versionIn(stated, format) : version.default;
  return found !== undefined && isOrdered(found, version.order) ? found : undefined;
}

function versionIn(stated: Value, format: Format): Version | undefined {
  if (stated.kind === "text") return stated.text;
  const number = isNumber(stated) ? Number(stated.text) : Number.NaN;
  if (!Number.isFinite(number)) return undefined;
  const declared = [currentVersion(format), ...(format.migrations ?? []).flatMap(({ from, to }) => [from, to])];
  // A game that counts in whole numbers reads 2.5 as 2.
  const countsWhole = !format.version?.order && declared.every((each) => Number.isInteger(each ?? 0));
  return countsWhole ? Math.trunc(number) : number;
}

export interface Standing {
  version?: Version;
  current?: Version;
  /** Left out unless both are known. */
  age?: "older" | "current" | "newer";
}

/** How a save's version relates to the one that the game writes now. */
export function standingOf(root: Value, format: Format): Standing {
  const [version, current] = [versionOf(root, format), currentVersion(format)];
  if (version === undefined || current === undefined) return { version, current };
  const difference = compareVersions(version, current, format.version?.order);
  return { version, current, age: difference < 0 ? "older" : difference > 0 ? "newer" : "current" };
}
