import { basename } from "node:path";
import * as vscode from "vscode";
import type { Offers } from "../../disk/install";
import { allowCommands } from "../consent";
import { answered, confirm, nameOf, plain, showFailure } from "../messages";
import { workspacePaths } from "../project";
import type { Services } from "../services";
import { openInEditor, requireOnDisk } from "../uris";
import { runJob, stoppable } from "../workers";
import { chooseGameSlot, chooseOtherSlot } from "./choose-slot";

type Option = "migrate" | "resign" | "companions";

/** Copies a save, which may be a stranger's, to a slot of the local game. */
export async function installIntoGame(services: Services, uri: vscode.Uri): Promise<void> {
  const title = `Install ${nameOf(uri)}`;
  await copyTo(services, uri, await chooseGameSlot(services.library, uri.fsPath, title), title, true);
}

export async function duplicateToSlot(services: Services, uri: vscode.Uri): Promise<void> {
  if (uri.scheme !== "file") return installIntoGame(services, uri);
  const title = `Duplicate ${nameOf(uri)}`;
  await copyTo(services, uri, await chooseOtherSlot(services.library, uri.fsPath, title), title, false);
}

async function copyTo(
  { saves, context, library }: Services,
  uri: vscode.Uri,
  file: string,
  title: string,
  isForeign: boolean,
): Promise<void> {
  const target = vscode.Uri.file(file);
  requireOnDisk(uri);
  for (const each of [uri, target]) saves.checkSaved(each);
  const source = await saves.sourceOf(uri);
  await runJob(async (remote, slowly) => {
    const offers = await slowly(title, remote.planInstallation(source, file));
    const chosen = isForeign ? await chooseOptions(offers, title) : [];
    const asksForKey = chosen.includes("resign") && offers.resign === "ask";
    const key = asksForKey
      ? await saves.keyRing.askForBuild([], await remote.projectKeys(workspacePaths()))
      : undefined;
    const allowed = chosen.includes("migrate") ? offers.migration?.commands : undefined;
    await allowCommands(context, source.profileFile as string, allowed ?? []);
    const choices = {
      resign: chosen.includes("resign") ? { key: key?.secret } : undefined,
      withCompanions: chosen.includes("companions"),
    };
    const concerns = await stoppable(title, remote.prepareInstallation(choices, isForeign, allowed), remote);
    if (concerns.length) await confirm(`${title} as ${basename(file)}?`, concerns, isForeign ? "Install" : "Duplicate");
    await remote.commitInstallation();
    if (key) await saves.keyRing.remember(key);
  });
  library.refresh();
  vscode.window
    .showInformationMessage(plain(`${nameOf(uri)} is now in the game as ${basename(file)}.`), "Open")
    .then((answer) => (answer ? openInEditor(target).catch(showFailure) : undefined));
}

/** None is ticked at first, so that a bug is reproduced with the bytes that the player had. */
async function chooseOptions({ migration, resign, companions }: Offers, title: string): Promise<Option[]> {
  const items: (vscode.QuickPickItem & { option: Option })[] = [];
  if (companions.length)
    items.push({
      option: "companions",
      label: "With its backups",
      description: `${companions.join(", ")}, in place of the slot's own`,
    });
  if (migration) items.push({ option: "migrate", label: `Migrate to version ${migration.to}` });
  if (resign)
    items.push({
      option: "resign",
      label: "Sign for the local build",
      description: resign === "ask" ? "asks for its key" : "",
    });
  if (items.length === 0) return [];
  const placeHolder = "With nothing ticked, the file is copied as it is";
  return (await answered(vscode.window.showQuickPick(items, { title, placeHolder, canPickMany: true }))).map(
    ({ option }) => option,
  );
}
