import * as vscode from "vscode";
import { answered } from "../messages";
import { parseTextUri, TEXT_SCHEME, VIEW_TYPE } from "../uris";

function activeInput(): { uri?: vscode.Uri; viewType?: string } {
  const { uri, viewType } = (vscode.window.tabGroups.activeTabGroup.activeTab?.input ?? {}) as ReturnType<
    typeof activeInput
  >;
  return uri?.scheme === TEXT_SCHEME ? { uri: parseTextUri(uri).save, viewType: VIEW_TYPE } : { uri, viewType };
}

/** The save that the active tab shows in one of our own views. */
export function activeSave(): vscode.Uri | undefined {
  const { uri, viewType } = activeInput();
  return viewType === VIEW_TYPE ? uri : undefined;
}

/** A menu passes a URI, or in Source Control and the Saves view something that has one; the palette passes nothing. */
export function givenUri(argument: unknown): vscode.Uri | undefined {
  return argument instanceof vscode.Uri
    ? argument
    : (argument as { resourceUri?: vscode.Uri } | undefined)?.resourceUri;
}

export async function chosenUri(argument: unknown): Promise<vscode.Uri> {
  return givenUri(argument) ?? activeInput().uri ?? chooseFile("Choose a Save");
}

/** Like `chosenUri`, for a command that writes a profile, and so must not take any open file for a save. */
export async function chosenSave(argument: unknown): Promise<vscode.Uri> {
  return givenUri(argument) ?? activeSave() ?? chooseFile("Choose a Save");
}

export async function chooseFile(title: string, near?: vscode.Uri): Promise<vscode.Uri> {
  return (await answered(vscode.window.showOpenDialog({ title, defaultUri: near })))[0];
}

/** A folder or a zip. Windows and Linux have no dialog that takes both. */
export async function chosenArchive(argument: unknown, title: string): Promise<vscode.Uri> {
  if (argument instanceof vscode.Uri) return argument;
  const isFolder = (await answered(vscode.window.showQuickPick(["Zip", "Folder"], { title }))) === "Folder";
  const kinds = isFolder ? { canSelectFolders: true, canSelectFiles: false } : { filters: { Zip: ["zip"] } };
  return (await answered(vscode.window.showOpenDialog({ title, ...kinds })))[0];
}
