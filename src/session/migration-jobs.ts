import { draftStep, emptyStep } from "../core/migration/draft";
import { type Migrated, migrate } from "../core/migration/migrate";
import { notesOn } from "../core/migration/outcome";
import { commandsOf, type Goal, NoMigration, planMigration } from "../core/migration/plan";
import { previewOf } from "../core/migration/reports";
import { describeProblem, type Problem, SaveError } from "../core/problem";
import { migratedName } from "../core/profile/names";
import type { CommandLine, Version } from "../core/profile/versions";
import { printable } from "../core/readable/format";
import type { Save } from "../core/save/save";
import { declareStep, profileForDrafting } from "../disk/declare-step";
import { ProjectFolder } from "../disk/project";
import { readIfPresent } from "../disk/read";
import { storeSave } from "../disk/replace";
import { CommandFailed } from "../disk/run-command";
import { SaveReader } from "../disk/save-reader";
import { ofKind } from "./channel";
import { contentOf, loadSave, type Source } from "./source";

export interface Route {
  from: Version;
  /** The version after each step. */
  stops: Version[];
  commands: CommandLine[];
}

export interface Prepared {
  to: Version;
  target: string;
  /** What the user must accept first. */
  concerns: string[];
  notes: string[];
}

/** A migration that was stopped, and what shows why. */
export interface Stopped {
  failure: string;
  details: string[];
}

const MAX_CONCERNS = 20;

/** `signal` stops a command that is running. */
export function migrationJobs(signal: AbortSignal) {
  let opened: { source: Source; save: Save; goal: Goal };
  let result: { target: string; existing?: Buffer; migrated: Migrated };
  const aboutSource = (error: unknown): unknown => {
    if (error instanceof SaveError) error.inFile(opened.source.file);
    return error instanceof NoMigration ? ofKind("no-migration", error) : error;
  };
  return {
    /** Opens the save that the next calls are about, and runs nothing. */
    async planMigration(source: Source, goal: Goal): Promise<Route> {
      opened = { source, save: await loadSave(source), goal };
      try {
        const plan = planMigration(opened.save, goal);
        return {
          from: plan.from,
          stops: plan.steps.map(({ to }) => to),
          commands: commandsOf(plan, opened.save.format),
        };
      } catch (error) {
        throw aboutSource(error);
      }
    },

    async prepareMigration(allowed: CommandLine[]): Promise<Prepared | Stopped> {
      const { source, save, goal } = opened;
      const project = new ProjectFolder(source.profileFile, { allowed, signal });
      try {
        const migrated = await migrate(save, goal, project);
        if (migrated.broken.length)
          return { failure: describeProblem(migrated.broken[0]), details: previewOf(migrated) };
        const target = migratedName(source.file, migrated.to);
        result = { target, existing: readIfPresent(target), migrated };
        return prepared(migrated, target, result.existing);
      } catch (error) {
        if (error instanceof CommandFailed) return { failure: error.message, details: error.output.map(printable) };
        throw aboutSource(error);
      }
    },

    /** A call of its own, since describing every change takes longer than making them. */
    previewMigration: (): string[] => previewOf(result.migrated),

    writeMigration: (): Promise<void> => storeSave(result.target, result.existing, result.migrated.draft.save),

    /** The profile's text with a step from `old`: drafted if there is a `recent` save, else empty. */
    async declareStep(profileFile: string, text: string, old: Source, recent?: Source) {
      const profile = await profileForDrafting(profileFile);
      const open = (source: Source): Promise<Save> =>
        new SaveReader(profile, source.keys).open(source.file, contentOf(source));
      const save = await open(old);
      const step = recent ? draftStep(save, await open(recent)) : emptyStep(save);
      return { ...(await declareStep(profileFile, text, old.file, step)), findings: step.findings };
    },
  };
}

function prepared(migrated: Migrated, target: string, existing: Buffer | undefined): Prepared {
  const { to, draft } = migrated;
  const lines = (problems: Problem[]): string[] => problems.slice(0, MAX_CONCERNS).map((each) => describeProblem(each));
  const notes = notesOn(migrated);
  const isReplaced = existing && !existing.equals(draft.save.bytes);
  const concerns = [
    ...(isReplaced ? [`${target} exists with other content, and is replaced. Its content goes to history.`] : []),
    ...lines(notes.filter(({ severity }) => severity !== "info")),
    ...lines(draft.concerns),
  ];
  const quiet = lines(notes.filter(({ severity }) => severity === "info"));
  return { to, target, concerns, notes: quiet };
}
