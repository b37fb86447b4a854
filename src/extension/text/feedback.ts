import * as vscode from "vscode";
import { printable } from "../../core/readable/format";
import { LiveDiagnostics } from "../live-diagnostics";
import { TEXT_SCHEME } from "../uris";
import type { ReadableFiles } from "./file-system";

const SEVERITIES = {
  error: vscode.DiagnosticSeverity.Error,
  warning: vscode.DiagnosticSeverity.Warning,
  info: vscode.DiagnosticSeverity.Information,
};
const ICONS = { good: "pass", warning: "warning", bad: "error", neutral: "info" };

/** What a text view says about itself: problems as you type, the checksum in the status bar, and why it is read-only. */
export function registerFeedback(files: ReadableFiles): vscode.Disposable[] {
  const statusItem = vscode.window.createStatusBarItem("savewright.checksum", vscode.StatusBarAlignment.Right, 200);
  statusItem.name = "Savewright Checksum";
  const lensChanges = new vscode.EventEmitter<void>();

  async function lint(document: vscode.TextDocument): Promise<vscode.Diagnostic[]> {
    const { save, path } = files.viewOf(document.uri);
    const marks = await save.remote.lint(path, document.getText()).catch(() => []);
    return marks.map(({ start, end, message, severity }) => {
      const range = new vscode.Range(document.positionAt(start), document.positionAt(end));
      return new vscode.Diagnostic(range, printable(message), SEVERITIES[severity]);
    });
  }

  function showStatus(): void {
    const uri = vscode.window.activeTextEditor?.document.uri;
    const status = uri?.scheme === TEXT_SCHEME ? files.viewOf(uri).save.status : undefined;
    if (!status) {
      statusItem.hide();
      return;
    }
    const { checksum, game } = status;
    statusItem.text = `$(${ICONS[checksum.tone]}) ${checksum.words}`;
    statusItem.tooltip = `${checksum.cause}\n${game.words}. ${game.cause}`;
    statusItem.show();
  }

  function provideCodeLenses({ uri }: vscode.TextDocument): vscode.CodeLens[] {
    const lock = files.lockOn(uri);
    if (!lock) return [];
    const title = `Read-only, because ${lock.reason}.${lock.canLift ? " Allow editing…" : ""}`;
    return [
      new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), {
        title,
        command: lock.canLift ? "savewright.allowTextEditing" : "",
        arguments: [uri],
      }),
    ];
  }

  return [
    ...new LiveDiagnostics("Savewright", ({ scheme }) => scheme === TEXT_SCHEME, lint).register(),
    statusItem,
    vscode.languages.registerCodeLensProvider(
      { scheme: TEXT_SCHEME },
      { onDidChangeCodeLenses: lensChanges.event, provideCodeLenses },
    ),
    vscode.window.onDidChangeActiveTextEditor(showStatus),
    files.onDidChangeFile(() => {
      showStatus();
      lensChanges.fire();
    }),
  ];
}
