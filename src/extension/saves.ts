import * as vscode from "vscode";
import type { Source } from "../session/source";
import type { KeyRing } from "./keys";
import { showFailure } from "./messages";
import { OpenSave } from "./open-save";
import { sourceFor } from "./project";

export interface Lease {
  readonly save: OpenSave;
  release(): void;
}

/** The saves that are open in any view. Each lives for as long as someone holds a lease on it. */
export class Saves {
  private readonly open = new Map<string, { save: OpenSave; leases: number }>();
  private profileWatch?: vscode.Disposable;

  constructor(readonly keyRing: KeyRing) {
    keyRing.onDidChange(() => this.reinterpretAll());
  }

  find(uri: vscode.Uri): OpenSave | undefined {
    return this.open.get(uri.toString())?.save;
  }

  lease(uri: vscode.Uri, backupFile?: string): Lease {
    const id = uri.toString();
    const existing = this.open.get(id);
    const held = existing ?? { save: new OpenSave(uri, this.keyRing, backupFile), leases: 0 };
    const { save } = held;
    if (existing && backupFile)
      save.exclusively(async () => save.remote.open(await save.source(), backupFile)).catch(showFailure);
    this.open.set(id, held);
    held.leases++;
    this.profileWatch ??= this.watchProfiles();
    return {
      save,
      release: () => {
        if (--held.leases > 0) return;
        this.open.delete(id);
        save.dispose();
      },
    };
  }

  /** How to open `uri` as it is on disk, with any key that was typed for it. */
  async sourceOf(uri: vscode.Uri): Promise<Source> {
    return this.find(uri)?.source() ?? sourceFor(uri, await this.keyRing.all());
  }

  /** Throws if replacing the file would leave edits that belong to its old content. */
  checkSaved(uri: vscode.Uri): void {
    const open = this.find(uri);
    if (open?.status?.isDirty || open?.dirtyText)
      throw new Error(`${open.name} has unsaved changes. Save or revert them first.`);
  }

  reinterpretAll(): void {
    for (const { save } of this.open.values()) save.exclusively(() => save.reinterpret()).catch(showFailure);
  }

  private watchProfiles(): vscode.Disposable {
    const watcher = vscode.workspace.createFileSystemWatcher("**/savewright*.json");
    for (const event of [watcher.onDidChange, watcher.onDidCreate, watcher.onDidDelete])
      event(() => this.reinterpretAll());
    return watcher;
  }

  dispose(): void {
    this.profileWatch?.dispose();
    for (const { save } of this.open.values()) save.dispose();
  }
}
