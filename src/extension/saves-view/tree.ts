import * as vscode from "vscode";
import type { Services } from "../services";
import { itemFor } from "./items";
import type { Shelf } from "./library";
import { type Node, type NodeOf, uriIn } from "./nodes";

export const SAVES_VIEW = "savewright.saves";

/** The Saves view: locations, their slots, and beneath each its backups and history. */
export class SavesTree implements vscode.TreeDataProvider<Node> {
  readonly onDidChangeTreeData: vscode.Event<void>;
  private view?: vscode.TreeView<Node>;

  constructor(private readonly services: Services) {
    this.onDidChangeTreeData = services.library.onDidChange;
  }

  register(): vscode.Disposable[] {
    const { library, recorder } = this.services;
    const view = vscode.window.createTreeView(SAVES_VIEW, {
      treeDataProvider: this,
      canSelectMany: true,
      showCollapseAll: true,
    });
    this.view = view;
    if (view.visible) library.follow(true);
    return [
      view,
      view.onDidChangeVisibility(({ visible }) => library.follow(visible)),
      recorder.onDidChange(() => library.refresh()),
    ];
  }

  getTreeItem(node: Node): vscode.TreeItem {
    const detail = node.kind === "version" ? node.version.file : node.kind === "note" ? node.text : "";
    // The id keeps a row expanded and selected while the game rewrites its file.
    return {
      ...itemFor(node, this.services),
      id: JSON.stringify([node.location.path, node.kind, node.resourceUri.path, detail]),
    };
  }

  async getChildren(node?: Node): Promise<Node[]> {
    const { library } = this.services;
    const shelves = await library.current();
    if (this.view) this.view.message = library.profileError && `The profile is not used. ${library.profileError}`;
    if (!node) {
      void vscode.commands.executeCommand("setContext", "savewright.hasLooked", true);
      return shelves.map(({ location }) => ({
        kind: "location",
        location,
        resourceUri: vscode.Uri.file(location.path),
      }));
    }
    const shelf = shelves.find(({ location }) => location.path === node.location.path);
    if (node.kind === "location") return shelf ? contentsOf(shelf, node) : [];
    if (node.kind === "slot") return this.copiesOf(node);
    if (node.kind !== "history") return [];
    const moments = await library.timeline(node.resourceUri.fsPath);
    const versions = moments.map(
      (version, index): Node => ({ ...node, kind: "version", version, next: moments[index + 1] }),
    );
    return versions.length
      ? versions.reverse()
      : [{ ...node, kind: "note", text: "Nothing has been overwritten or recorded." }];
  }

  private async copiesOf({ files, location, resourceUri }: NodeOf<"slot">): Promise<Node[]> {
    const slot = await this.services.library.wholeSlot(files);
    const copies = slot.copies.filter(({ role }) => role !== "main");
    return [
      ...slot.findings.map((text): Node => ({ kind: "note", text, isWarning: true, location, resourceUri })),
      ...copies.map((copy): Node => ({ kind: "copy", slot, copy, location, resourceUri: uriIn(location, copy.file) })),
      ...(location.origin === "report" ? [] : [{ kind: "history" as const, location, resourceUri }]),
    ];
  }
}

function contentsOf({ location, slots, settings, others, failure }: Shelf, { resourceUri }: Node): Node[] {
  const at = (file: string): Pick<Node, "location" | "resourceUri"> => ({
    location,
    resourceUri: uriIn(location, file),
  });
  const advice =
    location.origin === "report"
      ? "It holds no file that is named like a save."
      : "No saves yet. Save in the game, and they appear here.";
  return [
    ...(slots.length
      ? []
      : [{ kind: "note" as const, text: failure ?? advice, isWarning: !!failure, location, resourceUri }]),
    ...slots.map((files): Node => ({ kind: "slot", files, ...at(files.main) })),
    ...settings.map((file): Node => ({ kind: "settings", ...at(file) })),
    ...others.map((file): Node => ({ kind: "other", ...at(file) })),
  ];
}
