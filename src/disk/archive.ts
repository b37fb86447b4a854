import { basename, join, resolve, sep } from "node:path";
import { type Migrated, migrate } from "../core/migration/migrate";
import { notesOn, type Outcome, pathsOf } from "../core/migration/outcome";
import type { Goal } from "../core/migration/plan";
import type { Project } from "../core/migration/steps";
import { type Problem, SaveError, UsageError } from "../core/problem";
import type { Profile } from "../core/profile/format";
import { entryFor, isBackup, isMigratedCopy, migratedName } from "../core/profile/names";
import type { Version } from "../core/profile/versions";
import { reportOn } from "../core/save/report";
import type { Save } from "../core/save/save";
import { collectSaves, type Found, mayBeSave } from "./collect";
import { readIfPresent } from "./read";
import { storeSave } from "./replace";
import { CommandFailed } from "./run-command";

export interface ArchiveOptions {
  goal: Goal;
  /** Where results go instead of beside their sources. */
  output?: { file: string } | { folder: string } | "nowhere";
  inPlace?: boolean;
  dryRun?: boolean;
  /** Consent to signing a save that was changed, and to replacing a target. */
  force?: boolean;
  /** The results of an earlier part of the same run. */
  written?: string[];
}

export interface ArchiveHost {
  project: Project;
  open(found: Found): Promise<Save>;
  /** Called for each save, in order, once it is on disk. */
  report(outcome: Outcome, error?: SaveError, migrated?: Migrated): void;
  signal?: AbortSignal;
}

/** The saves to migrate at `path`. In a folder or zip, backups and earlier results are left out. */
export function archivedSaves(path: string, profile: Profile | undefined, outputFolder?: string): Found[] {
  const isInside = (file: string): boolean => !!outputFolder && resolve(file).startsWith(resolve(outputFolder) + sep);
  const skipsOutput = !isInside(join(path, "save"));
  return collectSaves(path, profile, (file) => {
    if (isBackup(file) || isMigratedCopy(file) || (skipsOutput && isInside(file))) return false;
    const entry = entryFor(profile, resolve(file));
    return profile ? !!(entry?.version ?? entry?.migrations) : mayBeSave(file, profile);
  });
}

/** Syncing a file takes longer than migrating it, so later saves are worked on meanwhile, up to these limits. */
const IN_FLIGHT = { saves: 16, bytes: 16 * 1024 * 1024 };

interface Work {
  outcome: Outcome;
  migrated?: Migrated;
  /** Settles with what went wrong, if anything. */
  done: Promise<unknown>;
}

/** Migrates saves one by one. A failure is reported and does not stop the rest. */
export class ArchiveRun {
  private readonly targets: Set<string>;

  constructor(
    private readonly options: ArchiveOptions,
    private readonly host: ArchiveHost,
  ) {
    this.targets = new Set(options.written?.map((file) => resolve(file)));
  }

  async migrate(saves: Iterable<Found>): Promise<void> {
    const queue: Work[] = [];
    const held = (): number => queue.reduce((sum, { migrated }) => sum + (migrated?.draft.save.bytes.length ?? 0), 0);
    const isSlowOrShared = ({ migrated, outcome }: Work): boolean =>
      outcome.seconds > 0.2 || migrated?.draft.save.seal.sidecar !== undefined;
    for (const found of saves) {
      const work = await this.start(found);
      queue.push(work);
      while (queue.length > (isSlowOrShared(work) ? 0 : IN_FLIGHT.saves) || held() > IN_FLIGHT.bytes)
        await this.finish(queue.shift() as Work);
      // Lets the writes go on, and a cancellation arrive.
      await new Promise(setImmediate);
      if (this.host.signal?.aborted) break;
    }
    for (const work of queue) await this.finish(work);
  }

  private async start(found: Found): Promise<Work> {
    const outcome: Outcome = { file: found.file, status: "failed", problems: [], lost: [], retyped: [], seconds: 0 };
    const work: Work = { outcome, done: Promise.resolve() };
    const started = performance.now();
    try {
      const save = await this.host.open(found);
      work.migrated = await migrate(save, this.options.goal, this.host.project);
      const { from, to, steps } = work.migrated;
      Object.assign(outcome, { from, to });
      if (steps.length) work.done = this.store(found, save, work.migrated, outcome).catch((error) => error);
      else Object.assign(outcome, { problems: faultsOfCurrent(save), status: "current" });
    } catch (error) {
      work.done = Promise.resolve(error);
    }
    outcome.seconds = Math.round(performance.now() - started) / 1000;
    return work;
  }

  private async finish({ outcome, migrated, done }: Work): Promise<void> {
    const thrown = await done;
    if (thrown && thrown === this.host.signal?.reason) return;
    const error = thrown ? asSaveError(thrown) : undefined;
    if (error) outcome.problems.push(error.problem);
    if (error instanceof CommandFailed) outcome.commandOutput = error.output;
    this.host.report(outcome, error, migrated);
  }

  private async store(found: Found, source: Save, migrated: Migrated, outcome: Outcome): Promise<void> {
    const { force, inPlace, dryRun } = this.options;
    const { draft, broken, to } = migrated;
    // The profile's author vouches for the edits of a step, as long as the source stays to fall back on.
    const blocks = (kind: string): boolean => !force && (kind !== "edit" || !!inPlace);
    const concerns = draft.concerns.map(({ kind, ...problem }) =>
      blocks(kind) ? { ...problem, severity: "error" as const } : problem,
    );
    outcome.problems = [...broken, ...notesOn(migrated), ...concerns];
    [outcome.lost, outcome.retyped] = [pathsOf(migrated, "dropped"), pathsOf(migrated, "retyped")];
    if (broken.length) throw new SaveError("nothing was written", "Correct the step or the assertion");
    if (draft.concerns.some(({ kind }) => blocks(kind)))
      throw new SaveError("nothing was written", "To migrate it anyway, add --force or migrate it alone in the editor");

    const target = this.targetFor(found, to);
    if (target !== undefined) {
      if (this.targets.has(resolve(target)))
        throw new SaveError(`another save was just written to ${target}`, "Migrate the two separately");
      const existing = resolve(target) === resolve(found.file) ? source.bytes : readIfPresent(target);
      if (existing && !inPlace && !force && !existing.equals(draft.save.bytes))
        throw new SaveError(
          `the target ${target} exists and has other content`,
          "Remove it, or add --force to replace it",
        );
      this.targets.add(resolve(target));
      if (!dryRun) await storeSave(target, existing, draft.save);
    }
    Object.assign(outcome, { status: "migrated", output: target });
  }

  /** Undefined for a trial that needs no place to write. */
  private targetFor({ file, within, inZip }: Found, version: Version): string | undefined {
    const { output, inPlace, dryRun } = this.options;
    if (output === "nowhere") return undefined;
    if (output) return "file" in output ? output.file : join(output.folder, within ?? basename(file));
    if (inZip && !dryRun) throw new UsageError("a zip is not written to", "Give a folder for the results with -o");
    return inZip ? undefined : inPlace ? file : migratedName(file, version);
  }
}

/** A save that needs no step has not survived if the game refuses it. */
function faultsOfCurrent(save: Save): Problem[] {
  const { game, problems } = reportOn(save);
  if (game.state === "refuses") throw new SaveError("it needs no migration, but the game refuses it", game.cause);
  return problems.map((problem) => (problem.severity === "error" ? { ...problem, severity: "warning" } : problem));
}

/** Even a fault of ours with one save leaves the others to be migrated. */
function asSaveError(thrown: unknown): SaveError {
  if (thrown instanceof SaveError) return thrown;
  return new SaveError(`Savewright failed on this save (${(thrown as Error).message})`, "It is as it was; report this");
}
