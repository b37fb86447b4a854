import * as vscode from "vscode";
import type { Version } from "../../disk/history";
import type { Side } from "../comparisons";
import { answered, inform, nameOf } from "../messages";
import type { Services } from "../services";
import { runJob, withProgress } from "../workers";

export function versionLabel({ keptAt, isRecorded }: Version): string {
  return `${isRecorded ? "recorded" : "replaced"} ${keptAt.toLocaleString(vscode.env.language)}`;
}

/** Short enough to leave room in the side bar for what changed. */
export function shortTime(time: Date): string {
  const isToday = time.toDateString() === new Date().toDateString();
  return time.toLocaleString(
    vscode.env.language,
    isToday ? { timeStyle: "medium", hour12: false } : { dateStyle: "short", timeStyle: "short" },
  );
}

/** The versions of a save that we overwrote or recorded, newest first. */
export async function historyItems(
  { library }: Services,
  uri: vscode.Uri,
): Promise<(vscode.QuickPickItem & { version: Version })[]> {
  const moments = uri.scheme === "file" ? await withProgress("Reading the history", library.timeline(uri.fsPath)) : [];
  return moments.reverse().map((version) => ({
    label: version.number === 1 ? "The original" : `Copy ${version.number}`,
    description: versionLabel(version),
    detail: version.gist,
    version,
  }));
}

export async function sideOfVersion({ saves }: Services, uri: vscode.Uri, version: Version): Promise<Side> {
  const bytes = await vscode.workspace.fs.readFile(vscode.Uri.file(version.file));
  return { label: `${nameOf(uri)} (copy ${version.number})`, source: { ...(await saves.sourceOf(uri)), bytes } };
}

export async function restoreFromHistory(services: Services, uri: vscode.Uri, chosen?: Version): Promise<void> {
  const { saves, library } = services;
  saves.checkSaved(uri);
  const items = chosen ? [] : await historyItems(services, uri);
  if (!chosen && items.length === 0)
    return inform(`Savewright has not overwritten or recorded ${nameOf(uri)}, so it has no history.`);
  const options = { title: `Restore ${nameOf(uri)}`, placeHolder: "What the file holds now is kept in history too" };
  const version = chosen ?? (await answered(vscode.window.showQuickPick(items, options))).version;
  const source = await saves.sourceOf(uri);
  await runJob((remote) => remote.restoreVersion(source, version));
  library.refresh();
  inform(`${nameOf(uri)} is back at copy ${version.number}. What it held is in history.`);
}
