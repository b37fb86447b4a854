import * as vscode from "vscode";
import type { SaveEditor } from "../editor";
import { HOST_ACTIONS } from "../host-actions";
import { answered, showFailure } from "../messages";
import type { HostAction, RowAction } from "../protocol";
import type { Services } from "../services";
import { editAsJson, type ReadableFiles } from "../text/file-system";
import { openInEditor, parseTextUri, TEXT_SCHEME } from "../uris";
import { compareTwo, compareWith, compareWithHead } from "./compare";
import { restoreFromHistory } from "./history";
import { migrate } from "./migrate";
import { openProfile, setUpGame } from "./profile";

/** Commands about the selected row, which the webview carries out. */
const ROW_COMMANDS: Record<string, RowAction> = {
  editValue: "edit",
  addEntry: "add",
  renameKey: "rename",
  removeEntry: "remove",
  duplicateEntry: "duplicate",
  moveUp: "moveUp",
  moveDown: "moveDown",
  revertChange: "revert",
  changeType: "changeType",
  copyPath: "copyPath",
  copyValue: "copyValue",
  pasteValue: "paste",
  pasteInside: "pasteInside",
  editPartAsJson: "editAsJson",
  exportPicture: "exportPicture",
  replacePicture: "replacePicture",
  find: "find",
  goToPath: "goToPath",
  showSizes: "showSizes",
};
const EDITOR_COMMANDS: HostAction[] = ["enterKey", "sign", "saveScenario", "applyScenario"];

/** The save that the active tab shows, in whatever editor. */
function activeUri(): vscode.Uri | undefined {
  const { uri } = (vscode.window.tabGroups.activeTabGroup.activeTab?.input ?? {}) as { uri?: vscode.Uri };
  return uri?.scheme === TEXT_SCHEME ? parseTextUri(uri).save : uri;
}

/** A menu passes a URI, or in Source Control something that has one; the palette passes nothing. */
async function chosenUri(argument: unknown): Promise<vscode.Uri> {
  const given =
    argument instanceof vscode.Uri ? argument : (argument as { resourceUri?: vscode.Uri } | undefined)?.resourceUri;
  return given ?? activeUri() ?? (await answered(vscode.window.showOpenDialog({ title: "Choose a Save" })))[0];
}

export function registerCommands(services: Services, editor: SaveEditor, files: ReadableFiles): vscode.Disposable[] {
  const { comparisons, saves } = services;
  const shown = (): NonNullable<SaveEditor["active"]> => {
    if (!editor.active) throw new Error("No save is open in the active editor. Run Savewright: Open as Save first.");
    return editor.active;
  };
  const commands: Record<string, (first: unknown, second: unknown) => unknown> = {
    open: async (uri) => openInEditor(await chosenUri(uri)),
    editAsJson: async (uri) => editAsJson(await chosenUri(uri), ""),
    migrateToNext: async (uri) => migrate(services, await chosenUri(uri), "next"),
    migrateToLatest: async (uri) => migrate(services, await chosenUri(uri), "latest"),
    compareWith: async (uri) => compareWith(services, await chosenUri(uri)),
    compareSelected: (_clicked, selected) => compareTwo(services, ...(selected as [vscode.Uri, vscode.Uri])),
    compareWithHead: async (uri) => compareWithHead(services, await chosenUri(uri)),
    copyChanges: () => comparisons.copyChanges(),
    hideVolatile: () => comparisons.setHiding(true),
    showVolatile: () => comparisons.setHiding(false),
    restoreFromHistory: async (uri) => restoreFromHistory(services, await chosenUri(uri)),
    setUp: async (uri) => setUpGame(services, await chosenUri(uri)),
    openProfile: () => openProfile(activeUri()),
    manageKeys: () => saves.keyRing.manage(),
    allowTextEditing: (uri) => files.allowEditing(uri as vscode.Uri),
  };
  for (const [name, action] of Object.entries(ROW_COMMANDS)) commands[name] = () => shown().view.perform(action);
  for (const action of EDITOR_COMMANDS)
    commands[action] = () => HOST_ACTIONS[action]({ ...services, ...shown(), path: "" });
  return Object.entries(commands).map(([name, command]) =>
    vscode.commands.registerCommand(`savewright.${name}`, async (first, second) => {
      try {
        await command(first, second);
      } catch (error) {
        showFailure(error);
      }
    }),
  );
}
