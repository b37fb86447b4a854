import * as vscode from "vscode";
import { History, type Version } from "../../disk/history";
import { realPathOf } from "../../disk/replace";
import { answered, inform, nameOf } from "../messages";
import type { Services } from "../services";
import { runJob } from "../workers";

/** The versions of a save that we overwrote, newest first. */
export async function historyItems(uri: vscode.Uri): Promise<(vscode.QuickPickItem & { version: Version })[]> {
  const versions = uri.scheme === "file" ? await new History().versionsOf(await realPathOf(uri.fsPath)) : [];
  return versions.reverse().map((version) => ({
    label: version.number === 1 ? "The original" : `Copy ${version.number}`,
    description: `replaced ${version.replacedAt.toLocaleString()}`,
    version,
  }));
}

export async function restoreFromHistory({ saves }: Services, uri: vscode.Uri): Promise<void> {
  const open = saves.find(uri);
  if (open?.status?.isDirty || open?.dirtyText)
    throw new Error(`${nameOf(uri)} has unsaved changes. Save or revert them first.`);
  const items = await historyItems(uri);
  if (items.length === 0) return inform(`Savewright has not overwritten ${nameOf(uri)}, so it has no history.`);
  const options = { title: `Restore ${nameOf(uri)}`, placeHolder: "What the file holds now is kept in history too" };
  const { version } = await answered(vscode.window.showQuickPick(items, options));
  const source = await saves.sourceOf(uri);
  await runJob((remote) => remote.restoreVersion(source, version));
}
