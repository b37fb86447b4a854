import { join, parse } from "node:path";
import * as vscode from "vscode";
import { printable } from "../../core/readable/format";
import { chooseFile } from "../commands/target";
import { allowCommands } from "../consent";
import { answered, nameOf } from "../messages";
import { workspacePaths } from "../project";
import { reports } from "../reports";
import type { Services } from "../services";
import { requireOnDisk } from "../uris";
import { runJob, stoppable } from "../workers";

const TITLE = "Write Drills";
const SEED = 1;

/** Writes the failures that a game must survive, and runs the game on them if the profile says how. */
export async function writeDrills({ saves, context }: Services, uri: vscode.Uri): Promise<void> {
  requireOnDisk(uri);
  const choices = [
    { label: "This Save Alone" },
    { label: "With an Older Save…", description: "Adds the too-old drill", hasOlder: true },
  ];
  const { hasOlder } = await answered(vscode.window.showQuickPick(choices, { title: TITLE }));
  const older = hasOlder ? await chooseFile("A Save from an Earlier Version") : undefined;
  const { dir, name } = parse(uri.fsPath);
  const defaultUri = vscode.Uri.file(join(workspacePaths()[0] ?? dir, `${name}-drills`));
  const { fsPath: folder } = await answered(
    vscode.window.showSaveDialog({ title: "New Folder for the Drills", defaultUri }),
  );
  const source = await saves.sourceOf(uri);
  await runJob(async (remote, slowly) => {
    const command = await slowly("Writing drills", remote.writeDrills(source, folder, SEED, older?.fsPath));
    const show = (lines: string[]): Promise<void> =>
      reports.show(`Drills for ${nameOf(uri)}.txt`, [`The drills are in ${folder}.`, "", ...lines].map(printable));
    try {
      await allowCommands(context, source.profileFile as string, command ? [command] : []);
    } catch (error) {
      await show(await remote.reportDrills());
      throw error;
    }
    await show(await stoppable("Running the game on each drill", remote.reportDrills(command), remote));
  });
}
