import { comparisonOf, describeChange, visibleChanges } from "../core/insight/compare";
import { sideBySide } from "../core/insight/side-by-side";
import { type Goal, migrate, NoMigration } from "../core/migration/migrate";
import { describeProblem, SaveError } from "../core/problem";
import { migratedName } from "../core/profile/names";
import { formatJson, printable } from "../core/readable/format";
import type { Save } from "../core/save/save";
import { draftOf } from "../core/save/write";
import { readIfPresent } from "../disk/read";
import { storeSave } from "../disk/replace";
import { restoreVersion } from "../disk/restore";
import { setUpGame } from "../disk/set-up";
import { ofKind } from "./channel";
import { loadSave, type Source } from "./source";

export interface Compared {
  left: string;
  right: string;
  changes: string[];
}

export interface MigrationPlan {
  from: number;
  to: number;
  target: string;
  /** What the user must accept first. */
  concerns: string[];
  notes: string[];
}

/** Above this, unchanged parts are left out of a comparison so that the diff editor stays usable. */
const FOLD_ABOVE_BYTES = 500_000;
const MAX_LISTED_CHANGES = 500;
const MAX_CONCERNS = 20;

/** Work on whole files, in a worker of its own so that Cancel can simply end it. */
export function jobsApi() {
  let migrated: { target: string; existing?: Buffer; save: Save } | undefined;
  return {
    async compare(left: Source, right: Source, hideVolatile: boolean): Promise<Compared> {
      const [before, after] = [await loadSave(left), await loadSave(right)];
      const comparison = comparisonOf(before, after, hideVolatile);
      const changes: string[] = [];
      for (const change of visibleChanges(comparison)) {
        if (changes.push(printable(describeChange(change, comparison.after))) > MAX_LISTED_CHANGES) break;
      }
      if (changes.length > MAX_LISTED_CHANGES) changes[MAX_LISTED_CHANGES] = "… and more";
      const texts = sideBySide(comparison, Math.max(before.bytes.length, after.bytes.length) > FOLD_ABOVE_BYTES).map(
        formatJson,
      );
      return { left: texts[0], right: texts[1], changes };
    },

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

    restoreVersion,

    /** Writes what a save shows about its game to the profile, and says what that was. */
    async setUp(source: Source, profileFile: string): Promise<string[]> {
      const { key } = (await loadSave(source)).options;
      return (await setUpGame({ files: [source.file], profileFile, key })).sentences;
    },
  };
}

export type JobsApi = ReturnType<typeof jobsApi>;
