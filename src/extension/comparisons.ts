import * as vscode from "vscode";
import { fenced, printable } from "../core/readable/format";
import type { Compared } from "../session/jobs";
import type { Source } from "../session/source";
import { inform, nameOf } from "./messages";
import type { OpenSave } from "./open-save";
import { COMPARE_SCHEME, READABLE_ENDING } from "./uris";
import { runJob } from "./workers";

export interface Side {
  label: string;
  source: Source;
  /** Lines for the top of its text. */
  remarks?: string[];
}

interface Shown {
  sides: [Side, Side];
  uris: vscode.Uri[];
  compared: Compared;
}

const HIDE_SETTING = "savewright.compare.hideDigestsAndTimestamps";
const hidesVolatile = (): boolean => vscode.workspace.getConfiguration().get(HIDE_SETTING, true);

/** Shows two saves in VS Code's diff editor, as readable JSON. */
export class Comparisons implements vscode.TextDocumentContentProvider {
  private readonly shown = new Map<string, Shown>();
  private readonly changes = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changes.event;

  register(): vscode.Disposable[] {
    return [
      vscode.workspace.registerTextDocumentContentProvider(COMPARE_SCHEME, this),
      vscode.workspace.onDidCloseTextDocument(
        ({ uri }) => uri.scheme === COMPARE_SCHEME && this.shown.delete(uri.authority),
      ),
    ];
  }

  provideTextDocumentContent(uri: vscode.Uri): string {
    const { compared, sides } = this.shown.get(uri.authority) ?? {};
    if (!compared || !sides) return "// Comparisons are not kept across restarts. Run the command again.\n";
    const [text, { remarks = [] }] = uri.query === "left" ? [compared.left, sides[0]] : [compared.right, sides[1]];
    return remarks.map((remark) => `// ${printable(remark)}\n`).join("") + text;
  }

  async show(left: Side, right: Side): Promise<void> {
    const id = crypto.randomUUID();
    const uris = [left, right].map(({ source }, index) =>
      vscode.Uri.from({
        scheme: COMPARE_SCHEME,
        authority: id,
        path: `/${nameOf(vscode.Uri.file(source.file))}${READABLE_ENDING}`,
        query: index ? "right" : "left",
      }),
    );
    const compared = await compare(left, right);
    this.shown.set(id, { sides: [left, right], uris, compared });
    await vscode.commands.executeCommand("vscode.diff", ...uris, `${left.label} ↔ ${right.label}`, { preview: false });
    if (compared.changes.length === 0)
      inform(`The two saves hold the same values${hidesVolatile() ? ", apart from any digests and timestamps" : ""}.`);
  }

  async showUnsaved(save: OpenSave): Promise<void> {
    await this.show(
      { label: `${save.name} (on disk)`, source: await save.source() },
      { label: `${save.name} (yours)`, source: await save.editedSource() },
    );
  }

  async setHiding(hides: boolean): Promise<void> {
    await vscode.workspace.getConfiguration().update(HIDE_SETTING, hides, vscode.ConfigurationTarget.Global);
    for (const shown of this.shown.values()) {
      shown.compared = await compare(...shown.sides, hides);
      for (const uri of shown.uris) this.changes.fire(uri);
    }
  }

  /** Puts the changes of the active comparison on the clipboard, as a Markdown code block for a ticket. */
  async copyChanges(): Promise<void> {
    const shown = this.shown.get(vscode.window.activeTextEditor?.document.uri.authority ?? "");
    if (!shown) throw new Error("No comparison is open. Run Savewright: Compare With… first.");
    const lines = [`${shown.sides[0].label} → ${shown.sides[1].label}`, ...shown.compared.changes];
    await vscode.env.clipboard.writeText(fenced(lines));
    inform("The list of changes is on the clipboard.");
  }
}

function compare(left: Side, right: Side, hides = hidesVolatile()): Promise<Compared> {
  return runJob((remote, slowly) => slowly("Comparing saves", remote.compare(left.source, right.source, hides)));
}
