import { comparisonOf, listChanges } from "../core/insight/compare";
import { sideBySide } from "../core/insight/side-by-side";
import { formatJson } from "../core/readable/format";
import type { Version } from "../disk/history";
import { keysInProject } from "../disk/project-keys";
import { restoreVersion } from "../disk/restore";
import { setUpGame } from "../disk/set-up";
import { archiveJobs } from "./archive-jobs";
import { migrationJobs } from "./migration-jobs";
import { profileJobs } from "./profile-jobs";
import { recoveryJobs } from "./recovery-jobs";
import { load, loadSave, type NamedKey, readerFor, type Source } from "./source";
import { viewJobs } from "./view-jobs";

export interface Compared {
  left: string;
  right: string;
  changes: string[];
}

/** Above this, unchanged parts are left out of a comparison so that the diff editor stays usable. */
const FOLD_ABOVE_BYTES = 500_000;
const MAX_LISTED_CHANGES = 500;

/** Work on whole files, in a worker of its own so that Cancel can simply end it. */
export function jobsApi(onRecorded: () => void) {
  const stopping = new AbortController();
  return {
    ...migrationJobs(stopping.signal),
    ...archiveJobs(stopping.signal),
    ...recoveryJobs(stopping.signal, onRecorded),
    ...viewJobs(),
    ...profileJobs(),

    /** Ends a command or a recording in good order, which ending the worker would not. */
    stop: (): void => stopping.abort(),

    async compare(left: Source, right: Source, hideVolatile: boolean): Promise<Compared> {
      const [before, after] = [await loadSave(left), await loadSave(right)];
      const comparison = comparisonOf(before, after, hideVolatile);
      const changes = listChanges(comparison, MAX_LISTED_CHANGES);
      const texts = sideBySide(comparison, Math.max(before.bytes.length, after.bytes.length) > FOLD_ABOVE_BYTES).map(
        formatJson,
      );
      return { left: texts[0], right: texts[1], changes };
    },

    async restoreVersion(source: Source, version: Version): Promise<void> {
      await restoreVersion(source.file, version, await readerFor(source));
    },
    projectKeys: (folders: string[]): NamedKey[] => folders.flatMap(keysInProject),

    /** The key among the project's scenes and assets that opens or verifies a save. */
    async projectKeyFor(source: Source, folders: string[]): Promise<NamedKey | undefined> {
      const keys = folders.flatMap(keysInProject);
      return keys.length ? (await load({ ...source, keys })).keys[0] : undefined;
    },

    /** Writes what a save shows about its game to the profile, and says what that was. */
    async setUp(source: Source, profileFile: string, workspace: string): Promise<string[]> {
      // The profile may name a model that is missing, which is what this is about to mend.
      const { save, error } = await load(source);
      if (!save) throw error?.inFile(source.file);
      const { key } = save.options;
      return (await setUpGame({ files: [source.file], profileFile, key, workspace })).sentences;
    },
  };
}

export type JobsApi = ReturnType<typeof jobsApi>;
