import { basename, join } from "node:path";
import * as vscode from "vscode";
import { printable } from "../../core/readable/format";
import type { SalvageSummary } from "../../session/recovery-jobs";
import { answered, confirm, nameOf, plain, showFailure } from "../messages";
import { workspacePaths } from "../project";
import type { Services } from "../services";
import { openInEditor, requireOnDisk } from "../uris";
import { runJob } from "../workers";
import { installIntoGame } from "./install";

/** Says what a cut save has lost, offers to fill that from an older copy, and writes the result as a new file. */
export async function salvage(services: Services, uri: vscode.Uri): Promise<void> {
  requireOnDisk(uri);
  const source = await services.saves.sourceOf(uri);
  const target = await runJob(async (remote, slowly) => {
    const prepare = (fills: boolean): Promise<SalvageSummary> =>
      slowly(`Salvaging ${nameOf(uri)}`, remote.prepareSalvage(source, fills));
    const filled = await prepare(true);
    const question = `Salvage ${basename(filled.source)}?`;
    if (!filled.older || !filled.available.length)
      await confirm(question, [...whatIsMissing(filled), ...filled.warnings], "Salvage");
    else if (!(await choosesToFill(question, filled, basename(filled.older)))) {
      const added = (await prepare(false)).warnings.filter((warning) => !filled.warnings.includes(warning));
      if (added.length) await confirm(question, added, "Salvage");
    }
    const chosen = await targetFor(uri, filled.target);
    await remote.writeSalvage(chosen.fsPath);
    return chosen;
  });
  await openInEditor(target);
  vscode.window
    .showInformationMessage(
      plain(`What could be read is in ${nameOf(target)}. The damaged file is as it was.`),
      "Install into Game…",
    )
    .then((answer) => (answer ? installIntoGame(services, target).catch(showFailure) : undefined));
}

const whatIsMissing = ({ gaps }: SalvageSummary): string[] =>
  gaps.length ? gaps : ["Nothing is missing: the checksum still matches."];

async function choosesToFill(question: string, summary: SalvageSummary, older: string): Promise<boolean> {
  const paragraphs = [whatIsMissing(summary), [`${older} can fill in:`, ...summary.available], summary.warnings];
  const detail = paragraphs
    .map((lines) => lines.map(printable).join("\n"))
    .join("\n\n")
    .trim();
  const fill = `Fill from ${older}`;
  return (
    (await answered(vscode.window.showWarningMessage(question, { modal: true, detail }, fill, "Leave Them Out"))) ===
    fill
  );
}

/** Beside the damaged file, unless that place is read-only or taken. */
async function targetFor(damaged: vscode.Uri, usual: string): Promise<vscode.Uri> {
  const beside = vscode.Uri.file(usual);
  const isFree =
    damaged.scheme === "file" &&
    (await vscode.workspace.fs.stat(beside).then(
      () => false,
      () => true,
    ));
  if (isFree) return beside;
  const [workspace] = workspacePaths();
  const defaultUri =
    damaged.scheme === "file" ? beside : workspace ? vscode.Uri.file(join(workspace, basename(usual))) : undefined;
  return answered(vscode.window.showSaveDialog({ title: "Write the Salvaged Save", defaultUri }));
}
