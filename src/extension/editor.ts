import type { BirpcReturn } from "birpc";
import * as vscode from "vscode";
import { offerAssociations } from "./commands/associations";
import { redirectGitDiff } from "./git-diff";
import { showFailure } from "./messages";
import type { OpenSave } from "./open-save";
import { connectPanel } from "./panel";
import type { ViewApi } from "./protocol";
import { writeSave } from "./saving";
import type { Services } from "./services";

interface SaveDocument extends vscode.CustomDocument {
  readonly save: OpenSave;
}

export interface ShownSave {
  save: OpenSave;
  panel: vscode.WebviewPanel;
  view: BirpcReturn<ViewApi, object>;
}

/** VS Code's side of the custom editor: undo, dirty state, saving, reverting and hot exit. */
export class SaveEditor implements vscode.CustomEditorProvider<SaveDocument> {
  private readonly edits = new vscode.EventEmitter<vscode.CustomDocumentEditEvent<SaveDocument>>();
  readonly onDidChangeCustomDocument = this.edits.event;
  private readonly shown = new Set<ShownSave>();

  constructor(private readonly services: Services) {}

  get active(): ShownSave | undefined {
    return [...this.shown].find(({ panel }) => panel.active);
  }

  /** Returns at once: the view shows progress while the worker opens the file. */
  openCustomDocument(uri: vscode.Uri, { backupId }: vscode.CustomDocumentOpenContext): SaveDocument {
    const { save, release } = this.services.saves.lease(uri, backupId);
    const subscription = save.onDidEdit(({ from, to, label }) =>
      this.edits.fire({ document, label, undo: () => save.remote.goTo(from), redo: () => save.remote.goTo(to) }),
    );
    const document: SaveDocument = {
      uri,
      save,
      dispose() {
        subscription.dispose();
        // A text view may keep the save open, and must not inherit edits that were just discarded.
        if (save.status?.isDirty) save.exclusively(() => save.reload()).catch(() => undefined);
        release();
      },
    };
    save.ready.then(() => offerAssociations(this.services.context, save)).catch(() => undefined);
    return document;
  }

  resolveCustomEditor({ save }: SaveDocument, panel: vscode.WebviewPanel): void {
    const shown = { save, panel, view: connectPanel(panel, save, this.services) };
    this.shown.add(shown);
    const offerCommands = (): unknown =>
      vscode.commands.executeCommand("setContext", "savewright.canSalvage", !!this.active?.save.status?.canSalvage);
    const subscription = save.onDidChange(offerCommands);
    panel.onDidChangeViewState(offerCommands);
    offerCommands();
    panel.onDidDispose(() => {
      subscription.dispose();
      this.shown.delete(shown);
    });
    redirectGitDiff(shown, this.shown, this.services).catch(showFailure);
  }

  async saveCustomDocument({ save }: SaveDocument): Promise<void> {
    try {
      // VS Code marks the editor clean afterwards, even if it was edited or undone while the file was being written.
      do await writeSave(save, {}, this.services.comparisons);
      while (save.status?.isDirty);
    } catch (error) {
      // It says nothing when an auto save fails, and does not say whether this is one.
      if (vscode.workspace.getConfiguration("files", save.uri).get("autoSave") !== "off") showFailure(error);
      throw error;
    }
  }

  saveCustomDocumentAs({ save }: SaveDocument, target: vscode.Uri): Promise<void> {
    return writeSave(save, { target }, this.services.comparisons);
  }

  revertCustomDocument({ save }: SaveDocument): Promise<void> {
    return save.exclusively(() => save.reload());
  }

  async backupCustomDocument(
    { save }: SaveDocument,
    { destination }: vscode.CustomDocumentBackupContext,
  ): Promise<vscode.CustomDocumentBackup> {
    await save.ready;
    await save.remote.backUp(destination.fsPath);
    return {
      id: destination.fsPath,
      delete: () => vscode.workspace.fs.delete(vscode.Uri.file(destination.fsPath)).then(undefined, () => undefined),
    };
  }
}
