import * as vscode from "vscode";
import { answered } from "../messages";
import { parseTextUri, TEXT_SCHEME } from "../uris";

/** The save that the active tab shows, in whatever editor. */
export function activeUri(): vscode.Uri | undefined {
  const { uri } = (vscode.window.tabGroups.activeTabGroup.activeTab?.input ?? {}) as { uri?: vscode.Uri };
  return uri?.scheme === TEXT_SCHEME ? parseTextUri(uri).save : uri;
}

/** A menu passes a URI, or in Source Control something that has one; the palette passes nothing. */
export async function chosenUri(argument: unknown): Promise<vscode.Uri> {
  const given =
    argument instanceof vscode.Uri ? argument : (argument as { resourceUri?: vscode.Uri } | undefined)?.resourceUri;
  return given ?? activeUri() ?? (await answered(vscode.window.showOpenDialog({ title: "Choose a Save" })))[0];
}
