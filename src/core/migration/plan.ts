import { parsePath, valueAt } from "../patch/path";
import { SaveError, UsageError } from "../problem";
import type { Format } from "../profile/format";
import {
  type CommandLine,
  compareVersions,
  isOrdered,
  latestVersion,
  type Migration,
  stepFrom,
  type Version,
} from "../profile/versions";
import { preview } from "../readable/to-json";
import type { Save } from "../save/save";
import { versionOf } from "../save/version";

/** `next`, `latest` or a version. */
export type Goal = Version;

export interface Plan {
  from: Version;
  /** No step may lead past this. */
  limit: Version;
  /** None if the save is there already. */
  steps: Migration[];
}

/** The profile lacks what a migration needs. */
export class NoMigration extends UsageError {}

export function planMigration({ root, format }: Save, goal: Goal): Plan {
  const [path, latest] = [format.version?.at, latestVersion(format)];
  if (path === undefined || latest === undefined) {
    throw new NoMigration(
      "no profile declares versions and migrations for this save",
      'Add "version" and "migrations" to savewright.json',
    );
  }
  const order = format.version?.order;
  const compare = (a: Version, b: Version): number => compareVersions(a, b, order);
  const from = versionOf(root, format);
  if (from === undefined) {
    const stated = valueAt(root, parsePath(path));
    throw stated
      ? new SaveError(`${preview(stated)} is no version that the profile knows`, 'Correct it, or list it in "order"', {
          path,
        })
      : new SaveError("the save has no version here", 'Correct it, or give a "default" in the profile', { path });
  }
  if (compare(from, latest) > 0) {
    const remedy = "Use a newer profile; the save was left as it is";
    throw new SaveError(`version ${from} is newer than the game's ${latest}`, remedy, { path });
  }
  const limit = goal === "next" || goal === "latest" ? latest : asDeclared(goal, latest);
  if (!isOrdered(limit, order))
    throw new UsageError(`there is no version ${limit}`, `Use next, latest or one such as ${latest}`);
  if (compare(limit, latest) > 0)
    throw new UsageError(`version ${limit} is newer than the game's ${latest}`, `Migrate to ${latest} or less`);
  if (compare(limit, from) < 0)
    throw new SaveError(`version ${from} cannot go back to ${limit}`, "Migrations only go forward", { path });

  const steps: Migration[] = [];
  for (let at = from; compare(at, limit) < 0 && !(goal === "next" && steps.length); at = steps[steps.length - 1].to) {
    const step = stepFrom(format, at);
    if (!step)
      throw new NoMigration(
        `the profile has no migration from version ${at}`,
        `Add one with "from": ${JSON.stringify(at)}`,
      );
    if (compare(step.to, limit) > 0)
      throw new UsageError(`the step from version ${at} goes past ${limit}, to ${step.to}`, `Migrate to ${step.to}`);
    steps.push(step);
  }
  return { from, limit, steps };
}

/** The command line gives every version as text, and 1.25 is older than 1.3 only as a number. */
const asDeclared = (goal: Version, latest: Version): Version =>
  typeof latest === "number" && /^\d+(\.\d+)?$/.test(String(goal)) ? Number(goal) : goal;

export function isLatest(version: Version, format: Format): boolean {
  return compareVersions(version, latestVersion(format) as Version, format.version?.order) === 0;
}

/** The programs that carrying out a plan starts. */
export function commandsOf({ steps, limit }: Plan, format: Format): CommandLine[] {
  const last = steps.at(-1);
  // A command may go further than its step says.
  const load =
    last && isLatest(steps.some((step) => "command" in step) ? limit : last.to, format) && format.afterMigration?.load;
  return [...steps.flatMap((step) => ("command" in step ? [step.command] : [])), ...(load ? [load] : [])];
}

/** For people to read. Different commands are never spelled alike. */
export const spelledCommand = (command: CommandLine): string =>
  command.map((argument) => (/^[\w./{}=:-]+$/.test(argument) ? argument : JSON.stringify(argument))).join(" ");
