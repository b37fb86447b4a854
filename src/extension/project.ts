import { dirname, join } from "node:path";
import * as vscode from "vscode";
import { PROFILE_NAME } from "../core/profile/names";
import { findProfile } from "../disk/profiles";
import type { NamedKey, Source } from "../session/source";
import { samplesAround } from "./samples";
import { asFile, isOnDisk } from "./uris";

/** Where a game's scenes and assets may be. */
export const workspacePaths = (): string[] =>
  (vscode.workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === "file").map(({ uri }) => uri.fsPath);

/** The workspace's folders, the one that holds `uri` first. */
function foldersFor(uri: vscode.Uri | undefined): string[] {
  const samples = samplesAround(uri);
  if (samples) return [samples];
  const own = uri && vscode.workspace.getWorkspaceFolder(asFile(uri))?.uri;
  return [...(own?.scheme === "file" ? [own.fsPath] : []), ...workspacePaths()];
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

/** The profile, or where it will be. */
export const profilePath = (uri: vscode.Uri | undefined): string => join(projectFolder(uri), PROFILE_NAME);

/** Calls `listener` now, and whenever a profile may have come, gone or changed. */
export function watchProfile(listener: (hasProfile: boolean) => void): vscode.Disposable[] {
  const watcher = vscode.workspace.createFileSystemWatcher(`**/${PROFILE_NAME}`);
  const update = (): void => listener(profileFor(undefined) !== undefined);
  update();
  const events = [
    watcher.onDidCreate,
    watcher.onDidChange,
    watcher.onDidDelete,
    vscode.workspace.onDidChangeWorkspaceFolders,
  ];
  return [watcher, ...events.map((event) => event(update))];
}

/** A worker reads real files itself; anything else, such as a version in git, is read here. */
export async function sourceFor(uri: vscode.Uri, keys: NamedKey[]): Promise<Source> {
  const bytes = isOnDisk(uri) ? undefined : await vscode.workspace.fs.readFile(uri);
  return { file: uri.fsPath, bytes, profileFile: profileFor(uri), keys };
}
