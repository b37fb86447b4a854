import * as vscode from "vscode";
import { showFailure } from "./messages";

const PAUSE_MILLISECONDS = 250;

/** Underlines what `find` says of a document, at each pause in the typing. */
export class LiveDiagnostics {
  private readonly collection: vscode.DiagnosticCollection;
  private readonly timers = new Map<vscode.TextDocument, NodeJS.Timeout>();

  constructor(
    name: string,
    private readonly appliesTo: (uri: vscode.Uri) => boolean,
    private readonly find: (document: vscode.TextDocument) => Promise<vscode.Diagnostic[]>,
  ) {
    this.collection = vscode.languages.createDiagnosticCollection(name);
  }

  register(): vscode.Disposable[] {
    return [
      this.collection,
      vscode.workspace.onDidChangeTextDocument(({ document }) => this.schedule(document)),
      vscode.workspace.onDidCloseTextDocument((document) => {
        clearTimeout(this.timers.get(document));
        if (this.timers.delete(document)) this.collection.delete(document.uri);
      }),
    ];
  }

  schedule(document: vscode.TextDocument): void {
    if (!this.appliesTo(document.uri)) return;
    clearTimeout(this.timers.get(document));
    this.timers.set(
      document,
      setTimeout(() => this.check(document).catch(showFailure), PAUSE_MILLISECONDS),
    );
  }

  private async check(document: vscode.TextDocument): Promise<void> {
    const { version } = document;
    const found = await this.find(document);
    if (!document.isClosed && document.version === version) this.collection.set(document.uri, found);
  }
}
