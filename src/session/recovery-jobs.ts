import { basename, dirname } from "node:path";
import { describeProblem, type Problem } from "../core/problem";
import type { CommandLine } from "../core/profile/versions";
import { type Ruling, ruleOn } from "../core/recovery/conflict";
import { isSound, type Slot } from "../core/recovery/slot";
import { type DrillSet, linesAboutDrill, planDrills, tryDrill, writeDrills } from "../disk/drill";
import { type Choices, Installation, type Offers } from "../disk/install";
import { ProjectFolder } from "../disk/project";
import { readIfPresent } from "../disk/read";
import { recordSave } from "../disk/record";
import { nothingToRestore, planSalvage, restoreCopy, type SalvagePlan } from "../disk/recover";
import { storeSave } from "../disk/replace";
import type { SaveReader } from "../disk/save-reader";
import { copyOf, slotOf, surveySlot } from "../disk/slots";
import { type Location, listLocation } from "../disk/survey";
import { ticketAbout } from "../disk/ticket";
import { type Access, contentOf, readerFor, type Source } from "./source";

export interface SalvageSummary extends Pick<SalvagePlan, "source" | "older" | "target"> {
  gaps: string[];
  available: string[];
  warnings: string[];
}

const lines = (problems: Problem[]): string[] => problems.map((problem) => describeProblem(problem));
const wholeSlot = (file: string, reader: SaveReader): Promise<Slot> =>
  surveySlot(slotOf(file, reader.profile), reader, { checksValues: () => true });

/** `signal` stops a command or a recording. Each `commit…` or `write…` finishes what the call before it prepared. */
export function recoveryJobs(signal: AbortSignal, onRecorded: () => void) {
  let salvaged: SalvagePlan;
  let installing: { installation: Installation; profileFile?: string };
  let drilling: { set: DrillSet; profileFile?: string };
  return {
    /** Markdown about the slot of one file, or about all in a location. */
    async ticket(access: Access, subject: string | Location): Promise<string> {
      const reader = await readerFor(access);
      const isFile = typeof subject === "string";
      const root = isFile ? dirname(subject) : subject.path;
      const slots = [];
      for (const main of isFile ? [subject] : listLocation(subject, reader.profile).slots.map((slot) => slot.main))
        slots.push({ slot: await wholeSlot(main, reader), root });
      return ticketAbout(slots, reader);
    },

    /** `best` is left out if the main file is intact. Throws if there is no copy to restore. */
    async planRecovery(source: Source): Promise<Pick<Slot, "main" | "best" | "findings">> {
      const slot = await wholeSlot(source.file, await readerFor(source));
      if (!isSound(slot) && !slot.best) throw nothingToRestore(slot).inFile(basename(slot.main));
      return slot;
    },

    restoreCopy: async (from: Source, target: string): Promise<void> =>
      restoreCopy(from.file, target, await readerFor(from)),

    async prepareSalvage(source: Source, fills: boolean): Promise<SalvageSummary> {
      const reader = await readerFor(source);
      salvaged = await planSalvage(source.file, await wholeSlot(source.file, reader), reader, { fills });
      const { draft, gaps, available, notes, older, target } = salvaged;
      const warnings = lines([...notes, ...draft.concerns]);
      return { source: salvaged.source, older, target, gaps: lines(gaps), available: lines(available), warnings };
    },

    writeSalvage: (target: string): Promise<void> => storeSave(target, readIfPresent(target), salvaged.draft.save),

    async ruleOn(left: Source, right: Source, names: [string, string]): Promise<Ruling> {
      const copy = async (source: Source) => copyOf(source.file, await readerFor(source), contentOf(source));
      return ruleOn([await copy(left), await copy(right)], names);
    },

    async planInstallation(source: Source, target: string): Promise<Offers> {
      installing = {
        installation: new Installation(source.file, target, await readerFor(source)),
        profileFile: source.profileFile,
      };
      return installing.installation.offers();
    },

    /** With `allowed`, the save is migrated, and those commands may run. */
    prepareInstallation(
      choices: Omit<Choices, "project">,
      isForeign: boolean,
      allowed?: CommandLine[],
    ): Promise<string[]> {
      const project = allowed && new ProjectFolder(installing.profileFile, { allowed, signal });
      return installing.installation.prepare({ ...choices, project }, isForeign);
    },

    commitInstallation: (): Promise<void> => installing.installation.commit(),

    /** Returns the profile's load command. */
    async writeDrills(source: Source, folder: string, seed: number, older?: string): Promise<CommandLine | undefined> {
      drilling = {
        set: await planDrills(source.file, await readerFor(source), seed, older),
        profileFile: source.profileFile,
      };
      await writeDrills(drilling.set, folder);
      return drilling.set.save.format.afterMigration?.load;
    },

    /** The report, with what the game does on each drill if `command` is given. */
    async reportDrills(command?: CommandLine): Promise<string[]> {
      const { set, profileFile } = drilling;
      const project = new ProjectFolder(profileFile, { signal });
      const report: string[] = [];
      for (const drill of set.drills)
        report.push(...linesAboutDrill(drill, command && (await tryDrill(set, drill, command, project))), "");
      return [...report, ...Object.entries(set.skipped).map(([name, reason]) => `${name}: Skipped. ${reason}`)];
    },

    record: (file: string): Promise<void> => recordSave(file, signal, onRecorded),
  };
}
