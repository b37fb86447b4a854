import * as vscode from "vscode";

const SCHEME = "savewright-report";

/** Shows previews and reports as read-only plain text, so that nothing from a save becomes markup. */
class Reports implements vscode.TextDocumentContentProvider {
  private readonly texts = new Map<string, string>();

  register(): vscode.Disposable[] {
    return [
      vscode.workspace.registerTextDocumentContentProvider(SCHEME, this),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => uri.scheme === SCHEME && this.texts.delete(uri.authority)),
    ];
  }

  provideTextDocumentContent({ authority }: vscode.Uri): string {
    return this.texts.get(authority) ?? "Reports are not kept across restarts. Run the command again.\n";
  }

  /** The ending of `name` chooses the colours. */
  async show(name: string, lines: readonly string[]): Promise<void> {
    const authority = crypto.randomUUID();
    this.texts.set(authority, `${lines.join("\n")}\n`);
    await vscode.window.showTextDocument(vscode.Uri.from({ scheme: SCHEME, authority, path: `/${name}` }), {
      preview: false,
    });
  }
}

export const reports = new Reports();
