import * as vscode from "vscode";
import { printable } from "../core/readable/format";

/** VS Code turns `[text](target)` in a notification into a link, and a save must not be able to make one. */
export function plain(text: string): string {
  return printable(text).replaceAll("](", "] (");
}

export function messageOf(error: unknown): string {
  return plain((error as Error | undefined)?.message ?? String(error));
}

export function nameOf(uri: vscode.Uri): string {
  return uri.path.slice(uri.path.lastIndexOf("/") + 1);
}

export function inform(message: string): void {
  void vscode.window.showInformationMessage(plain(message));
}

/** Says what is about to happen, and throws a cancellation unless the user presses `button`. */
export async function confirm(question: string, details: readonly string[], button: string): Promise<void> {
  const answer = await vscode.window.showWarningMessage(
    question,
    { modal: true, detail: details.map(printable).join("\n\n") },
    button,
  );
  if (answer !== button) throw new vscode.CancellationError();
}

/** Throws a cancellation if the user dismisses the prompt. */
export async function answered<Answer>(prompt: Thenable<Answer | undefined>): Promise<Answer> {
  const answer = await prompt;
  if (answer === undefined) throw new vscode.CancellationError();
  return answer;
}

export function showFailure(error: unknown): void {
  // A call that was still on its way when its save was closed has nobody left to tell.
  const isMoot = error instanceof vscode.CancellationError || messageOf(error).startsWith("[birpc] rpc is closed");
  if (!isMoot) void vscode.window.showErrorMessage(messageOf(error));
}
