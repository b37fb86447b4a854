import { basename, dirname, extname, join } from "node:path";
import * as vscode from "vscode";
import { originalName } from "../../core/profile/names";
import type { Side } from "../comparisons";
import { gitUri } from "../git-diff";
import { answered, nameOf } from "../messages";
import type { Services } from "../services";
import { isOnDisk, sibling } from "../uris";
import { historyItems, sideOfVersion } from "./history";
import { chooseFile } from "./target";

interface Choice extends vscode.QuickPickItem {
  side?(): Promise<Side>;
}

const MAX_NEIGHBOURS = 50;
const heading = (label: string): Choice => ({ label, kind: vscode.QuickPickItemKind.Separator });

export async function sideFor({ saves }: Services, uri: vscode.Uri, label = nameOf(uri)): Promise<Side> {
  return { label, source: await saves.sourceOf(uri) };
}

/** Asks for a save to set beside `uri`: a backup, a version from history or git, or any other file. */
export async function pickOther(services: Services, uri: vscode.Uri, title: string): Promise<Side> {
  const [folder, name] = [dirname(uri.fsPath), basename(uri.fsPath)];
  const fileChoice = (file: string): Choice => ({
    label: file,
    side: () => sideFor(services, sibling(uri, join(folder, file))),
  });
  const others = isOnDisk(uri) ? (await services.library.namesIn(folder)).filter((file) => file !== name) : [];
  const copies = others.filter((file) => originalName(file) === originalName(name));
  const slots = others.filter(
    (file) => !copies.includes(file) && extname(file) === extname(originalName(name)) && !file.startsWith("savewright"),
  );
  const head = gitUri(uri, "HEAD");
  const isInGit = await vscode.workspace.fs.stat(head).then(
    ({ size }) => size > 0,
    () => false,
  );
  const choices: Choice[] = [
    ...(services.saves.find(uri)?.status?.isDirty
      ? [{ label: "The file on disk", side: () => sideFor(services, uri, `${name} (on disk)`) }]
      : []),
    ...(isInGit ? [{ label: "Git HEAD", side: () => sideFor(services, head, `${name} (HEAD)`) }] : []),
    {
      label: "Another file…",
      side: async () => sideFor(services, await chooseFile(title, vscode.Uri.file(folder))),
    },
    heading("backups and migrated copies"),
    ...copies.map(fileChoice),
    heading("history"),
    ...(await historyItems(services, uri)).map(({ version, ...item }) => ({
      ...item,
      side: () => sideOfVersion(services, uri, version),
    })),
    heading("this folder"),
    ...slots.slice(0, MAX_NEIGHBOURS).map(fileChoice),
  ];
  const { side } = await answered(vscode.window.showQuickPick(choices, { title }));
  return (side as NonNullable<Choice["side"]>)();
}

export async function compareWith(services: Services, uri: vscode.Uri): Promise<void> {
  const other = await pickOther(services, uri, `Compare ${nameOf(uri)} with`);
  const open = services.saves.find(uri);
  await services.comparisons.show(
    other,
    open?.status?.isOpen ? { label: open.name, source: await open.editedSource() } : await sideFor(services, uri),
  );
}

export async function compareTwo(services: Services, left: vscode.Uri, right: vscode.Uri): Promise<void> {
  await services.comparisons.show(await sideFor(services, left), await sideFor(services, right));
}

export async function compareWithHead(services: Services, uri: vscode.Uri): Promise<void> {
  await services.comparisons.show(
    await sideFor(services, gitUri(uri, "HEAD"), `${nameOf(uri)} (HEAD)`),
    await sideFor(services, uri),
  );
}
