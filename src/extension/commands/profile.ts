import * as vscode from "vscode";
import { globFor, PROFILE_NAME } from "../../core/profile/names";
import { inform, nameOf } from "../messages";
import { profileFor, profilePath, projectFolder, workspacePaths } from "../project";
import type { Services } from "../services";
import { runJob } from "../workers";

function starterProfile(save: vscode.Uri | undefined): string {
  const pattern = save ? globFor(nameOf(save)) : "slot_*.json";
  return `{
  "saves": [
    {
      "files": [${JSON.stringify(pattern)}],
      // The version that the game writes now, and a step from each older one. For example:
      // "version": { "current": 2 },
      // "migrations": [
      //   { "from": 1, "to": 2, "patch": [{ "op": "move", "from": "/body/coins", "path": "/body/gold" }] }
      // ]
    }
  ]
}
`;
}

/** Opens the workspace's profile, first writing a starter if there is none. */
export async function openProfile(save: vscode.Uri | undefined): Promise<void> {
  const uri = vscode.Uri.file(profilePath(save));
  if (!profileFor(save)) await vscode.workspace.fs.writeFile(uri, Buffer.from(starterProfile(save)));
  await vscode.window.showTextDocument(uri);
}

/** Learns the game's format, checksum, version and classes from a good save and the workspace, and shows the profile that says so. */
export async function setUpGame({ saves }: Services, uri: vscode.Uri): Promise<void> {
  const profileFile = profilePath(uri);
  const { save, release } = saves.lease(uri);
  try {
    await save.ready;
    // A digest that no recipe explains may only lack the key that the project has.
    const hasKeyAtHand =
      save.status?.keyMayHelp && (await save.remote.projectKeyFor(await save.source(), workspacePaths()));
    if (save.status?.needsKey || hasKeyAtHand) await save.exclusively(() => save.askForKey());
    const source = await save.source();
    const sentences = await runJob((remote, slowly) =>
      slowly(`Learning from ${save.name}`, remote.setUp(source, profileFile, projectFolder(uri))),
    );
    saves.reinterpretAll();
    await vscode.window.showTextDocument(vscode.Uri.file(profileFile), { viewColumn: vscode.ViewColumn.Beside });
    inform(sentences.join(" ").replaceAll(profileFile, PROFILE_NAME));
  } finally {
    release();
  }
}
