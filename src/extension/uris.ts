import * as vscode from "vscode";

export const VIEW_TYPE = "savewright.save";
export const TEXT_SCHEME = "savewright";
export const COMPARE_SCHEME = "savewright-compare";
export const LANGUAGE = "savewright-json";
/** Gives a view its language, and keeps our own editor from claiming it. */
export const READABLE_ENDING = ".readable.json";

/** The file that a URI of git or the like is a version of. */
export function asFile(uri: vscode.Uri): vscode.Uri {
  return vscode.Uri.file(uri.fsPath);
}

/** The text view of the value at `path` in `save`. */
export function textUri(save: vscode.Uri, path: string): vscode.Uri {
  const part =
    path &&
    `.${path
      .slice(path.lastIndexOf("/") + 1)
      .replace(/[^\p{L}\p{N}_-]+/gu, "")
      .slice(0, 40)}`;
  return vscode.Uri.from({
    scheme: TEXT_SCHEME,
    path: save.path + part + READABLE_ENDING,
    query: JSON.stringify({ save: save.toString(), path }),
  });
}

export function parseTextUri(uri: vscode.Uri): { save: vscode.Uri; path: string } {
  try {
    const { save, path } = JSON.parse(uri.query);
    return { save: vscode.Uri.parse(save, true), path };
  } catch {
    throw vscode.FileSystemError.FileNotFound(uri);
  }
}

/** Opens `uri` in our editor, in place of a text editor that shows it unchanged. */
export async function openInEditor(uri: vscode.Uri): Promise<void> {
  await vscode.commands.executeCommand("vscode.openWith", uri, VIEW_TYPE, { preview: false });
  const { tabs } = vscode.window.tabGroups.activeTabGroup;
  const asText = tabs.filter(
    ({ input, isDirty }) => input instanceof vscode.TabInputText && input.uri.toString() === uri.toString() && !isDirty,
  );
  await vscode.window.tabGroups.close(asText, true);
}
