import { type Goal, migrate, NoMigration } from "../core/migration/migrate";
import { describeProblem, SaveError } from "../core/problem";
import { migratedName } from "../core/profile/names";
import { printable } from "../core/readable/format";
import type { Save } from "../core/save/save";
import { draftOf } from "../core/save/write";
import { readIfPresent } from "../disk/read";
import { storeSave } from "../disk/replace";
import { ofKind } from "./channel";
import { loadSave, type Source } from "./source";

export interface MigrationPlan {
  from: number;
  to: number;
  target: string;
  /** What the user must accept first. */
  concerns: string[];
  notes: string[];
}

const MAX_CONCERNS = 20;

export function migrationJobs() {
  let migrated: { target: string; existing?: Buffer; save: Save } | undefined;
  return {
    async planMigration(source: Source, goal: Goal): Promise<MigrationPlan> {
      const save = await loadSave(source);
      try {
        const { from, to, root, notes } = migrate(save, goal);
        const draft = draftOf(save, root);
        const target = migratedName(source.file, to);
        migrated = { target, existing: readIfPresent(target), save: draft.save };
        const lines = (isGrave: boolean): string[] =>
          notes.filter(({ severity }) => (severity !== "info") === isGrave).map((note) => describeProblem(note));
        const concerns = [...draft.concerns.map((concern) => describeProblem(concern)), ...lines(true)].slice(
          0,
          MAX_CONCERNS,
        );
        if (migrated.existing && !migrated.existing.equals(draft.save.bytes))
          concerns.unshift(`${target} exists with other content, and is replaced. Its content goes to history.`);
        return { from, to, target, concerns: concerns.map(printable), notes: lines(false).slice(0, MAX_CONCERNS) };
      } catch (error) {
        if (error instanceof SaveError) error.inFile(source.file);
        throw error instanceof NoMigration ? ofKind("no-migration", error) : error;
      }
    },

    /** Writes what `planMigration` made. */
    async writeMigration(): Promise<void> {
      if (migrated) await storeSave(migrated.target, migrated.existing, migrated.save);
    },
  };
}
