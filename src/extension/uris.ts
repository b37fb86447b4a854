import * as vscode from "vscode";

export const VIEW_TYPE = "savewright.save";
export const TEXT_SCHEME = "savewright";
export const COMPARE_SCHEME = "savewright-compare";
/** A file in a bug report, read-only. Its path is the real one, and may lead into a zip. */
export const BUG_REPORT_SCHEME = "savewright-bug-report";
export const LANGUAGE = "savewright-json";
/** Gives a view its language, and keeps our own editor from claiming it. */
export const READABLE_ENDING = ".readable.json";

/** The file that a URI of git or the like is a version of. */
export function asFile(uri: vscode.Uri): vscode.Uri {
  return vscode.Uri.file(uri.fsPath);
}

/** A worker can read it by its path. */
export const isOnDisk = ({ scheme }: vscode.Uri): boolean => scheme === "file" || scheme === BUG_REPORT_SCHEME;

/** For commands that read the file's path, which for a version in git leads to other content. */
export function requireOnDisk(uri: vscode.Uri): void {
  if (!isOnDisk(uri)) throw new Error("This takes a file on disk or in a bug report. Use Save As first.");
}

/** Another file in the same place: in a bug report if `uri` is. */
export const sibling = (uri: vscode.Uri, file: string): vscode.Uri =>
  vscode.Uri.file(file).with({ scheme: uri.scheme });

/** The text view of the value at `path` in `save`. */
export function textUri(save: vscode.Uri, path: string): vscode.Uri {
  const part =
    path &&
    `.${path
      .slice(path.lastIndexOf("/") + 1)
      .replace(/[^\p{L}\p{N}_-]+/gu, "")
      .slice(0, 40)}`;
  // VS Code quotes this URI when a save fails, so it holds no more than it must.
  const fragment = save.scheme === "file" ? "" : save.toString();
  return save.with({
    scheme: TEXT_SCHEME,
    path: `${save.path}/${save.path.split("/").at(-1)}${part}${READABLE_ENDING}`,
    query: path,
    fragment,
  });
}

export function parseTextUri(uri: vscode.Uri): { save: vscode.Uri; path: string } {
  const file = uri.with({
    scheme: "file",
    path: uri.path.slice(0, uri.path.lastIndexOf("/")),
    query: "",
    fragment: "",
  });
  return { save: uri.fragment ? vscode.Uri.parse(uri.fragment) : file, path: uri.query };
}

/** Opens `uri` in our editor, in place of a text editor that shows it unchanged. */
export async function openInEditor(uri: vscode.Uri, viewColumn?: vscode.ViewColumn): Promise<void> {
  await vscode.commands.executeCommand("vscode.openWith", uri, VIEW_TYPE, { preview: false, viewColumn });
  const { tabs } = vscode.window.tabGroups.activeTabGroup;
  const asText = tabs.filter(
    ({ input, isDirty }) => input instanceof vscode.TabInputText && input.uri.toString() === uri.toString() && !isDirty,
  );
  await vscode.window.tabGroups.close(asText, true);
}
