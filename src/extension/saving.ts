import * as vscode from "vscode";
import type { Form } from "../core/save/entities";
import { kindOf } from "../session/channel";
import type { Prepared } from "../session/session";
import type { Comparisons } from "./comparisons";
import { answered, confirm, inform, messageOf } from "./messages";
import type { OpenSave } from "./open-save";
import { withProgress } from "./workers";

export interface SaveRequest {
  /** For Save As. */
  target?: vscode.Uri;
  /** Signs even if nothing was edited. */
  resign?: boolean;
  overwrite?: boolean;
  /** The edits were made to an earlier file than the one that is loaded. */
  isStale?: boolean;
  /** Signs with the secret of another build. */
  otherKey?: string;
  /** Converts a save of entities. */
  form?: Form;
  /** The text of a JSON view, to be saved in place of the tree. */
  text?: { path: string; content: string };
}

/** Takes the user through whatever a write needs: a key, consent, a choice between their file and the game's. */
export async function writeSave(save: OpenSave, request: SaveRequest, comparisons: Comparisons): Promise<void> {
  if ((request.target ?? save.uri).scheme !== "file")
    throw new Error("Savewright writes only to files on disk. Use Save As.");
  const target = request.target?.toString() === save.uri.toString() ? undefined : request.target;
  try {
    await save.exclusively(() => write(save, { ...request, target }, comparisons));
  } catch (error) {
    throw error instanceof vscode.CancellationError ? error : new Error(messageOf(error));
  }
}

async function write(
  save: OpenSave,
  { target, resign = false, overwrite, isStale, otherKey, form, text }: SaveRequest,
  comparisons: Comparisons,
): Promise<void> {
  const { remote, name, accepted } = save;
  const encode = (): Promise<Prepared> => {
    if (otherKey !== undefined) return remote.prepareForBuild(otherKey);
    if (form) return remote.prepareAs(form);
    return text ? remote.prepareText(text.path, text.content) : remote.prepare(resign);
  };
  const prepare = (): Promise<Prepared> => withProgress(`Encoding ${name}`, encode());
  let prepared = await prepare();
  if (prepared.needsKey && !prepared.concerns.every((concern) => accepted.has(concern))) {
    await save.askForKey();
    prepared = await prepare();
  }
  const unheard = prepared.concerns.filter((concern) => !accepted.has(concern));
  if (unheard.length)
    await confirm(resign ? `Sign ${name}?` : `Save ${name} anyway?`, unheard, resign ? "Sign" : "Save Anyway");
  for (const concern of unheard) accepted.add(concern);

  const commit = (overwrites?: boolean): Promise<void> =>
    withProgress(`Saving ${name}`, remote.commit({ target: target?.fsPath, overwrite: overwrites }));
  const isConflict = (error: unknown): boolean => {
    if (kindOf(error) !== "conflict") throw error;
    return true;
  };
  if (isStale || (await commit(overwrite).then(() => false, isConflict))) {
    await remote.followDisk(await save.source(), true);
    const detail =
      "The game, or another program, has written it since it was opened. If you overwrite it, that version is kept in history.";
    const choice = await answered(
      vscode.window.showWarningMessage(
        `${name} has changed on disk.`,
        { modal: true, detail },
        "Compare",
        "Reload",
        "Overwrite",
      ),
    );
    if (choice === "Reload") return save.reload();
    if (choice === "Compare") {
      await comparisons.showUnsaved(save);
      throw new vscode.CancellationError();
    }
    await commit(true);
  }
  await save.rememberKey();
  if (prepared.notes.length) inform(prepared.notes.join(" "));
}
