import { setTimeout as delay } from "node:timers/promises";
import * as vscode from "vscode";
import type { Outcome } from "../../core/migration/outcome";
import type { ArchiveRequest } from "../../session/archive-jobs";
import { allowCommands } from "../consent";
import type { Services } from "../services";
import type { Remote } from "../workers";

const POLL_MILLISECONDS = 100;

/** Migrates saves that `remote` has listed, and reports each as it is done. Cancelling lets writes finish. */
export async function runArchive(
  { context, saves }: Services,
  remote: Remote,
  profileFile: string,
  request: Omit<ArchiveRequest, "keys" | "allowed">,
  token: vscode.CancellationToken,
  report: (outcome: Outcome) => void,
): Promise<void> {
  const allowed = await remote.archiveCommands(request.files);
  await allowCommands(context, profileFile, allowed);
  if (token.isCancellationRequested) throw new vscode.CancellationError();
  const cancelling = token.onCancellationRequested(() => remote.stop());
  try {
    const work = remote.migrateArchive({ ...request, allowed, keys: await saves.keyRing.all() }).then(() => true);
    for (let isDone = false; !isDone;) {
      isDone = await Promise.race([work, delay(POLL_MILLISECONDS, false)]);
      for (const outcome of await remote.takeOutcomes()) report(outcome);
    }
  } finally {
    cancelling.dispose();
  }
}
