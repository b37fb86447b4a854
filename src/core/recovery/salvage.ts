import { migrate, withVersion } from "../migration/migrate";
import type { Project } from "../migration/steps";
import { withModules } from "../on-demand";
import { type Path, parsePath, valueAt } from "../patch/path";
import { attempt, counted, type Problem, SaveError, shorten } from "../problem";
import { currentVersion } from "../profile/versions";
import { pointerOf } from "../readable/place";
import { entryName } from "../readable/to-json";
import { knowsHashedText } from "../save/modelled";
import { openSave } from "../save/open";
import { type OpenOptions, openAs, type Save } from "../save/save";
import { hashesOwnText, refusesMismatch } from "../save/verdict";
import { standingOf, versionOf } from "../save/version";
import { type Draft, freshDraft } from "../save/write";
import { newList } from "../value/entries";
import { positionOf } from "../value/keys";
import { aType, RECORDS } from "../value/type";
import { type Container, isContainer, type Value } from "../value/value";
import { type Filled, type Filling, fill } from "./fill";
import { mayHoldReferences, withIdsOf } from "./references";
import { type Remains, remainsOf } from "./remains";
import { statedIn } from "./unwrapped";

export interface Salvaged {
  /** Signed and read back. */
  draft: Draft;
  /** Where values are missing, innermost first. Empty if the checksum proves that nothing is. */
  gaps: Problem[];
  /** What the older copy has in those gaps, whether or not it was used. */
  available: Problem[];
  /** What had to be assumed. */
  notes: Problem[];
}

export interface SalvageOptions {
  /** An intact earlier copy. It also shows the format, and the types that were cut off. */
  older?: Save;
  /** Takes what is missing from `older`. */
  fills?: boolean;
  project: Project;
}

const note = (message: string, path?: string): Problem => ({ severity: "warning", message, path });

const LACKS_MEMBERS = "The game adds the missing members before it checks the digest, so it will";
const COMPLETE_IT = "Fill them from an older copy, or set the game up so that its classes are known.";

/** Makes a valid save of what can still be read of one that was cut short. */
export async function salvage(cut: Buffer, options: OpenOptions, how: SalvageOptions): Promise<Salvaged> {
  const { remains, save } = await readRemains(cut, options, how.older);
  if (save.seal.state === "match" && remains.open.length === 0 && !lacksVersion(save))
    return { draft: { save, reopened: save, concerns: [] }, gaps: [], available: [], notes: [] };

  const { older, doubt } = how.older ? await inVersionOf(save, how.older, how.project) : {};
  const [root, open] = asRecords(save.document.root, remains.open, older?.document.root);
  const linked =
    older && mayHoldReferences(older.document.content.bytes) ? withIdsOf(root, older.document.root) : undefined;
  const filled = fill(root, open, linked?.root ?? older?.document.root);
  const chosen = how.fills ? filled : fill(root, open, undefined);
  const notes = assumptions(save, remains, chosen);
  if (linked?.isGuess && chosen.fillings.length)
    notes.push(note("Some objects have changed since the older copy, so check the references that it fills in."));
  if (how.older && !older)
    notes.push(note("The older copy cannot be brought to this save's version, so it fills nothing."));
  const versioned = withAssumedVersion(save, chosen.root, older, notes);
  const whole = openAs(save.format, save.document.write(versioned), options);
  // That the digest no longer fits is no news here.
  const signable = whole.seal.sign ? { ...whole, seal: { ...whole.seal, state: "match" as const } } : whole;
  const draft = freshDraft(signable, whole.root, !!whole.format.checksum);
  for (const each of [...save.document.doubtsAbout(whole.document), ...(doubt ? [doubt] : [])])
    draft.concerns.push({ ...each, kind: "edit" });
  if (hashesOwnText(whole.format) && !knowsHashedText(whole.format) && !(how.fills && older)) {
    if (refusesMismatch(whole))
      draft.concerns.push({ ...note(`${LACKS_MEMBERS} refuse it. ${COMPLETE_IT}`), kind: "refusal" });
    else notes.push(note(`${LACKS_MEMBERS} warn of it. ${COMPLETE_IT}`));
  }
  return {
    draft,
    gaps: gapsIn(root, open),
    available: filled.fillings.flatMap((filling) =>
      describeFilling(filling, [save.seal.path && pointerOf(save.seal.path), save.format.version?.at]),
    ),
    notes,
  };
}

async function readRemains(cut: Buffer, options: OpenOptions, older?: Save): Promise<{ remains: Remains; save: Save }> {
  const candidates = await withModules(() => {
    const found: Remains[] = [];
    for (const remains of remainsOf(cut, older?.format ?? statedIn(options), { key: options.key }, older?.document))
      if (found.push(remains) && !remains.endsInNumber) break;
    return found;
  });
  for (const remains of candidates) {
    const save = older
      ? attempt(() => openAs(older.format, remains.bytes, options))
      : await openSave(remains.bytes, options);
    // 12 may be what is left of 1250, unless the checksum says otherwise.
    if (save instanceof SaveError || (remains.endsInNumber && save.seal.state !== "match")) continue;
    return { remains, save };
  }
  throw new SaveError("too little of it can be read to make a save", "Restore a backup, or a version from history");
}

function lacksVersion({ format, root }: Pick<Save, "format" | "root">): boolean {
  return format.version?.at !== undefined && !valueAt(root, parsePath(format.version.at));
}

/** A file of records of which one is left reads as that record alone. */
function asRecords(root: Value, open: Path, older: Value | undefined): [Value, Path] {
  return older?.type === RECORDS && root.type !== RECORDS ? [newList(RECORDS, [root]), ["0", ...open]] : [root, open];
}

/** `older`, migrated to the version of the remains. If that was cut off, to the one that their keys fit better. */
async function inVersionOf(save: Save, older: Save, project: Project): Promise<{ older?: Save; doubt?: Problem }> {
  const { version, current, age } = standingOf(older.root, older.format);
  const stated = lacksVersion(save) ? undefined : versionOf(save.root, save.format);
  if (stated === undefined ? age !== "older" : stated === version) return { older };
  const migrated = await migrate(older, stated ?? "latest", project).then(
    ({ draft }) => draft.reopened,
    (error) => (error instanceof SaveError ? undefined : Promise.reject(error)),
  );
  if (stated !== undefined) return { older: migrated };
  const lead = migrated ? fitOf(save.root, migrated.root) - fitOf(save.root, older.root) : 0;
  if (lead) return { older: lead > 0 ? migrated : older };
  return { older, doubt: note(`What is left may be of version ${version} or of ${current}.`, save.format.version?.at) };
}

/** Two for a key that both have, and one off for each that only `other` has before the place of the cut. */
function fitOf(remains: Value, other: Value): number {
  if (remains.kind !== "dict" || other.kind !== "dict") return 0;
  let [fit, shared, reached] = [0, 0, 0];
  for (const entry of remains.entries) {
    const index = positionOf(other.entries, entry.key as Value);
    if (index === undefined) continue;
    fit += 2 + fitOf(entry.value, other.entries.valueAt(index));
    [shared, reached] = [shared + 1, Math.max(reached, index + 1)];
  }
  return fit - (reached - shared);
}

/** A game takes a save with no version for its oldest, and would migrate it again. */
function withAssumedVersion(save: Save, root: Value, older: Save | undefined, notes: Problem[]): Value {
  const { format } = save;
  if (!lacksVersion(save)) return root;
  const version = (older && versionOf(older.root, format)) ?? currentVersion(format);
  const message =
    version === undefined
      ? "The version was cut off, and no older copy or profile gives it. Add it, or the game takes the save for its oldest."
      : `The version was cut off. It is taken to be ${version}, ${older ? "going by the older copy" : "the current one"}.`;
  notes.push(note(message, format.version?.at));
  const versioned = version === undefined ? root : attempt(() => withVersion({ save, root }, version));
  return versioned instanceof SaveError ? root : versioned;
}

function assumptions({ format, root }: Save, { guessed }: Remains, { dropped }: Filled): Problem[] {
  const notes = guessed.map((path) =>
    note(`Its type was cut off, and is taken to be ${aType((valueAt(root, path) as Value).type)}.`, pointerOf(path)),
  );
  if (dropped) notes.push(note("Only the start of this item was left, so it is dropped.", dropped.path));
  if (format.checksum === undefined)
    notes.push(note("No checksum recipe is known. If the game has one, this save fails it."));
  return notes;
}

function gapsIn(root: Value, open: Path): Problem[] {
  return Array.from({ length: open.length + 1 }, (_, up) => open.slice(0, open.length - up)).flatMap((path) => {
    const value = valueAt(root, path);
    if (!value || !isContainer(value)) return [];
    const { length } = value.entries;
    const last = value.kind === "list" ? `the first ${counted(length, "item")}` : length && nameAt(value, length - 1);
    return [note(length ? `Whatever came after ${last} is missing.` : "All that it held is missing.", pointerOf(path))];
  });
}

const nameAt = (container: Container, index: number): string =>
  JSON.stringify(shorten(entryName(container, index), 40));
const MAX_NAMED = 30;

function describeFilling({ place, container, first }: Filling, unlisted: (string | undefined)[]): Problem[] {
  const count = container.entries.length - first;
  const named = Array.from({ length: Math.min(count, MAX_NAMED) }, (_, index) => first + index)
    .filter((index) => !unlisted.includes(place.child(container, index).path))
    .map((index) => nameAt(container, index));
  if (count > MAX_NAMED) named.push(`${count - MAX_NAMED} more`);
  const message = container.kind === "list" ? counted(count, "more item") : named.join(", ");
  return named.length ? [{ severity: "info", message, path: place.path }] : [];
}
