import type { Patched } from "../patch/apply";
import { describeProblem, type Problem, SaveError } from "../problem";
import type { Value } from "../value/value";
import { assumptionsAbout, firstRespelling, loadFailures, staleSource } from "./loading";
import { knowsHashedText } from "./modelled";
import type { Save } from "./save";
import { standingOf } from "./version";

/** An edit as the game's classes would store it. `notes` has what was adjusted. */
export interface Settled extends Patched {
  /** What the game would drop. */
  losses: readonly Problem[];
  /** Where the edit meets something that the model does not know. */
  unconfirmed: readonly Problem[];
}

export function refusalFor({ message, path }: Problem): SaveError {
  const [, reason, remedy = "Change it"] = /^(.*?\.)(?: (.*))?$/s.exec(message) ?? [message, message];
  return new SaveError(reason, remedy, { path });
}

/** A migration that stops short of the version that the game's classes describe. */
export function isMidMigration({ root: before, format }: Save, root: Value): boolean {
  const [from, to] = [before, root].map((each) => standingOf(each, format));
  return from.age === "older" && to.age === "older" && from.version !== to.version;
}

/** Gives what differs between `before` and `root` the game's own form. Throws if it makes the save unreadable. */
export function settle(save: Save, root: Value, before = save.root): Settled {
  const { format } = save;
  const classes = format.model?.classes;
  const asItIs = { root, notes: [], losses: [], unconfirmed: [] };
  // The next step expects what this one wrote, and not what the current classes would make of it.
  if (root === before || isMidMigration(save, root)) return asItIs;
  if (!classes) {
    const [failure] = loadFailures({ ...save, root });
    if (failure && loadFailures({ ...save, root: before }).length === 0) throw refusalFor(failure);
    return asItIs;
  }
  const [from, to] = [before, root].map((each) => standingOf(each, format));
  const edited = classes.edit(before, root, { migration: from.age === "older" || from.version !== to.version });
  const { reloaded, notes, refusals, unconfirmed } = edited;
  const isOfOldClasses = to.age === "older" && !classes.load(before).readable;
  if (!reloaded.readable && isOfOldClasses) return asItIs;
  if (!reloaded.readable && refusals.length) throw refusalFor(refusals[0]);
  return { root: edited.root, notes: [...notes], losses: refusals, unconfirmed };
}

/** Why no edit of this save can be vouched for, in a game that hashes what its classes write. */
export function doubtsAboutModel(save: Save): Problem[] {
  const { seal, format, root } = save;
  const doubt = (message: string, path?: string): Problem[] => [{ severity: "warning", message, path }];
  if (!knowsHashedText(format))
    return doubt("The model has verified no save. Learn it again from one that the current game wrote, with the key.");
  const stale = staleSource(format);
  if (stale.length || (seal.state === "match" && !seal.gameDisagrees)) return stale;
  const [assumption] = assumptionsAbout(save);
  if (assumption)
    return doubt(`The save did not verify, so nothing bears this out: ${assumption.message}`, assumption.path);
  const difference = seal.gameDisagrees && standingOf(root, format).age !== "older" && firstRespelling(save);
  if (!difference) return [];
  return doubt(
    `By the model, the game rejects the checksum that this save came with (${describeProblem(difference)}) If the game does accept it, the model or its runtime is wrong.`,
  );
}
