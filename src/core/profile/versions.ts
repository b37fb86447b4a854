import type { Operation } from "../patch/operation";

/** A number, a dotted string such as "1.10.2", or any string that the profile's `order` lists. */
export type Version = number | string;

/** A program and its arguments. No shell reads them. */
export type CommandLine = readonly string[];

export type Migration = { from: Version; to: Version; timeout?: number } & (
  | { patch: Operation[] }
  | { script: string }
  | { command: CommandLine }
);

export interface Assertion {
  path: string;
  exists?: boolean;
  type?: string;
  /** A path in the save as it was before the migration. */
  equalsOld?: string;
}

/** What a profile says about versions and the way from one to the next. */
export interface Versioning {
  version?: { at?: string; default?: Version; current?: Version; order?: Version[] };
  migrations?: Migration[];
  /** What must hold for a save at the current version. */
  afterMigration?: { assert?: Assertion[]; load?: CommandLine; timeout?: number };
  /** Folders and zips of old saves, relative to the profile. */
  archive?: string[];
}

const DOTTED = /^v?\d+(\.\d+)*$/i;

/** Whether a version can be placed among the others. */
export function isOrdered(version: Version, order?: readonly Version[]): boolean {
  if (order) return order.map(String).includes(String(version));
  return typeof version === "number" || DOTTED.test(version);
}

/** Negative if `a` is older. NaN unless both can be placed. */
export function compareVersions(a: Version, b: Version, order?: readonly Version[]): number {
  if (!isOrdered(a, order) || !isOrdered(b, order)) return Number.NaN;
  if (order) return order.map(String).indexOf(String(a)) - order.map(String).indexOf(String(b));
  if (typeof a === "number" && typeof b === "number") return a - b;
  const [first, second] = [a, b].map((version) => String(version).replace(/^v/i, "").split(".").map(Number));
  for (let index = 0; index < Math.max(first.length, second.length); index++) {
    const difference = (first[index] ?? 0) - (second[index] ?? 0);
    if (difference) return difference;
  }
  return 0;
}

export function currentVersion({ version }: Versioning): Version | undefined {
  return version?.current ?? version?.order?.at(-1);
}

/** The version that migrations lead to. */
export function latestVersion(versioning: Versioning): Version | undefined {
  const ends = (versioning.migrations ?? []).map(({ to }) => to);
  return currentVersion(versioning) ?? ends.sort((a, b) => compareVersions(a, b)).at(-1);
}

export function stepFrom({ version, migrations }: Versioning, from: Version): Migration | undefined {
  return migrations?.find((step) => compareVersions(step.from, from, version?.order) === 0);
}

/** The version that most likely follows; undefined at the end of a list. */
export function versionAfter(version: Version, order?: readonly Version[]): Version | undefined {
  if (order) return order.find((other) => compareVersions(other, version, order) > 0);
  return typeof version === "number" ? version + 1 : version.replace(/\d+$/, (last) => String(Number(last) + 1));
}
