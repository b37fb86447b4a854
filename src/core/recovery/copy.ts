import { cardOf } from "../insight/card";
import { FAULTS, type Fault } from "../problem";
import type { Report } from "../save/report";
import type { Save } from "../save/save";
import { CHECKSUM_WORDS, FAULT_WORDS } from "../save/words";
import { type Measure, progressOf } from "./progress";

/**
 * `intact`: nothing is known to be wrong. `tolerated`: something is, but the game may load it. `locked`: the key is lacking.
 * `newer`: a later build wrote it.
 */
export type Health = "intact" | "tolerated" | "locked" | "newer" | "damaged";

export const INTACT = "Intact";

/** One file of a slot, as plain data that can cross threads. */
export interface Copy {
  file: string;
  /** `unread` is a backup that the profile says the game does not fall back to. */
  role: "main" | "backup" | "unread" | "leftover";
  health: Health;
  fault?: Fault;
  /** A word or two for lists. */
  state: string;
  report: Report;
  size: number;
  /** The slot card on one line. */
  summary: string;
  progress: Measure[];
  /** It is encrypted or signed, and the key that is at hand fits. */
  provesKey: boolean;
  /** For a copy that was changed after signing: how it differs from the nearest intact one. */
  differences?: { from: string; lines: string[] };
}

export function healthOf({ checksum, game, problems }: Report, save: Save | undefined): Health {
  const has = (wanted: Fault): boolean => problems.some(({ fault }) => fault === wanted);
  if (has("too-new") && checksum.state !== "mismatch") return "newer";
  if (game.state === "refuses") return "damaged";
  if (checksum.state === "needs-key") return "locked";
  if (!save) return "damaged";
  return game.state === "warns" || problems.some(({ severity, fault }) => fault || severity === "error")
    ? "tolerated"
    : "intact";
}

export function describeCopy(file: string, role: Copy["role"], size: number, report: Report, save?: Save): Copy {
  const health = healthOf(report, save);
  const faults = new Set(report.problems.map(({ fault }) => fault));
  if (health === "damaged" && faults.has("changed")) faults.delete("too-new");
  if (health !== "locked" && save) faults.delete("key");
  const fault = FAULTS.find((each) => faults.has(each));
  const card = save && cardOf(save.root, save.format.summary);
  const facts = card?.facts.map(({ label, text }) => (/^(Playtime|Location)$/.test(label) ? text : `${label} ${text}`));
  const unnamed =
    health === "intact"
      ? report.checksum.state === "unknown"
        ? CHECKSUM_WORDS.unknown
        : INTACT
      : health === "tolerated"
        ? "Loads with problems"
        : save
          ? "Refused"
          : "Unreadable";
  return {
    file,
    role,
    health,
    fault,
    state: fault ? FAULT_WORDS[fault] : unnamed,
    report,
    size,
    summary: [card?.name, ...(card?.badges ?? []), ...(facts ?? [])].filter(Boolean).join(" · "),
    progress: save ? progressOf(save, card) : [],
    provesKey: !!save && (save.document.isEncrypted || (!!save.format.checksum?.secret && save.seal.state === "match")),
  };
}
