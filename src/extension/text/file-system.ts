import * as vscode from "vscode";
import { fingerprintOf } from "../../session/backup";
import { confirm, messageOf } from "../messages";
import type { OpenSave } from "../open-save";
import type { Lease } from "../saves";
import { writeSave } from "../saving";
import type { Services } from "../services";
import { parseTextUri, READABLE_ENDING, TEXT_SCHEME, textUri } from "../uris";

export async function editAsJson(save: vscode.Uri, path: string): Promise<void> {
  await vscode.window.showTextDocument(textUri(save, path), { preview: false, viewColumn: vscode.ViewColumn.Beside });
}

interface View extends Lease {
  uri: vscode.Uri;
  path: string;
  /** The text as of `revision`, and when that last differed. */
  content?: { revision?: number; bytes: Buffer; mtime: number };
  subscription: vscode.Disposable;
}

const BASE = "base of ";
const CLEAR_TEXT = "decrypted text on disk";

/** Readable JSON as files that VS Code's own text editor can open. Saving one writes the real save. */
export class ReadableFiles implements vscode.FileSystemProvider {
  private readonly views = new Map<string, View>();
  private readonly changes = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  readonly onDidChangeFile = this.changes.event;

  constructor(private readonly services: Services) {}

  register(): vscode.Disposable[] {
    // Hot exit restores unsaved text before the extension starts.
    for (const document of vscode.workspace.textDocuments) this.noteDirty(document, document.isDirty);
    return [
      vscode.workspace.registerFileSystemProvider(TEXT_SCHEME, this, { isCaseSensitive: true }),
      vscode.workspace.onDidOpenTextDocument((document) => this.noteDirty(document, document.isDirty)),
      vscode.workspace.onDidChangeTextDocument(({ document }) => this.noteDirty(document, document.isDirty)),
      vscode.workspace.onDidSaveTextDocument((document) => {
        this.noteDirty(document, false);
        // The saved text has a new digest, and perhaps other spellings.
        if (document.uri.scheme === TEXT_SCHEME) this.fireChanged(document.uri);
      }),
      vscode.workspace.onDidCloseTextDocument((document) => this.close(document)),
    ];
  }

  /** The save and path that a text view shows. */
  viewOf(uri: vscode.Uri): { save: OpenSave; path: string } {
    const known = this.views.get(uri.toString());
    if (known) return known;
    const { save, path } = parseTextUri(uri);
    const lease = this.services.saves.lease(save);
    const view = { ...lease, uri, path, subscription: lease.save.onDidChange(() => this.fireChanged(uri)) };
    this.views.set(uri.toString(), view);
    return view;
  }

  /** Why the view cannot be edited just now, and whether the user can lift that with `allowEditing`. */
  lockOn(uri: vscode.Uri): { reason: string; canLift?: boolean } | undefined {
    const { save } = this.viewOf(uri);
    const dirtyUri = save.dirtyText?.document.uri.toString();
    if (dirtyUri === uri.toString()) return undefined;
    if (!save.isWritable) return { reason: "it is not a file on disk" };
    if (save.status?.isDirty) return { reason: "the tree has unsaved changes" };
    if (dirtyUri) return { reason: "another JSON view of this save has unsaved changes" };
    return save.status?.isEncrypted && !save.accepted.has(CLEAR_TEXT)
      ? { reason: "the save is encrypted", canLift: true }
      : undefined;
  }

  async allowEditing(uri: vscode.Uri): Promise<void> {
    const { save } = this.viewOf(uri);
    await confirm(
      `Edit ${save.name} as text?`,
      [
        "VS Code backs up unsaved text unencrypted, so this save's content will be on disk in the clear until you save or close it.",
      ],
      "Allow Editing",
    );
    save.accepted.add(CLEAR_TEXT);
    save.announce();
  }

  async stat(uri: vscode.Uri): Promise<vscode.FileStat> {
    // VS Code asks about the folders above a file too.
    if (!uri.path.endsWith(READABLE_ENDING)) return { type: vscode.FileType.Directory, ctime: 0, mtime: 0, size: 0 };
    const { bytes, mtime } = await this.contentOf(uri);
    return {
      type: vscode.FileType.File,
      ctime: 0,
      mtime,
      size: bytes.length,
      permissions: this.lockOn(uri) && vscode.FilePermission.Readonly,
    };
  }

  async readFile(uri: vscode.Uri): Promise<Uint8Array> {
    const { bytes } = await this.contentOf(uri);
    await this.noteBase(uri, bytes);
    return bytes;
  }

  /** Remembers which text an editor was given. It outlasts a restart, during which the game may write the save. */
  private noteBase(uri: vscode.Uri, text: Buffer | undefined): Thenable<void> {
    return this.services.context.workspaceState.update(`${BASE}${uri}`, text && fingerprintOf(text));
  }

  private async isStale(uri: vscode.Uri): Promise<boolean> {
    const { save, path } = this.viewOf(uri);
    const base = this.services.context.workspaceState.get(`${BASE}${uri}`);
    return base !== undefined && base !== fingerprintOf(Buffer.from(await save.remote.readable(path)));
  }

  async writeFile(uri: vscode.Uri, content: Uint8Array): Promise<void> {
    const { save, path } = this.viewOf(uri);
    const lock = this.lockOn(uri);
    if (lock) throw vscode.FileSystemError.NoPermissions(`This view is read-only, because ${lock.reason}.`);
    // The editor's own text, since the bytes are in whatever encoding the user's settings name.
    const text = vscode.workspace.textDocuments
      .find((document) => document.uri.toString() === uri.toString() && document.isDirty)
      ?.getText();
    const request = {
      text: { path, content: text ?? new TextDecoder().decode(content) },
      isStale: await this.isStale(uri),
    };
    await writeSave(save, request, this.services.comparisons).catch((error) => {
      throw error instanceof vscode.CancellationError ? new Error("Nothing was written.") : error;
    });
    await this.noteBase(uri, Buffer.from(await save.remote.readable(path)));
  }

  private async contentOf(uri: vscode.Uri): Promise<NonNullable<View["content"]>> {
    const view = this.viewOf(uri) as View;
    const { save, path } = view;
    await save.ready;
    const revision = save.status?.revision;
    if (
      view.content &&
      (view.content.revision === revision || save.dirtyText?.document.uri.toString() === uri.toString())
    )
      return view.content;
    const text = await save.remote.readable(path).catch((error) => {
      // No editor will open, so none will close and let go of the save.
      if (!view.content && !save.dirtyText) this.release(uri);
      throw vscode.FileSystemError.Unavailable(`${save.name}, ${messageOf(error)}`);
    });
    const bytes = Buffer.from(text);
    view.content = { revision, bytes, mtime: view.content?.bytes.equals(bytes) ? view.content.mtime : Date.now() };
    return view.content;
  }

  private fireChanged(uri: vscode.Uri): void {
    this.changes.fire([{ type: vscode.FileChangeType.Changed, uri }]);
  }

  private noteDirty(document: vscode.TextDocument, isDirty: boolean): void {
    if (document.uri.scheme !== TEXT_SCHEME) return;
    const { save, path } = this.viewOf(document.uri);
    if (isDirty ? save.dirtyText : save.dirtyText?.document !== document) return;
    save.dirtyText = isDirty ? { document, path } : undefined;
    save.announce();
    if (!isDirty) save.checkDisk();
  }

  private close(document: vscode.TextDocument): void {
    if (!this.views.has(document.uri.toString())) return;
    this.noteDirty(document, false);
    if (!document.isDirty) void this.noteBase(document.uri, undefined);
    this.release(document.uri);
  }

  private release(uri: vscode.Uri): void {
    const view = this.views.get(uri.toString());
    this.views.delete(uri.toString());
    view?.subscription.dispose();
    view?.release();
  }

  watch(): vscode.Disposable {
    return new vscode.Disposable(() => undefined);
  }

  readDirectory = (): [] => [];
  createDirectory = (): void => undefined;
  delete = refuse;
  rename = refuse;
}

function refuse(): never {
  throw vscode.FileSystemError.NoPermissions("This is a view of a save. Rename or delete the save itself.");
}
