import * as vscode from "vscode";
import { answered, inform, nameOf } from "../messages";
import type { OpenSave } from "../open-save";
import { workspacePaths } from "../project";
import { writeSave } from "../saving";
import type { Services } from "../services";
import { withProgress } from "../workers";

/** Writes the save, or a copy of it, signed with another build's key. */
export async function resignForBuild({ saves, comparisons }: Services, save: OpenSave): Promise<void> {
  const { keyRing } = saves;
  saves.checkSaved(save.uri);
  if (save.status?.needsKey) await save.exclusively(() => save.askForKey());
  if (!save.status?.isKeyed) throw new Error(`${save.name} has no known checksum that takes a key.`);
  const found = await withProgress("Looking for keys in the project", save.remote.projectKeys(workspacePaths()));
  const key = await keyRing.askForBuild(await save.remote.workingKeys(), found);
  const target = await answered(vscode.window.showSaveDialog({ title: `Save for ${key.name}`, defaultUri: save.uri }));
  saves.checkSaved(target);
  await writeSave(save, { target, resign: true, otherKey: key.secret }, comparisons);
  await keyRing.remember(key);
  inform(`${nameOf(target)} is signed with the key ${key.name}.`);
}
