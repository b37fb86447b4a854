import { staleEcho } from "../checksum/echoes";
import { respellableEdits, typedPart } from "../checksum/respelling";
import type { Signed } from "../checksum/seal";
import { valueAt } from "../patch/path";
import { attempt, describeProblem, type Problem, SaveError } from "../problem";
import { checksumKeyName } from "../profile/format";
import { Place, pointerOf } from "../readable/place";
import { sameSource, sameValue } from "../value/equal";
import { isContainer, isRun, type Value } from "../value/value";
import { loadFailures, staleSource } from "./loading";
import { shownFor, storedFor } from "./overlay";
import { openAs, type Save } from "./save";
import { doubtsAboutModel, isMidMigration, type Settled, settle } from "./settle";
import { refusals, refusesMismatch } from "./verdict";

/** Something that the user must accept before the bytes are written. */
export interface Concern extends Problem {
  /** `seal`: the signature or a stated length is in question. `refusal`: the game will not load it. `edit`: the game may respell it. */
  kind: "seal" | "refusal" | "edit";
}

/** New bytes for a save, signed and read back, but not yet on disk. */
export interface Draft {
  /** The save as it will be. Its tree still shares everything untouched with the old one. */
  save: Save;
  /** The same bytes, opened afresh. */
  reopened: Save;
  concerns: Concern[];
  /** Values that are stored otherwise than they were given. */
  notes?: Problem[];
}

const MAX_LISTED_EDITS = 20;

/** Encodes and signs `root`. With `resign`, an unedited save is signed too if the game would find its checksum wrong. */
export function draftOf(save: Save, root: Value, resign = false): Draft {
  const needsSigning = resign && (save.seal.state !== "match" || save.seal.gameDisagrees);
  if (!needsSigning && sameValue(root, save.root)) return { save, reopened: save, concerns: [] };
  return freshDraft(save, root, resign);
}

/** Like `draftOf`, but signs even a save that is as it was. */
export function freshDraft(save: Save, edited: Value, resign: boolean): Draft {
  const { seal, format } = save;
  if (resign && !seal.sign) throw cannotSign(save);
  const settled = settle(save, edited);
  const root = storedFor(save, settled.root);
  // A save that has no checksum gets one only when asked, or when the game would refuse it without.
  const signs = seal.state !== "absent" || resign || refusesMismatch({ ...save, root: settled.root });
  const signed: Signed = (signs && seal.sign?.(root)) || { root, bytes: save.document.write(root) };
  const reopened = readBack(save, signed, signs && seal.sign !== undefined);
  const around = { document: save.document, sidecars: save.options.sidecars };
  // The current classes are no judge of a version on the way to theirs.
  const excused = isMidMigration(save, edited) ? loadFailures(reopened).map(({ message }) => message) : [];
  return {
    save: {
      ...reopened,
      ...shownFor(format, signed.root),
      document: save.document,
      seal: { ...reopened.seal, sign: seal.sign, stored: seal.stored },
    },
    reopened,
    concerns: [
      ...sealConcerns(save, signed, signs),
      ...refusals(reopened)
        .filter(({ message }) => !excused.includes(message))
        .map(
          (problem): Concern => ({
            ...problem,
            kind: "refusal",
            message: `The game will refuse the result. ${problem.message}`,
          }),
        ),
      ...[
        ...save.document.doubtsAboutLayers(reopened.document),
        staleEcho(around, reopened.document, format.checksum, seal.stored),
      ].flatMap((message): Concern[] => (message ? [{ kind: "seal", severity: "warning", message }] : [])),
      ...[...save.document.doubtsAbout(reopened.document), ...settled.losses].map(
        (doubt): Concern => ({ ...doubt, kind: "edit" }),
      ),
      ...editConcerns(save, root, signed, settled),
    ],
    notes: [...settled.notes, ...(typedPart(format.checksum) ? [] : [...settled.unconfirmed, ...staleSource(format)])],
  };
}

function cannotSign({ seal, format }: Save): SaveError {
  if (format.checksum && (seal.state === "needs-key" || seal.state === "absent"))
    return new SaveError("it cannot be signed without the game's key", `Set ${checksumKeyName(format)}`);
  return new SaveError(
    seal.cause,
    `To sign it, ${format.checksum ? "correct" : "give"} the game's recipe in a profile`,
  );
}

function readBack(save: Save, { root, bytes, sidecar }: Signed, isSigned: boolean): Save {
  const failure = (detail: string): SaveError =>
    new SaveError(
      `the new content does not read back as it should (${detail})`,
      "Nothing was written; undo the last edit and report this",
    );
  const sidecars = sidecar && { list: () => [], read: () => sidecar.contentFor(undefined) };
  const reopened = attempt(() => openAs(save.format, bytes, save.options, sidecars));
  if (reopened instanceof SaveError) throw failure(describeProblem(reopened.problem));
  if (isSigned && reopened.seal.state !== "match") throw failure(reopened.seal.cause);
  // Text typed into a string may read back as the document that it spells.
  const typed = reopened.document.inner.map(({ path }) => path).filter((path) => valueAt(root, path)?.kind === "text");
  const skipped = new Set([...save.document.unopened, ...typed].map(pointerOf));
  const difference = firstDifference(root, reopened.document.root, Place.ROOT, skipped);
  if (difference) throw failure(`it differs at ${difference.path || "the top level"}`);
  return reopened;
}

/** Compares what was spelled anew. Untouched runs were copied, so only their number is checked. */
function firstDifference(intended: Value, found: Value, place: Place, skipped: Set<string>): Place | undefined {
  if (sameSource(intended, found) || (skipped.size && skipped.has(place.path))) return undefined;
  // A float that was narrowed to 32 bits reads back as the double that its digits spell.
  if (intended.kind === "float" && found.kind === "float" && intended.text === found.text) return undefined;
  if (!isContainer(intended) || !isContainer(found)) return sameValue(intended, found) ? undefined : place;
  if (intended.type.name !== found.type.name || intended.entries.length !== found.entries.length) return place;
  let index = 0;
  for (const piece of intended.entries.pieces) {
    if (isRun(piece)) {
      index += piece.to - piece.from;
      continue;
    }
    const { key, value } = found.entries.at(index);
    const childPlace = place.child(intended, index++);
    const difference =
      piece.key && key && !sameValue(piece.key, key)
        ? childPlace
        : firstDifference(piece.value, value, childPlace, skipped);
    if (difference) return difference;
  }
  return undefined;
}

function sealConcerns({ seal }: Save, { assumption }: Signed, signs: boolean): Concern[] {
  const concern = (message: string): Concern[] => [
    { kind: "seal", severity: "warning", message: [message, assumption].filter(Boolean).join(" ") },
  ];
  switch (seal.state) {
    case "match":
      return assumption ? concern("") : [];
    case "mismatch":
      if (!seal.sign) return concern(`${seal.cause} They stay as they are.`);
      return concern(`The checksum did not match. ${seal.cause} Signing it makes the game accept those changes too.`);
    case "needs-key":
      return concern("Without the key the old digest stays, so the checksum will no longer match.");
    case "unknown":
      return concern(`${seal.cause} It stays as it is, so the game may reject the save.`);
    default:
      if (seal.isMisplaced)
        return concern(`${seal.cause} What is there ${signs && seal.sign ? "is replaced by one" : "stays as it is"}.`);
      return signs && seal.sign ? concern(`${seal.cause} One is added.`) : [];
  }
}

function editConcerns(save: Save, root: Value, signed: Signed, { unconfirmed }: Settled): Concern[] {
  const { format, seal, document, stored: before = save.root } = save;
  const part = typedPart(format.checksum);
  if (!part) return [];
  const [old, carried, computed] = [before, root, signed.root].map((each) => seal.path && valueAt(each, seal.path));
  // Content that brings a right digest of its own was signed by the game, not edited.
  const bringsDigest = carried && !(old && sameValue(old, carried));
  if (signed.root !== root && bringsDigest && computed && sameValue(carried, computed)) return [];
  const concerns: Concern[] = [];
  const doubts = format.model?.classes
    ? [...doubtsAboutModel(save), ...unconfirmed]
    : respellableEdits(part, document.parsed, before, root);
  for (const doubt of doubts) {
    if (seal.path && doubt.path === pointerOf(seal.path)) continue;
    if (concerns.length === MAX_LISTED_EDITS)
      return [...concerns, { kind: "edit", severity: "warning", message: "There are more edits like these." }];
    concerns.push({ ...doubt, kind: "edit", message: `Not confirmed to load. ${doubt.message}` });
  }
  return concerns;
}
