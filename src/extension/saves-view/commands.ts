import * as vscode from "vscode";
import { isZip } from "../../disk/zip";
import { compareTwo, sideFor } from "../commands/compare";
import { restoreFromHistory, sideOfVersion } from "../commands/history";
import { chosenArchive, chosenUri } from "../commands/target";
import { answered, inform } from "../messages";
import { resolveConflict } from "../recovery/conflict";
import { writeDrills } from "../recovery/drills";
import { duplicateToSlot, installIntoGame } from "../recovery/install";
import { copyReport, recover, restoreCopy } from "../recovery/recover";
import { salvage } from "../recovery/salvage";
import type { Services } from "../services";
import { asFile, sibling } from "../uris";
import { isNode, type Node, type NodeOf } from "./nodes";
import { SAVES_VIEW } from "./tree";

const run = vscode.commands.executeCommand;

/** The commands of the Saves view. Most also work from the palette, on the open save. */
export function savesViewCommands(services: Services): Record<string, (first: unknown, second: unknown) => unknown> {
  const { library, recorder, comparisons } = services;
  const show = async (uri: vscode.Uri, origin: "user" | "report"): Promise<void> => {
    await library.add(uri.fsPath, origin);
    await run(`${SAVES_VIEW}.focus`);
  };
  return {
    openBugReport: async (uri) => show(await chosenArchive(uri, "Open Bug Report"), "report"),
    async addFolder(given) {
      const options = { title: "Add Save Folder", canSelectFolders: true, canSelectFiles: false };
      await show(
        given instanceof vscode.Uri ? given : (await answered(vscode.window.showOpenDialog(options)))[0],
        "user",
      );
    },
    removeLocation: (node) => library.remove((node as Node).location),
    refreshSaves: () => library.startOver(),
    reveal: (node) => reveal(node as Node),
    install: async (uri) => installIntoGame(services, await chosenUri(uri)),
    duplicateToSlot: async (uri) => duplicateToSlot(services, await chosenUri(uri)),
    recover: async (uri) => recover(services, await chosenUri(uri)),
    salvage: async (uri) => salvage(services, await chosenUri(uri)),
    copyReport: async (node) =>
      copyReport(services, isNode(node) && node.kind === "location" ? node.location : await chosenUri(node)),
    resolveConflict: (clicked, selected) => resolveConflict(services, clicked, selected),
    writeDrills: async (uri) => writeDrills(services, await chosenUri(uri)),
    record: async (uri) => recorder.start(await chosenUri(uri)),
    stopRecording: (node) => recorder.stop(isNode(node) ? node.resourceUri : undefined),
    restore(argument) {
      const node = argument as NodeOf<"copy" | "version">;
      if (node.kind === "version") return restoreFromHistory(services, node.resourceUri, node.version);
      return restoreCopy(services, node.resourceUri, vscode.Uri.file(node.slot.main));
    },
    async compareWithMain(argument) {
      const node = argument as NodeOf<"copy" | "version">;
      const { resourceUri } = node;
      if (node.kind === "copy") return compareTwo(services, resourceUri, sibling(resourceUri, node.slot.main));
      await comparisons.show(
        await sideOfVersion(services, resourceUri, node.version),
        await sideFor(services, resourceUri),
      );
    },
    async compareWithNext(argument) {
      const { resourceUri, version, next } = argument as NodeOf<"version">;
      const later = next ? sideOfVersion(services, resourceUri, next) : sideFor(services, resourceUri);
      await comparisons.show(await sideOfVersion(services, resourceUri, version), await later);
    },
  };
}

async function reveal({ resourceUri, location }: Node): Promise<void> {
  const uri = isZip(location.path) ? vscode.Uri.file(location.path) : asFile(resourceUri);
  if (!vscode.env.remoteName) return run("revealFileInOS", uri);
  if (vscode.workspace.getWorkspaceFolder(uri)) return run("revealInExplorer", uri);
  await vscode.env.clipboard.writeText(uri.fsPath);
  inform("The file is on a remote machine, so its path is on the clipboard instead.");
}
