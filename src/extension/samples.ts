import { cp, readdir } from "node:fs/promises";
import { join, sep } from "node:path";
import * as vscode from "vscode";
import { looksLikeSave } from "../core/profile/names";
import { answered } from "./messages";
import { openInEditor } from "./uris";

let folder: string | undefined;

export function locateSamples({ globalStorageUri }: vscode.ExtensionContext): void {
  folder = join(globalStorageUri.fsPath, "samples");
}

/** The user's copy of the samples, if `uri` is in it. Its profile is our own, so it may be taken from beside the save. */
export const samplesAround = (uri: vscode.Uri | undefined): string | undefined =>
  folder && uri?.fsPath.startsWith(folder + sep) ? folder : undefined;

/** Opens a sample from a copy that the user may change, with no need for a workspace. */
export async function openSample({ extensionPath }: vscode.ExtensionContext, which: unknown): Promise<void> {
  await cp(join(extensionPath, "samples"), folder as string, { recursive: true, force: false });
  const saves = (await readdir(folder as string, { recursive: true }))
    .filter(looksLikeSave)
    .map((name) => name.replaceAll(sep, "/"))
    .sort();
  const file =
    saves.find((name) => name === which) ??
    (await answered(vscode.window.showQuickPick(saves, { title: "Open Sample Save" })));
  // Beside the walkthrough, which is what names one.
  await openInEditor(vscode.Uri.file(join(folder as string, file)), which ? vscode.ViewColumn.Two : undefined);
}
