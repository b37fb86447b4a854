import * as vscode from "vscode";
import type { SaveEditor } from "../editor";
import { HOST_ACTIONS } from "../host-actions";
import { showFailure } from "../messages";
import type { HostAction, RowAction } from "../protocol";
import { openSample } from "../samples";
import { savesViewCommands } from "../saves-view/commands";
import type { Services } from "../services";
import { editAsJson, type ReadableFiles } from "../text/file-system";
import { openInEditor } from "../uris";
import { compareTwo, compareWith, compareWithHead } from "./compare";
import { restoreFromHistory } from "./history";
import { migrationCommands } from "./migrate";
import { openProfile, setUpGame } from "./profile";
import { activeSave, chosenSave, chosenUri, givenUri } from "./target";

/** Commands that the webview carries out. */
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
const EDITOR_COMMANDS: HostAction[] = ["enterKey", "sign", "resignForBuild", "saveScenario", "applyScenario"];

export function registerCommands(services: Services, editor: SaveEditor, files: ReadableFiles): vscode.Disposable[] {
  const { comparisons, saves } = services;
  const shown = (): NonNullable<SaveEditor["active"]> => {
    if (!editor.active) throw new Error("No save is open in the active editor. Run Savewright: Open as Save first.");
    return editor.active;
  };
  const commands: Record<string, (first: unknown, second: unknown) => unknown> = {
    open: async (uri) => openInEditor(await chosenUri(uri)),
    openSample: (which) => openSample(services.context, which),
    editAsJson: async (uri) => editAsJson(await chosenUri(uri), ""),
    ...migrationCommands(services),
    ...savesViewCommands(services),
    compareWith: async (uri) => compareWith(services, await chosenUri(uri)),
    compareSelected: (_clicked, selected) =>
      compareTwo(services, ...((selected as unknown[]).map(givenUri) as [vscode.Uri, vscode.Uri])),
    compareWithHead: async (uri) => compareWithHead(services, await chosenUri(uri)),
    copyChanges: () => comparisons.copyChanges(),
    hideVolatile: () => comparisons.setHiding(true),
    showVolatile: () => comparisons.setHiding(false),
    restoreFromHistory: async (uri) => restoreFromHistory(services, await chosenUri(uri)),
    setUp: async (uri) => setUpGame(services, await chosenSave(uri)),
    openProfile: () => openProfile(activeSave()),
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
