import * as vscode from "vscode";
import type { Problem } from "../core/problem";
import { PROFILE_NAME } from "../core/profile/names";
import { LiveDiagnostics } from "./live-diagnostics";
import { nameOf } from "./messages";
import { runJob } from "./workers";

const TOKEN = /"(\\.|[^"\\])*"|[\w.-]+/;

/** Underlines what is wrong with a profile while it is typed. */
export function registerProfileDiagnostics(): vscode.Disposable[] {
  const diagnostics = new LiveDiagnostics(
    "savewright-profile",
    (uri) => uri.scheme === "file" && nameOf(uri) === PROFILE_NAME,
    async (document) => {
      const problems = await runJob((remote) => remote.profileProblems(document.uri.fsPath, document.getText()));
      return problems.map((problem) => diagnosticFor(problem, document));
    },
  );
  const checkAll = (): void => {
    for (const document of vscode.workspace.textDocuments) diagnostics.schedule(document);
  };
  checkAll();
  return [
    ...diagnostics.register(),
    vscode.workspace.onDidOpenTextDocument((document) => diagnostics.schedule(document)),
    // The new file may be a script that the profile was missing.
    vscode.workspace.onDidCreateFiles(checkAll),
  ];
}

function diagnosticFor({ message, line = 1, column = 1 }: Problem, document: vscode.TextDocument): vscode.Diagnostic {
  const start = new vscode.Position(line - 1, column - 1);
  const range = document.getWordRangeAtPosition(start, TOKEN) ?? new vscode.Range(start, start.translate(0, 1));
  return Object.assign(new vscode.Diagnostic(range, message), { source: "Savewright" });
}
