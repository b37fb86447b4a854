import { dirname } from "node:path";
import * as vscode from "vscode";
import { spelledCommand } from "../core/migration/plan";
import type { CommandLine } from "../core/profile/versions";
import { confirm } from "./messages";

/** Throws unless the workspace is trusted and the user has seen each command. One that changes is shown again. */
export async function allowCommands(
  { workspaceState }: vscode.ExtensionContext,
  profileFile: string,
  commands: CommandLine[],
): Promise<void> {
  if (!commands.length) return;
  if (!vscode.workspace.isTrusted) {
    throw new Error(
      `The profile would run ${spelledCommand(commands[0])}, and this workspace is not trusted. To allow it, run Workspaces: Manage Workspace Trust.`,
    );
  }
  const name = `allowed commands of ${profileFile}`;
  const seen = workspaceState.get<string[]>(name, []);
  const unseen = [...new Set(commands.map(spelledCommand))].filter((command) => !seen.includes(command));
  if (!unseen.length) return;
  await confirm(
    `Run ${unseen.length === 1 ? "this program" : "these programs"} from the profile?`,
    [
      ...unseen,
      `It runs in ${dirname(profileFile)} with your permissions, and gets a copy of the save and its key. You are asked again if the command changes.`,
    ],
    "Run",
  );
  await workspaceState.update(name, [...seen, ...unseen]);
}
