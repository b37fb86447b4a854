import * as vscode from "vscode";
import type { Side } from "./comparisons";
import type { OpenSave } from "./open-save";
import type { Services } from "./services";

interface Shown {
  save: OpenSave;
  panel: vscode.WebviewPanel;
}

/** The version of a file that git has at `ref`. */
export function gitUri(file: vscode.Uri, ref: string): vscode.Uri {
  return file.with({ scheme: "git", query: JSON.stringify({ path: file.fsPath, ref }) });
}

function refOf(uri: vscode.Uri): string | undefined {
  return uri.scheme === "git" ? (JSON.parse(uri.query) as { ref: string }).ref : undefined;
}

/**
 * VS Code shows a git diff of a save as two of our editors side by side, with nothing marked.
 * When `latest` completes such a pair, the decoded comparison takes its place.
 */
export async function redirectGitDiff(latest: Shown, all: Iterable<Shown>, { comparisons }: Services): Promise<void> {
  const { activeTab } = vscode.window.tabGroups.activeTabGroup;
  // VS Code has no kind of tab for a diff of custom editors.
  if (!activeTab || activeTab.input !== undefined) return;
  const pair = [...all].filter(
    ({ save, panel }) =>
      save.uri.fsPath === latest.save.uri.fsPath && panel.visible && panel.viewColumn === latest.panel.viewColumn,
  );
  if (pair.length !== 2 || pair.every(({ save }) => save.uri.scheme !== "git")) return;
  if (pair[0].save.uri.scheme !== "git") pair.reverse();
  const [left, right] = await Promise.all(
    pair.map(async ({ save }): Promise<Side> => {
      const ref = refOf(save.uri);
      const label = ref === undefined ? "working tree" : ref === "" || ref === "~" ? "index" : ref.slice(0, 10);
      return { label: `${save.name} (${label})`, source: await save.source() };
    }),
  );
  await comparisons.show(left, right);
  if (!activeTab.isDirty) pair[0].panel.dispose();
}
