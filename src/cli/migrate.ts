import { statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { type Goal, migrate as migrateSave } from "../core/migration/migrate";
import { describeError, type Problem, SaveError, UsageError } from "../core/problem";
import type { Profile, ProfileEntry } from "../core/profile/format";
import { entryFor, isBackup, isMigratedCopy, migratedName } from "../core/profile/names";
import { openSave } from "../core/save/open";
import { draftOf } from "../core/save/write";
import { collectSaves, type Found, mayBeSave } from "../disk/collect";
import { readIfPresent } from "../disk/read";
import { storeSave } from "../disk/replace";
import { type CommonOptions, EXIT, exitCodeFor, openOptions, profileFor } from "./context";
import { printJsonLine, printLine, say, tell } from "./terminal";

export interface MigrateOptions extends CommonOptions {
  to: string;
  output?: string;
  inPlace?: boolean;
  dryRun?: boolean;
  json?: boolean;
  force?: boolean;
}

interface Outcome {
  file: string;
  status: "migrated" | "current" | "failed";
  from?: number;
  to?: number;
  output?: string;
  problems: Problem[];
}

export async function migrate(paths: string[], options: MigrateOptions): Promise<number> {
  const goal = parseGoal(options.to);
  const profile = await profileFor(options);
  const saves = paths.flatMap((path) => savesAt(path, profile));
  const { output } = options;
  const isOneFile = paths.length === 1 && saves[0].within === undefined;
  const toFolder =
    output !== undefined &&
    (!isOneFile || /[\\/]$/.test(output) || !!statSync(output, { throwIfNoEntry: false })?.isDirectory());
  const run = new Run(goal, profile, options, toFolder);
  let exitCode: number = EXIT.fine;
  for (const found of saves) {
    const outcome: Outcome = { file: found.file, status: "failed", problems: [] };
    try {
      await run.migrate(found, outcome);
    } catch (error) {
      if (!(error instanceof SaveError)) throw error;
      outcome.problems.push(error.problem);
      exitCode = Math.max(exitCode, exitCodeFor(error));
      say(describeError(error.inFile(found.file)));
    }
    if (options.json) printJsonLine(outcome);
    else if (outcome.status === "current") printLine(`${outcome.file}: already at version ${outcome.from}`);
    else if (outcome.status === "migrated") {
      printLine(
        `${outcome.file}: version ${outcome.from} to ${outcome.to}, ${options.dryRun ? "would write" : "wrote"} ${outcome.output}`,
      );
    }
  }
  return exitCode;
}

function parseGoal(text: string): Goal {
  if (text === "next" || text === "latest") return text;
  if (/^\d+$/.test(text)) return Number(text);
  throw new UsageError(`--to ${text} is not a version`, "Use next, latest or a number");
}

const isVersioned = (entry?: ProfileEntry): boolean => !!(entry?.version ?? entry?.migrations);

function savesAt(path: string, profile: Profile | undefined): Found[] {
  return collectSaves(
    path,
    (file) =>
      !isBackup(file) &&
      !isMigratedCopy(file) &&
      (profile ? isVersioned(entryFor(profile, resolve(file))) : mayBeSave(file, profile)),
  );
}

class Run {
  private readonly written = new Set<string>();

  constructor(
    private readonly goal: Goal,
    private readonly profile: Profile | undefined,
    private readonly options: MigrateOptions,
    private readonly toFolder: boolean,
  ) {}

  /** Fills in `outcome` as it goes, so that a failure still says how far it got. */
  async migrate(found: Found, outcome: Outcome): Promise<void> {
    const { file } = found;
    const { force, inPlace, dryRun } = this.options;
    const save = await openSave(found.read(), openOptions(file, this.profile, this.options));
    const { from, to, root, notes } = migrateSave(save, this.goal);
    Object.assign(outcome, { from, to });
    if (from === to) {
      outcome.status = "current";
      return;
    }
    const draft = draftOf(save, root);
    outcome.problems = [...notes, ...draft.concerns.map(({ kind: _, ...problem }) => problem)];
    tell(file, outcome.problems);
    // The profile's author vouches for the edits of a step, as long as the source stays to fall back on.
    if (!force && draft.concerns.some(({ kind }) => kind !== "edit" || inPlace)) {
      throw new SaveError("nothing was written", "Add --force to migrate it anyway");
    }
    const output = this.outputFor(found, to);
    if (this.written.has(resolve(output)))
      throw new SaveError(`another save was just written to ${output}`, "Migrate the two separately");
    const existing = resolve(output) === resolve(file) ? save.bytes : readIfPresent(output);
    if (existing && !inPlace && !force && !existing.equals(draft.save.bytes)) {
      throw new SaveError(
        `the target ${output} exists and has other content`,
        "Remove it, or add --force to replace it",
      );
    }
    if (!dryRun) await storeSave(output, existing, draft.save);
    this.written.add(resolve(output));
    Object.assign(outcome, { status: "migrated", output });
  }

  private outputFor({ file, within, inZip }: Found, version: number): string {
    const { output, inPlace } = this.options;
    if (output !== undefined) return this.toFolder ? join(output, within ?? basename(file)) : output;
    if (inZip) throw new UsageError("a zip is not written to", "Give a folder for the results with -o");
    return inPlace ? file : migratedName(file, version);
  }
}
