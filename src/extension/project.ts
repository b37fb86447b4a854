import { dirname } from "node:path";
import * as vscode from "vscode";
import { findProfile } from "../disk/profiles";
import type { NamedKey, Source } from "../session/source";
import { samplesAround } from "./samples";
import { asFile, isOnDisk } from "./uris";

/** The workspace's folders, the one that holds `uri` first. */
function foldersFor(uri: vscode.Uri | undefined): string[] {
  const samples = samplesAround(uri);
  if (samples) return [samples];
  const own = uri && vscode.workspace.getWorkspaceFolder(asFile(uri));
  return [...(own ? [own] : []), ...(vscode.workspace.workspaceFolders ?? [])]
    .filter((folder) => folder.uri.scheme === "file")
    .map((folder) => folder.uri.fsPath);
}

/** The profile comes from the workspace and never from beside the save, since saves come from strangers. */
export function profileFor(uri: vscode.Uri | undefined): string | undefined {
  return foldersFor(uri).map(findProfile).find(Boolean);
}

/** Where a profile and scenarios belong. */
export function projectFolder(uri: vscode.Uri | undefined): string {
  const profile = profileFor(uri);
  const folder = profile ? dirname(profile) : foldersFor(uri)[0];
  if (!folder)
    throw new Error("No folder is open. Open the game's project folder, where its profile and scenarios are kept.");
  return folder;
}

/** A worker reads real files itself; anything else, such as a version in git, is read here. */
export async function sourceFor(uri: vscode.Uri, keys: NamedKey[]): Promise<Source> {
  const bytes = isOnDisk(uri) ? undefined : await vscode.workspace.fs.readFile(uri);
  return { file: uri.fsPath, bytes, profileFile: profileFor(uri), keys };
}
