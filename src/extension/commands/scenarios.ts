import * as vscode from "vscode";
import { typedText } from "../../core/readable/parse";
import { readIfPresent } from "../../disk/read";
import { replaceText } from "../../disk/replace";
import { scenarioFile, scenarioNames } from "../../disk/scenarios";
import { answered, confirm, inform, messageOf } from "../messages";
import type { OpenSave } from "../open-save";
import { projectFolder } from "../project";
import type { EditResult } from "../protocol";

/** Keeps the unsaved changes as a named patch in the repository. */
export async function saveScenario(save: OpenSave): Promise<void> {
  const folder = projectFolder(save.uri);
  if (!save.status?.changeCount)
    throw new Error("There are no unsaved changes to keep. Make the edits first, then save them as a scenario.");
  const name = await answered(
    vscode.window.showInputBox({
      title: "Save Changes as Scenario",
      placeHolder: "before boss",
      validateInput: (text) =>
        /^[^.\s\\/:*?"<>|][^\\/:*?"<>|]*$/.test(text)
          ? undefined
          : 'Use a name that a file can have: no \\ / : * ? " < > |',
    }),
  );
  const file = scenarioFile(folder, name);
  const old = readIfPresent(file);
  if (old) await confirm(`Replace the scenario "${name}"?`, [], "Replace");
  await replaceText(file, old, await save.remote.changesAsPatch());
  inform(`Saved as ${vscode.workspace.asRelativePath(file)}.`);
}

export async function applyScenario(save: OpenSave): Promise<EditResult> {
  const folder = projectFolder(save.uri);
  const names = scenarioNames(folder);
  if (names.length === 0)
    throw new Error("This project has no scenarios. Edit a save, then run Savewright: Save Changes as Scenario.");
  const name = await answered(vscode.window.showQuickPick(names, { title: `Apply Scenario to ${save.name}` }));
  try {
    return await save.edit({
      kind: "patch",
      text: typedText(await vscode.workspace.fs.readFile(vscode.Uri.file(scenarioFile(folder, name)))),
    });
  } catch (error) {
    throw new Error(`The scenario "${name}" was not applied. ${messageOf(error)}`);
  }
}
