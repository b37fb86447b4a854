import { basename } from "node:path";
import { cardOf } from "../core/insight/card";
import { formatBytes } from "../core/insight/sizes";
import { describeError, describePosition, type Problem, sentence } from "../core/problem";
import { stepFrom } from "../core/profile/versions";
import { printable } from "../core/readable/format";
import type { Slot } from "../core/recovery/slot";
import { formOf } from "../core/save/entities";
import { knowsHashedText } from "../core/save/modelled";
import type { Report } from "../core/save/report";
import type { Save } from "../core/save/save";
import { hashesOwnText } from "../core/save/verdict";
import { CHECKSUM_WORDS, GAME_WORDS } from "../core/save/words";
import type { Value } from "../core/value/value";
import type { Loaded } from "./source";
import type { Status, Tone } from "./view";

const CHECKSUM_TONES: Record<Report["checksum"]["state"], Tone> = {
  match: "good",
  mismatch: "bad",
  absent: "neutral",
  "needs-key": "warning",
  unknown: "warning",
};
const GAME_TONES: Record<Report["game"]["state"], Tone> = {
  loads: "good",
  warns: "warning",
  refuses: "bad",
  unknown: "neutral",
};

type Progress = Pick<Status, "revision" | "changeCount" | "isDirty" | "conflict">;

function wouldGainFromSetUp({ format, options }: Save, game: Report["game"]): boolean {
  if (hashesOwnText(format) && !knowsHashedText(format)) return true;
  return !options.entry && (!!format.checksumIsFound || game.state === "unknown");
}

function entitiesIn(save: Save): Status["entities"] {
  const { initialState, changedOnly } = save.format.registry ?? {};
  const otherForm = initialState && changedOnly && (formOf(save) === "full" ? "changed-only" : "full");
  return initialState && { otherForm: otherForm || undefined };
}

const MAX_SHOWN_CHANGES = 5;

function changesIn({ copies: [{ differences }] }: Slot): string[] {
  if (!differences) return [];
  const { from, lines } = differences;
  const more = lines.length > MAX_SHOWN_CHANGES ? "; …" : "";
  return [`Changes since ${basename(from)}: ${lines.slice(0, MAX_SHOWN_CHANGES).join("; ")}${more}`];
}

/** The header describes the file on disk; the card follows the edits. */
export function statusOf(
  { save, error, bytes, report, keys, repair, profileError, slot }: Loaded,
  root: Value | undefined,
  progress: Progress,
): Status {
  const { checksum, game, version, current, age } = report;
  // The checksum has a line of its own.
  const problems: Problem[] = save ? report.problems.filter(({ message }) => !message.startsWith(checksum.cause)) : [];
  if (profileError)
    problems.unshift({ severity: "error", message: `The profile is not used. ${describeError(profileError)}` });
  return {
    ...progress,
    isOpen: save !== undefined,
    failure: error && {
      place: describePosition(error.position),
      reason: printable(sentence(error.reason)),
      remedy: printable(sentence(error.remedy)),
    },
    format: report.format?.title,
    version:
      version === undefined
        ? undefined
        : `Version ${version}${!age || age === "current" ? "" : `, current is ${current}`}`,
    size: bytes ? formatBytes(bytes.length) : "",
    checksum: {
      tone: CHECKSUM_TONES[checksum.state],
      words: CHECKSUM_WORDS[checksum.state],
      cause: printable(checksum.cause + (keys.length ? ` Key: ${keys.map(({ name }) => name).join(", ")}.` : "")),
    },
    game: { tone: GAME_TONES[game.state], words: GAME_WORDS[game.state], cause: printable(game.cause) },
    problems: problems.map((problem) => ({
      ...problem,
      message: printable(problem.message),
      place: printable(describePosition(problem)),
    })),
    card: save && root && cardOf(root, save.format.summary),
    needsKey: checksum.state === "needs-key",
    keyMayHelp: report.keyMayHelp,
    findings: slot && slot.copies.length > 1 ? [...slot.findings, ...changesIn(slot)].map(printable) : [],
    recoverFrom: slot?.best && basename(slot.best),
    canSalvage:
      !repair && [...report.problems, ...(save ? [] : (slot?.copies ?? []))].some(({ fault }) => fault === "cut"),
    repair: repair?.title,
    canSetUp: !!save && wouldGainFromSetUp(save, game),
    hasSidecar: save?.seal.sidecar !== undefined || checksum.state === "unknown",
    canMigrate: age ? age === "older" : !!save && version !== undefined && !!stepFrom(save.format, version),
    canSign: save?.seal.sign !== undefined && (checksum.state !== "match" || !!save.seal.gameDisagrees),
    isKeyed: !!save?.format.checksum?.secret,
    entities: save && entitiesIn(save),
    isEncrypted: save?.document.isEncrypted ?? false,
  };
}
