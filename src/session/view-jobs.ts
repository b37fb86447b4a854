import { describeError } from "../core/problem";
import type { Slot } from "../core/recovery/slot";
import { factsAbout, namesIn, readBytes } from "../disk/read";
import { SaveReader } from "../disk/save-reader";
import { type SlotFiles, surveySlot } from "../disk/slots";
import { knownLocations, type Listing, type Location, listLocation } from "../disk/survey";
import { gistOf, type Moment, timelineOf } from "../disk/timeline";
import { type Access, readerOrPlain } from "./source";

/** Short enough that the view can show the first slots, and ask for something else, while many are waiting. */
const TURN_MILLISECONDS = 200;

/** What the Saves view asks of the worker that it keeps. */
export function viewJobs() {
  let reader = new SaveReader(undefined);
  return {
    /** Takes up the profile and keys that the next calls use. */
    async findLocations(
      access: Access,
      workspaces: string[],
    ): Promise<{ locations: Location[]; profileError?: string }> {
      const found = await readerOrPlain(access);
      reader = found.reader;
      const { profileError } = found;
      return {
        locations: knownLocations(workspaces, reader.profile),
        profileError: profileError && describeError(profileError),
      };
    },

    listLocation: (location: Location): Listing => listLocation(location, reader.profile),

    /** As many of the slots as one turn allows, and at least the first. */
    async surveySlots(slots: SlotFiles[], allCopies = false): Promise<Slot[]> {
      const deadline = performance.now() + TURN_MILLISECONDS;
      const surveyed: Slot[] = [];
      for (const files of slots)
        if (surveyed.push(await surveySlot(files, reader, { allCopies })) && performance.now() > deadline) break;
      return surveyed;
    },

    timeline: async (file: string): Promise<(Moment & { gist: string })[]> =>
      (await timelineOf(file, reader)).map((moment) => ({ ...moment, gist: gistOf(moment) })),

    namesIn,
    sizeOfFile: (file: string): number | undefined => factsAbout(file)?.size,
    readFile: (file: string): Buffer => readBytes(file),
  };
}
