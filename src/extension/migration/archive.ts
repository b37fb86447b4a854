import { basename, dirname, join, relative } from "node:path";
import * as vscode from "vscode";
import type { Outcome } from "../../core/migration/outcome";
import { archiveReport } from "../../core/migration/reports";
import { isZip } from "../../disk/zip";
import { chosenArchive } from "../commands/target";
import { answered, plain } from "../messages";
import { profileFor } from "../project";
import { reports } from "../reports";
import type { Services } from "../services";
import { runJob } from "../workers";
import { runArchive } from "./running";

const TITLE = "Migrate Folder or Zip";

/** Brings every save of a folder or zip to the latest version, and shows the report. */
export async function migrateArchive(services: Services, given: unknown): Promise<void> {
  const uri = await chosenArchive(given, TITLE);
  const [path, profileFile] = [uri.fsPath, profileFor(uri)];
  if (!profileFile) throw new Error("No profile declares migrations. Run Savewright: Open Profile to write one.");
  const folder = join(dirname(path), `${basename(path).replace(/\.zip$/i, "")}-migrated`);
  const choices = [
    {
      label: "Only Check",
      description: "Writes nothing",
      options: { output: "nowhere" as const },
      result: "Nothing was written.",
    },
    {
      label: "Write to a New Folder",
      description: basename(folder),
      options: { output: { folder } },
      result: `The results are in ${folder}.`,
    },
    ...(isZip(path)
      ? []
      : [
          {
            label: "Write Beside Each Save",
            description: "slot.v3.json",
            options: {},
            result: "The results are beside their sources.",
          },
        ]),
  ];
  const { options, result } = await answered(
    vscode.window.showQuickPick(choices, { title: TITLE, placeHolder: "The saves themselves are not changed" }),
  );
  const outcomes: Outcome[] = [];
  const title = `Migrating ${basename(path)}`;
  const total = await runJob(async (remote, slowly) => {
    const [{ saves }] = await slowly(title, remote.listArchives(profileFile, [path]));
    await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Notification, title: plain(title), cancellable: true },
      (progress, token) =>
        runArchive(services, remote, profileFile, { goal: "latest", ...options }, token, (outcome) => {
          outcomes.push({ ...outcome, file: relative(dirname(path), outcome.file) });
          progress.report({ increment: 100 / saves.length, message: `${outcomes.length} of ${saves.length}` });
        }),
    );
    return saves.length;
  });
  const stopped = outcomes.length < total ? [`Cancelled after ${outcomes.length} of ${total}.`] : [];
  await reports.show(`Migration of ${basename(path)}.txt`, [...stopped, plain(result), ...archiveReport(outcomes)]);
}
