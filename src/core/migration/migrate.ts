import { applyPatch } from "../patch/apply";
import { parsePath } from "../patch/path";
import { type Problem, SaveError, UsageError } from "../problem";
import type { Format } from "../profile/format";
import type { Migration } from "../profile/versions";
import type { Save } from "../save/save";
import { versionOf } from "../save/version";
import type { Value } from "../value/value";

export type Goal = "next" | "latest" | number;

export interface Migrated {
  from: number;
  to: number;
  root: Value;
  /** What was dropped, skipped or adjusted, each with its step. */
  notes: Problem[];
}

/** The profile lacks what a migration needs. */
export class NoMigration extends UsageError {}

function latestVersion({ version, migrations = [] }: Format): number | undefined {
  return version?.current ?? (migrations.length ? Math.max(...migrations.map(({ to }) => to)) : undefined);
}

/** The steps that lead to `goal`; none if the save is there already. */
export function planMigration({ root, format }: Save, goal: Goal): { from: number; steps: Migration[] } {
  const [path, latest] = [format.version?.at, latestVersion(format)];
  if (path === undefined || latest === undefined) {
    throw new NoMigration(
      "no profile declares versions and migrations for this save",
      'Add "version" and "migrations" to savewright.json',
    );
  }
  const from = versionOf(root, format);
  if (from === undefined)
    throw new SaveError("the save has no version number here", 'Correct it, or give a "default" in the profile', {
      path,
    });
  if (from > latest)
    throw new SaveError(
      `version ${from} is newer than the game's ${latest}`,
      "Use a newer profile; the save was left as it is",
      { path },
    );
  const target = typeof goal === "number" ? goal : latest;
  if (target > latest)
    throw new UsageError(`version ${target} is newer than the game's ${latest}`, `Migrate to ${latest} or less`);
  if (target < from)
    throw new SaveError(`version ${from} cannot go back to ${target}`, "Migrations only go forward", { path });

  const steps: Migration[] = [];
  for (
    let version = from;
    version < target && !(goal === "next" && steps.length);
    version = steps[steps.length - 1].to
  ) {
    const step = format.migrations?.find((candidate) => candidate.from === version);
    if (!step)
      throw new NoMigration(`the profile has no migration from version ${version}`, `Add one with "from": ${version}`);
    if (step.to > target)
      throw new UsageError(
        `the step from version ${version} goes past ${target}, to ${step.to}`,
        `Migrate to ${step.to}`,
      );
    steps.push(step);
  }
  return { from, steps };
}

export function migrate(save: Save, goal: Goal): Migrated {
  const { from, steps } = planMigration(save, goal);
  const versionPath = parsePath(save.format.version?.at ?? "");
  let { root } = save;
  const notes: Problem[] = [];
  for (const step of steps) {
    const label = `step ${step.from} to ${step.to}`;
    try {
      const setVersion = { op: "add", path: versionPath, value: { number: String(step.to) } } as const;
      const patched = applyPatch(root, save.document.scope, [...step.patch, setVersion], { migration: true });
      root = patched.root;
      for (const note of patched.notes) notes.push({ ...note, message: `In ${label}: ${note.message}` });
    } catch (error) {
      throw error instanceof SaveError
        ? new SaveError(`in ${label}, ${error.reason}`, error.remedy, error.position)
        : error;
    }
  }
  return { from, to: steps.at(-1)?.to ?? from, root, notes };
}
