import * as vscode from "vscode";
import type { Source } from "../../session/source";
import { chooseFile, chosenSave } from "../commands/target";
import { inform, nameOf } from "../messages";
import { profileFor, profilePath, sourceFor } from "../project";
import type { Services } from "../services";
import { runJob } from "../workers";

/** Puts a step from `old` into the profile's editor, unsaved, for review. It is empty unless there is a `recent` save. */
export async function declareStep({ saves }: Services, old: vscode.Uri, recent?: vscode.Uri): Promise<void> {
  const existing = profileFor(old);
  const uri = vscode.Uri.file(profilePath(old));
  const before = existing ? (await vscode.workspace.openTextDocument(uri)).getText() : "";
  const keys = await saves.keyRing.all();
  const sources: [Source, Source?] = [await sourceFor(old, keys), recent && (await sourceFor(recent, keys))];
  const { text, offset, findings } = await runJob((remote, slowly) =>
    slowly("Drafting a migration", remote.declareStep(uri.fsPath, before, ...sources)),
  );
  if (!existing) await vscode.workspace.fs.writeFile(uri, Buffer.from('{ "saves": [] }\n'));
  const editor = await vscode.window.showTextDocument(uri, { preview: false });
  const { document } = editor;
  if (existing && document.getText() !== before)
    throw new Error("The profile changed meanwhile. Run the command again.");
  await editor.edit((edit) => edit.replace(new vscode.Range(0, 0, document.lineCount, 0), text));
  const start = document.positionAt(offset);
  editor.selection = new vscode.Selection(start, start);
  editor.revealRange(editor.selection, vscode.TextEditorRevealType.InCenter);
  inform(
    recent
      ? `${findings[0]} Review the step, then save the profile.`
      : "Fill in the patch, save the profile, and migrate again.",
  );
}

/** Takes two saves from the Explorer, or asks for a newer one than the active save. */
export async function draftMigration(services: Services, clicked: unknown, selected: unknown): Promise<void> {
  if (Array.isArray(selected) && selected.length === 2) return declareStep(services, selected[0], selected[1]);
  const old = await chosenSave(clicked);
  const title = `Choose a Save from a Later Version than ${nameOf(old)}`;
  return declareStep(services, old, await chooseFile(title, vscode.Uri.joinPath(old, "..")));
}
