import * as vscode from "vscode";
import { looksLikeSave } from "../../core/profile/names";
import { plain } from "../messages";
import type { OpenSave } from "../open-save";
import { VIEW_TYPE } from "../uris";

const OFFERED = "offeredPatterns";

/** Editor selectors are fixed at install, so a profile's own file names need an entry in the settings. Offered once. */
export async function offerAssociations({ workspaceState }: vscode.ExtensionContext, save: OpenSave): Promise<void> {
  if (!save.isWritable || looksLikeSave(save.uri.path)) return;
  const { patterns, globs } = await save.remote.editorPatterns();
  const settings = vscode.workspace.getConfiguration("workbench");
  const offered = workspaceState.get<string[]>(OFFERED, []);
  if (globs.every((glob) => offered.includes(glob) || glob in settings.get("editorAssociations", {}))) return;
  await workspaceState.update(OFFERED, [...offered, ...globs]);
  const answer = await vscode.window.showInformationMessage(
    plain(`Open ${patterns.join(", ")} in Savewright by default in this workspace?`),
    "Always Open as Save",
  );
  if (!answer) return;
  const existing = vscode.workspace.getConfiguration("workbench").inspect<object>("editorAssociations")?.workspaceValue;
  const added = Object.fromEntries(globs.map((glob) => [glob, VIEW_TYPE]));
  await settings.update("editorAssociations", { ...existing, ...added }, vscode.ConfigurationTarget.Workspace);
}
