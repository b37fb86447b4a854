import { dirname, resolve } from "node:path";
import type { Outcome } from "../core/migration/outcome";
import type { Profile } from "../core/profile/format";
import { entryFor } from "../core/profile/names";
import type { CommandLine } from "../core/profile/versions";
import type { Save } from "../core/save/save";
import { type ArchiveOptions, ArchiveRun, archivedSaves } from "../disk/archive";
import type { Found } from "../disk/collect";
import { loadProfile } from "../disk/profiles";
import { ProjectFolder } from "../disk/project";
import { SaveReader } from "../disk/save-reader";
import type { NamedKey } from "./source";

export interface Archive {
  /** A folder, a zip or a save. */
  path: string;
  saves: { file: string; within?: string }[];
}

export interface ArchiveRequest extends ArchiveOptions {
  /** Leave out for every save that was listed. */
  files?: string[];
  keys: NamedKey[];
  allowed: CommandLine[];
}

export function archiveJobs(signal: AbortSignal) {
  let profile: Profile;
  let saves: Found[] = [];
  const finished: Outcome[] = [];
  const chosen = (files?: string[]): Found[] => {
    const wanted = files && new Set(files);
    return saves.filter(({ file }) => wanted?.has(file) ?? true);
  };
  return {
    /** Finds the saves that the next calls are about: those at `paths`, or else in the profile's own archives. */
    async listArchives(profileFile: string, paths?: string[]): Promise<Archive[]> {
      profile = await loadProfile(profileFile);
      const declared = profile.saves.flatMap(({ archive = [] }) =>
        archive.map((path) => resolve(dirname(profileFile), path)),
      );
      const archives = [...new Set(paths ?? declared)].map((path) => ({ path, saves: archivedSaves(path, profile) }));
      saves = archives.flatMap((archive) => archive.saves);
      return archives.map(({ path, saves }) => ({ path, saves: saves.map(({ file, within }) => ({ file, within })) }));
    },

    /** The programs that migrating these saves may start. */
    archiveCommands(files?: string[]): CommandLine[] {
      const entries = new Set(chosen(files).map(({ file }) => entryFor(profile, resolve(file))));
      return [...entries].flatMap((entry) => [
        ...(entry?.migrations ?? []).flatMap((step) => ("command" in step ? [step.command] : [])),
        ...(entry?.afterMigration?.load ? [entry.afterMigration.load] : []),
      ]);
    },

    migrateArchive({ files, keys, allowed, ...options }: ArchiveRequest): Promise<void> {
      const reader = new SaveReader(profile, keys);
      const open = (found: Found): Promise<Save> => reader.open(found.file, found.read);
      const project = new ProjectFolder(profile.file, { allowed, signal });
      const report = (outcome: Outcome): void => void finished.push(outcome);
      return new ArchiveRun(options, { project, open, report, signal }).migrate(chosen(files));
    },

    /** The outcomes since the last call. */
    takeOutcomes: (): Outcome[] => finished.splice(0),
  };
}
