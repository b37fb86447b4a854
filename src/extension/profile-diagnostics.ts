import * as vscode from "vscode";
import type { Problem } from "../core/problem";
import { PROFILE_NAME } from "../core/profile/names";
import { nameOf, showFailure } from "./messages";
import { runJob } from "./workers";

const PAUSE_MILLISECONDS = 300;
const TOKEN = /"(\\.|[^"\\])*"|[\w.-]+/;

/** Underlines what is wrong with a profile while it is typed. */
export function registerProfileDiagnostics(): vscode.Disposable[] {
  const diagnostics = vscode.languages.createDiagnosticCollection("savewright-profile");
  const timers = new Map<vscode.TextDocument, NodeJS.Timeout>();
  const check = async (document: vscode.TextDocument): Promise<void> => {
    const { version, uri } = document;
    const problems = await runJob((remote) => remote.profileProblems(uri.fsPath, document.getText()));
    if (!document.isClosed && document.version === version)
      diagnostics.set(
        uri,
        problems.map((problem) => diagnosticFor(problem, document)),
      );
  };
  const schedule = (document: vscode.TextDocument): void => {
    if (document.uri.scheme !== "file" || nameOf(document.uri) !== PROFILE_NAME) return;
    clearTimeout(timers.get(document));
    timers.set(
      document,
      setTimeout(() => check(document).catch(showFailure), PAUSE_MILLISECONDS),
    );
  };
  vscode.workspace.textDocuments.forEach(schedule);
  return [
    diagnostics,
    vscode.workspace.onDidOpenTextDocument(schedule),
    vscode.workspace.onDidChangeTextDocument(({ document }) => schedule(document)),
    // The new file may be a script that the profile was missing.
    vscode.workspace.onDidCreateFiles(() => vscode.workspace.textDocuments.forEach(schedule)),
    vscode.workspace.onDidCloseTextDocument((document) => {
      clearTimeout(timers.get(document));
      if (timers.delete(document)) diagnostics.delete(document.uri);
    }),
  ];
}

function diagnosticFor({ message, line = 1, column = 1 }: Problem, document: vscode.TextDocument): vscode.Diagnostic {
  const start = new vscode.Position(line - 1, column - 1);
  const range = document.getWordRangeAtPosition(start, TOKEN) ?? new vscode.Range(start, start.translate(0, 1));
  return Object.assign(new vscode.Diagnostic(range, message), { source: "Savewright" });
}
