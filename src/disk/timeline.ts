import { comparisonOf, listChanges } from "../core/insight/compare";
import { describeCopy, INTACT } from "../core/recovery/copy";
import { History, type Version } from "./history";
import { factsAbout, readBytes } from "./read";
import { realPathOf } from "./replace";
import type { Reading, SaveReader } from "./save-reader";

/** A version from history, with what it holds. The rest is left out for old versions of a large save. */
export interface Moment extends Version {
  state?: string;
  summary?: string;
  /** What differs in the next version, or for the latest in the file as it is now. */
  changes?: string[];
}

const MAX_CHANGES = 10;
/** About two seconds of work. */
const BUDGET_BYTES = 50_000_000;

/** The history of a save, oldest first. */
export async function timelineOf(file: string, reader: SaveReader): Promise<Moment[]> {
  const moments: Moment[] = await new History().versionsOf(await realPathOf(file));
  let later: Reading | undefined = moments.length && factsAbout(file) ? await reader.read(file) : undefined;
  let left = BUDGET_BYTES;
  for (const moment of moments.toReversed()) {
    if (left < 0) break;
    left -= moment.size;
    const reading = await reader.read(file, () => readBytes(moment.file));
    const { state, summary } = describeCopy(file, "main", moment.size, reading.report, reading.save);
    const changes =
      reading.save && later?.save && listChanges(comparisonOf(reading.save, later.save, true), MAX_CHANGES);
    Object.assign(moment, { state, summary, changes });
    later = reading;
  }
  return moments;
}

/** One line: its state if that is remarkable, and the first things that changed after it. */
export function gistOf({ state, changes }: Moment): string {
  const then = changes?.length ? `then ${changes.slice(0, 3).join("; ")}${changes.length > 3 ? "; …" : ""}` : "";
  return [state !== INTACT && state, then].filter(Boolean).join(", ");
}
