import { basename, dirname } from "node:path";
import * as vscode from "vscode";
import { chooseFile, chosenUri, givenUri } from "../commands/target";
import { nameOf, plain, showFailure } from "../messages";
import type { Services } from "../services";
import { asFile, isOnDisk } from "../uris";
import { runJob } from "../workers";
import { restoreCopy } from "./recover";

/** Shows two copies of a save from different devices side by side, and marks the one to keep. */
export async function resolveConflict(services: Services, clicked: unknown, selected: unknown): Promise<void> {
  const { saves, comparisons } = services;
  const both = Array.isArray(selected) && selected.length === 2 ? selected.map(givenUri) : [];
  const first = both[0] ?? (await chosenUri(clicked));
  const uris = [first, both[1] ?? (await chooseFile(`The other copy of ${nameOf(first)}`, asFile(first)))];
  const names = uris.map(
    (uri) => (nameOf(uris[0]) === nameOf(uris[1]) ? `${basename(dirname(uri.fsPath))}/` : "") + nameOf(uri),
  );
  const [left, right] = await Promise.all(uris.map((uri) => saves.sourceOf(uri)));
  const { keep, reason, warnings } = await runJob((remote, slowly) =>
    slowly("Comparing saves", remote.ruleOn(left, right, [names[0], names[1]])),
  );
  const [one, other] = [left, right].map((source, side) => ({
    source,
    label: names[side] + (side === keep ? " (keep)" : ""),
    remarks:
      side === keep ? ["KEEP THIS ONE", reason] : keep === undefined ? [reason] : ["The other copy wins.", ...warnings],
  }));

  const loser = keep === undefined ? undefined : uris[1 - keep];
  const actions =
    keep !== undefined && loser?.scheme === "file" && isOnDisk(uris[keep]) ? [plain(`Replace ${names[1 - keep]}`)] : [];
  const show =
    warnings.length || keep === undefined ? vscode.window.showWarningMessage : vscode.window.showInformationMessage;
  show(plain([reason, ...warnings].join(" ")), ...actions).then((answer) =>
    answer && loser ? restoreCopy(services, uris[keep as number], loser, warnings).catch(showFailure) : undefined,
  );
  await comparisons.show(one, other);
}
