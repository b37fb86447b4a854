import { basename } from "node:path";
import * as vscode from "vscode";
import type { Location } from "../../disk/survey";
import { confirm, inform, nameOf } from "../messages";
import type { Services } from "../services";
import { BUG_REPORT_SCHEME, requireOnDisk, sibling } from "../uris";
import { runJob } from "../workers";
import { installIntoGame } from "./install";

/** Restores the newest intact copy in the slot of `uri`. A bug report cannot be written, so there it is installed instead. */
export async function recover(services: Services, uri: vscode.Uri): Promise<void> {
  requireOnDisk(uri);
  const source = await services.saves.sourceOf(uri);
  const { main, best, findings } = await runJob((remote, slowly) =>
    slowly("Checking the backups", remote.planRecovery(source)),
  );
  if (!best) return inform([`${basename(main)} is intact.`, ...findings].join(" "));
  if (uri.scheme === BUG_REPORT_SCHEME) return installIntoGame(services, sibling(uri, best));
  await restoreCopy(services, vscode.Uri.file(best), vscode.Uri.file(main), findings);
}

export async function restoreCopy(
  { saves }: Services,
  from: vscode.Uri,
  main: vscode.Uri,
  findings: string[] = [],
): Promise<void> {
  saves.checkSaved(main);
  const kept = `Whatever ${nameOf(main)} holds now is kept in history, and the backups stay as they are.`;
  await confirm(`Restore ${nameOf(from)} as ${nameOf(main)}?`, [...findings, kept], "Restore");
  const source = await saves.sourceOf(from);
  await runJob((remote) => remote.restoreCopy(source, main.fsPath));
  inform(`${nameOf(main)} is restored from ${nameOf(from)}.`);
}

export async function copyReport({ saves, library }: Services, subject: vscode.Uri | Location): Promise<void> {
  const isFile = subject instanceof vscode.Uri;
  if (isFile) requireOnDisk(subject);
  const access = isFile ? await saves.sourceOf(subject) : await library.access();
  const ticket = await runJob((remote, slowly) =>
    slowly("Checking saves", remote.ticket(access, isFile ? subject.fsPath : subject)),
  );
  await vscode.env.clipboard.writeText(ticket);
  inform("The report is on the clipboard, as Markdown with no key or home folder in it.");
}
