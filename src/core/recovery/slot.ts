import { basename } from "node:path";
import { FAULT_WORDS } from "../save/words";
import type { Copy } from "./copy";
import { describeLead, leadsBetween } from "./progress";

/** A save with its backups and leftovers, and what the game makes of them together. */
export interface Slot {
  /** The file that the game saves to. It may be missing. */
  main: string;
  /** The main file, the backups from newest to oldest, then any leftover. Backups that do not matter may be left out. */
  copies: Copy[];
  /** The file that the game would load. */
  loads?: string;
  /** The file that recovery would restore. Left out if the main file needs none, or there is none. */
  best?: string;
  /** Whole sentences. Empty if the game loads the main file and nothing else is worth knowing. */
  findings: string[];
}

const nameOf = ({ file }: Copy): string => basename(file);

/** The main file is there, and needs no recovery. */
export const isSound = ({ copies }: Pick<Slot, "copies">): boolean =>
  copies.some(({ role, health }) => role === "main" && health === "intact");

/** `isStated` if the profile says which backups the game reads; otherwise that it reads any is a guess. */
export function judgeSlot(main: string, found: Copy[], isStated: boolean): Slot {
  const copies = withKeySettled(found);
  const own = copies.find(({ role }) => role === "main");
  // A save from a newer build ends the search: the next save would push the player's real progress out.
  const stop = copies.find(({ role, health }) => (role === "main" || role === "backup") && health !== "damaged");
  const loaded = stop?.health === "newer" ? undefined : stop;
  const findings = stop && stop === own && loaded ? [] : [fallback(basename(main), own, stop, copies, isStated)];
  const leftover = copies.find(({ role }) => role === "leftover");
  if (leftover) findings.push(aboutLeftover(leftover, loaded));
  for (const copy of copies.filter(({ role, fault }) => role === "main" && fault === "changed" && stop === own))
    findings.push(
      `${nameOf(copy)} was changed after it was signed${copies.some(({ provesKey }) => provesKey) ? "" : keyDoubt(copy)}.`,
    );
  return {
    main,
    copies,
    loads: loaded?.file,
    best: isSound({ copies }) ? undefined : newestIntact(copies)?.file,
    findings,
  };
}

const keyDoubt = ({ report }: Copy): string => (report.keyMayHelp ? ", or the key is wrong" : "");

/** A wrong key and a flipped bit look alike, until the same key opens another copy. */
function withKeySettled(copies: Copy[]): Copy[] {
  const witness = copies.find(({ provesKey }) => provesKey);
  return copies.map((copy) => {
    if (!witness || copy.health !== "locked") return copy;
    const message = `The key fits ${nameOf(witness)}, so this file is damaged or comes from another build. Restore a backup.`;
    const problems = [{ severity: "error" as const, fault: "corrupt" as const, message }, ...copy.report.problems];
    return {
      ...copy,
      health: "damaged",
      fault: "corrupt",
      state: FAULT_WORDS.corrupt,
      report: { ...copy.report, problems },
    };
  });
}

function fallback(
  name: string,
  own: Copy | undefined,
  stop: Copy | undefined,
  copies: Copy[],
  isStated: boolean,
): string {
  const why = `${name} ${own ? `does not load (${own.state.replace(/^./, (first) => first.toLowerCase())})` : "is missing"}`;
  if (stop?.health === "newer") {
    const start = stop === own ? name : `${why}, and ${nameOf(stop)}`;
    return `${start} is from a newer build, so the game loads nothing. Going back to an older copy would lose its progress.`;
  }
  if (!stop) {
    const hasBackups = copies.some(({ role }) => role === "backup");
    return `${why}, and ${hasBackups ? "no backup does" : "there is no backup that the game reads"}, so the game loads nothing.`;
  }
  const [lead] = own ? leadsBetween(own.progress, stop.progress) : [];
  const proviso = stop.health === "locked" ? ", if the key fits it" : "";
  const game = isStated ? "The game silently falls back to" : "A game that falls back to its backups silently loads";
  return `${why}. ${game} ${nameOf(stop)}${proviso}${lead?.side === 0 ? `, which is behind: ${describeLead(lead)}` : ""}.`;
}

function aboutLeftover(leftover: Copy, loaded: Copy | undefined): string {
  const name = nameOf(leftover);
  if (leftover.health === "damaged") return `${name} is a save that was never finished. The game does not read it.`;
  if (leftover.health === "locked") return `${name} cannot be checked without the key. The game does not read it.`;
  // A game writes it after the others, so it is the newest unless its content says otherwise.
  const [lead] = loaded ? leadsBetween(leftover.progress, loaded.progress) : [];
  if (lead?.side === 1) return `${name} is left from an earlier save. The game does not read it.`;
  return `${name} is whole and holds newer progress${lead ? ` (${describeLead(lead)})` : ""}, but the game never reads it.`;
}

/** Never past a save that is merely too new. A leftover is the last resort, since the game never finished with it. */
function newestIntact(copies: Copy[]): Copy | undefined {
  const barrier = copies.findIndex(({ health }) => health === "newer" || health === "locked");
  const intact = copies.slice(0, barrier < 0 ? undefined : barrier).filter(({ health }) => health === "intact");
  // Numbers order their own backups, but say nothing about a .bak.
  const [first] = intact;
  const rival = intact.find(({ file, role }) => role !== "leftover" && /\d$/.test(file) !== /\d$/.test(first.file));
  return rival && leadsBetween(first.progress, rival.progress)[0]?.side === 1 ? rival : first;
}
