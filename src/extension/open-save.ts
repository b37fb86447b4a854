import * as vscode from "vscode";
import type { Step } from "../session/session";
import type { NamedKey, Source } from "../session/source";
import type { KeyRing } from "./keys";
import { nameOf, showFailure } from "./messages";
import { sourceFor, workspacePaths } from "./project";
import type { Edit, EditResult, Status, ViewStatus } from "./protocol";
import { BUG_REPORT_SCHEME } from "./uris";
import { type Remote, startWorker, withProgress } from "./workers";

/** A game writes in several steps, and only the last is worth looking at. */
const SETTLE_MILLISECONDS = 150;

/** The host's side of one open save. Its tree and its text views share it. */
export class OpenSave {
  readonly remote: Remote;
  readonly ready: Promise<void>;
  /** What the user has agreed to for this save, so that it is asked once. */
  readonly accepted = new Set<string>();
  /** The text view that has unsaved changes, and the path that it shows. */
  dirtyText?: { document: vscode.TextDocument; path: string };
  baseline?: string;
  private latest?: Status;
  private typedKeys: NamedKey[] = [];
  private queue: Promise<unknown> = Promise.resolve();
  private readonly changes = new vscode.EventEmitter<void>();
  private readonly steps = new vscode.EventEmitter<Step & { label: string }>();
  readonly onDidChange = this.changes.event;
  readonly onDidEdit = this.steps.event;
  private readonly disposables: vscode.Disposable[] = [this.changes, this.steps];

  constructor(
    readonly uri: vscode.Uri,
    private readonly keyRing: KeyRing,
    backupFile?: string,
  ) {
    const { remote, stop } = startWorker({
      changed: (status) => {
        this.latest = status;
        this.changes.fire();
      },
    });
    this.remote = remote;
    this.disposables.push({ dispose: stop });
    this.ready = this.exclusively(async () => remote.open(await this.source(), backupFile));
    this.ready.catch(showFailure);
    if (this.isWritable) this.watch();
  }

  get name(): string {
    return nameOf(this.uri);
  }

  get isWritable(): boolean {
    return this.uri.scheme === "file";
  }

  /** Undefined until the save has been opened. */
  get status(): ViewStatus | undefined {
    const isReported = this.uri.scheme === BUG_REPORT_SCHEME;
    const readOnly = isReported
      ? "This save is part of a bug report, so it is read-only."
      : !this.isWritable
        ? "This is not a file on disk, so it is read-only. Use Save As to make a copy."
        : this.dirtyText && "The JSON view has unsaved changes, so the tree is read-only. Save or revert them there.";
    return this.latest && { ...this.latest, name: this.name, readOnly, isReported, baseline: this.baseline };
  }

  announce(): void {
    this.changes.fire();
  }

  async source(): Promise<Source> {
    return sourceFor(this.uri, [...this.typedKeys, ...(await this.keyRing.all())]);
  }

  /** The save with its unsaved changes, from whichever view has them. */
  async editedSource(): Promise<Source> {
    const { dirtyText, remote } = this;
    const bytes = await (dirtyText
      ? remote.bytesWithText(dirtyText.path, dirtyText.document.getText())
      : remote.currentBytes());
    return { ...(await this.source()), bytes };
  }

  /** Loading and saving take turns, so that our own write is never mistaken for the game's. */
  exclusively<Result>(action: () => Promise<Result>): Promise<Result> {
    const result = this.queue.then(action);
    this.queue = result.catch(() => undefined);
    return result;
  }

  async edit(edit: Edit, revision?: number): Promise<EditResult> {
    const readOnly = this.status?.readOnly;
    if (readOnly) throw new Error(readOnly);
    const { step, ...result } = await this.remote.edit(edit, revision);
    if (step) this.steps.fire({ ...step, label: `${edit.kind} ${"path" in edit ? edit.path : ""}` });
    return result;
  }

  /** Drops all edits and shows what is on disk. Call it within `exclusively`. */
  async reload(): Promise<void> {
    this.accepted.clear();
    await this.remote.open(await this.source());
  }

  /** Takes up a changed profile or key ring. Call it within `exclusively`. */
  async reinterpret(): Promise<void> {
    await this.remote.reinterpret(await this.source());
  }

  /** Call it within `exclusively`. */
  async askForKey(): Promise<void> {
    const search = this.remote.projectKeyFor(await this.source(), workspacePaths());
    const found = await withProgress("Looking for the key in the project", search);
    this.typedKeys = [await this.keyRing.ask(this.name, found)];
    await this.reinterpret();
    await this.rememberKey();
  }

  async rememberKey(): Promise<void> {
    if (this.typedKeys.length === 0) return;
    const working = await this.remote.workingKeys();
    for (const key of working) await this.keyRing.remember(key);
    this.typedKeys = this.typedKeys.filter(({ secret }) => !working.some((key) => key.secret === secret));
  }

  private watch(): void {
    // The whole folder: a glob would miss names with brackets, and fs.watch falls silent after the game's first rename.
    const folder = vscode.Uri.joinPath(this.uri, "..");
    const watcher = vscode.workspace.createFileSystemWatcher(new vscode.RelativePattern(folder, "*"));
    let timer: NodeJS.Timeout | undefined;
    const settle = (changed: vscode.Uri): void => {
      const hasSidecar = this.latest?.hasSidecar;
      if (nameOf(changed).toLowerCase() !== this.name.toLowerCase() && !hasSidecar) return;
      clearTimeout(timer);
      timer = setTimeout(() => {
        this.checkDisk();
        if (hasSidecar) this.exclusively(() => this.reinterpret()).catch(showFailure);
      }, SETTLE_MILLISECONDS);
    };
    for (const event of [watcher.onDidChange, watcher.onDidCreate, watcher.onDidDelete]) event(settle);
    this.disposables.push(watcher, { dispose: () => clearTimeout(timer) });
  }

  checkDisk(): void {
    if (!this.isWritable) return;
    this.exclusively(async () => this.remote.followDisk(await this.source(), this.dirtyText !== undefined)).catch(
      showFailure,
    );
  }

  dispose(): void {
    for (const disposable of this.disposables) disposable.dispose();
  }
}
