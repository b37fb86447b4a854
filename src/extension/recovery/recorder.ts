import * as vscode from "vscode";
import { counted } from "../../core/problem";
import { inform, nameOf, showFailure } from "../messages";
import { type Remote, startWorker } from "../workers";

/** Keeps each version that the running game writes of the saves being recorded, and shows that in the status bar. */
export class Recorder {
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changes.event;
  private readonly recordings = new Map<string, { uri: vscode.Uri; remote: Remote; count: number }>();
  private status?: vscode.StatusBarItem;

  isRecording(uri: vscode.Uri): boolean {
    return this.recordings.has(uri.toString());
  }

  start(uri: vscode.Uri): void {
    if (uri.scheme !== "file") throw new Error("Only a file that the game writes can be recorded.");
    if (this.isRecording(uri)) return;
    const recorded = (): void => {
      recording.count++;
      this.announce();
    };
    // A worker of its own, since one that is busy with a large save would miss versions.
    const { remote, stop } = startWorker({ recorded });
    const recording = { uri, remote, count: 0 };
    this.recordings.set(uri.toString(), recording);
    this.announce();
    remote
      .record(uri.fsPath)
      .then(
        () => inform(`Recorded ${counted(recording.count, "version")} of ${nameOf(uri)}. They are in its history.`),
        showFailure,
      )
      .finally(() => {
        stop();
        this.recordings.delete(uri.toString());
        this.announce();
      });
  }

  /** Without `uri`, all of them. */
  async stop(uri?: vscode.Uri): Promise<void> {
    for (const [id, { remote }] of this.recordings) if (!uri || id === uri.toString()) await remote.stop();
  }

  private announce(): void {
    const recordings = [...this.recordings.values()];
    const total = recordings.reduce((sum, { count }) => sum + count, 0);
    this.status ??= vscode.window.createStatusBarItem("savewright.recording", vscode.StatusBarAlignment.Left);
    const text = `$(record) Recording ${recordings.length === 1 ? nameOf(recordings[0].uri) : counted(recordings.length, "save")}: ${total}`;
    Object.assign(this.status, {
      name: "Savewright Recording",
      text,
      tooltip: "Stop recording",
      command: "savewright.stopRecording",
    });
    if (recordings.length) this.status.show();
    else this.status.hide();
    void vscode.commands.executeCommand("setContext", "savewright.isRecording", recordings.length > 0);
    this.changes.fire();
  }

  dispose(): void {
    this.status?.dispose();
  }
}
