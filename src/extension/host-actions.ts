import * as vscode from "vscode";
import { compareWith, pickOther } from "./commands/compare";
import { restoreFromHistory } from "./commands/history";
import { migrate } from "./commands/migrate";
import { resignForBuild } from "./commands/other-build";
import { exportPicture, replacePicture } from "./commands/pictures";
import { setUpGame } from "./commands/profile";
import { applyScenario, saveScenario } from "./commands/scenarios";
import { answered } from "./messages";
import type { OpenSave } from "./open-save";
import type { EditResult, HostAction } from "./protocol";
import { installIntoGame } from "./recovery/install";
import { copyReport, recover } from "./recovery/recover";
import { salvage } from "./recovery/salvage";
import { writeSave } from "./saving";
import type { Services } from "./services";
import { editAsJson } from "./text/file-system";

export interface Request extends Services {
  save: OpenSave;
  panel: vscode.WebviewPanel;
  path: string;
}

const HEX_EDITOR = { extension: "ms-vscode.hexeditor", viewType: "hexEditor.hexedit" };

/** The actions that need no answer for the webview. */
function done(action: (request: Request) => Thenable<unknown>): (request: Request) => Promise<undefined> {
  return async (request) => void (await action(request));
}

const run = (command: string, ...args: unknown[]): Thenable<unknown> =>
  vscode.commands.executeCommand(command, ...args);

async function reopen({ save, panel }: Request, viewType: string): Promise<void> {
  await run("vscode.openWith", save.uri, viewType);
  panel.dispose();
}

/** What the webview cannot do by itself. */
export const HOST_ACTIONS: Record<HostAction, (request: Request) => Promise<EditResult | undefined>> = {
  save: done(() => run("workbench.action.files.save")),
  enterKey: done(({ save }) => save.exclusively(() => save.askForKey())),
  sign: done(({ save, comparisons }) =>
    save.status?.isDirty ? run("workbench.action.files.save") : writeSave(save, { resign: true }, comparisons),
  ),
  resignForBuild: done((request) => resignForBuild(request, request.save)),
  convert: done(({ save, comparisons }) => writeSave(save, { form: save.status?.entities?.otherForm }, comparisons)),
  repair: done(({ save }) => save.exclusively(() => save.remote.repair())),
  setUp: done((request) => setUpGame(request, request.save.uri)),
  migrateToNext: done((request) => migrate(request, request.save.uri, "next")),
  migrateToLatest: done((request) => migrate(request, request.save.uri, "latest")),
  migrateToVersion: done((request) => migrate(request, request.save.uri)),
  compareWith: done((request) => compareWith(request, request.save.uri)),
  compareWithDisk: done(({ save, comparisons }) => comparisons.showUnsaved(save)),
  reload: done(async ({ save }) => {
    if (save.dirtyText) await vscode.window.showTextDocument(save.dirtyText.document);
    await run("workbench.action.files.revert");
    await save.exclusively(() => save.reload());
  }),
  overwrite: done(async ({ save, comparisons }) => {
    // Saving a text view asks for itself.
    if (save.dirtyText) return save.dirtyText.document.save();
    await writeSave(save, { overwrite: true }, comparisons);
    // There is nothing left to write, but only a save of its own makes VS Code mark the editor clean.
    return vscode.workspace.save(save.uri);
  }),
  editAsJson: done(({ save, path }) => editAsJson(save.uri, path)),
  saveScenario: done(({ save }) => saveScenario(save)),
  applyScenario: ({ save }) => applyScenario(save),
  restoreFromHistory: done((request) => restoreFromHistory(request, request.save.uri)),
  recover: done((request) => recover(request, request.save.uri)),
  salvage: done((request) => salvage(request, request.save.uri)),
  install: done((request) => installIntoGame(request, request.save.uri)),
  copyReport: done((request) => copyReport(request, request.save.uri)),
  reopenAsText: done((request) => reopen(request, "default")),
  reopenAsHex: done((request) =>
    vscode.extensions.getExtension(HEX_EDITOR.extension)
      ? reopen(request, HEX_EDITOR.viewType)
      : run("workbench.extensions.search", HEX_EDITOR.extension),
  ),
  close: done(async ({ panel }) => panel.dispose()),
  copyPath: done(({ path }) => vscode.env.clipboard.writeText(path)),
  copyValue: done(async ({ save, path }) =>
    vscode.env.clipboard.writeText((await save.remote.readable(path)).trimEnd()),
  ),
  paste: async ({ save, path }) => save.edit({ kind: "paste", path, text: await vscode.env.clipboard.readText() }),
  async pasteInside({ save, path }) {
    const text = await vscode.env.clipboard.readText();
    const { needsName } = await save.remote.additions(path);
    const name = needsName
      ? await answered(vscode.window.showInputBox({ title: "Key for the pasted value" }))
      : undefined;
    return save.edit({ kind: "add", path, name, text });
  },
  async changeType({ save, path }) {
    const names = (await save.remote.types(path)).map(({ name }) => name);
    const type = await answered(
      vscode.window.showQuickPick(names, {
        title: "Change Type",
        placeHolder: "The value is converted if nothing is lost by that",
      }),
    );
    return save.edit({ kind: "retype", path, type });
  },
  exportPicture: done(({ save, path }) => exportPicture(save, path)),
  replacePicture: ({ save, path }) => replacePicture(save, path),
  pickBaseline: done(async (request) => {
    const { save } = request;
    const other = save.baseline ? undefined : await pickOther(request, save.uri, "Show growth since");
    await save.remote.compareSizesWith(other?.source);
    save.baseline = other?.label;
    save.announce();
  }),
};
