import { basename } from "node:path";
import * as vscode from "vscode";
import type { Goal } from "../../core/migration/migrate";
import { kindOf } from "../../session/channel";
import { confirm, inform, messageOf, nameOf } from "../messages";
import type { Services } from "../services";
import { openInEditor } from "../uris";
import { runJob } from "../workers";
import { openProfile } from "./profile";
import { chosenUri } from "./target";

/** Writes a later version of a save as a new file beside it, and opens that. */
export async function migrate(services: Services, uri: vscode.Uri, goal: Goal): Promise<void> {
  if (uri.scheme !== "file") throw new Error("Only a file on disk can be migrated. Use Save As first.");
  const { save, release } = services.saves.lease(uri);
  try {
    await save.ready;
    if (save.status?.isDirty || save.dirtyText) {
      await confirm(
        `Save ${save.name} first?`,
        ["It has unsaved changes, and a migration reads the file on disk."],
        "Save and Migrate",
      );
      if (!(await (save.dirtyText?.document.save() ?? vscode.workspace.save(uri)))) return;
    }
    if (save.status?.needsKey) await save.exclusively(() => save.askForKey());
    const source = await save.source();
    await runJob(async (remote, slowly) => {
      const { from, to, target, concerns, notes } = await slowly(
        `Migrating ${save.name}`,
        remote.planMigration(source, goal),
      );
      if (from === to) return inform(`${save.name} is at version ${from}, so there is nothing to migrate.`);
      if (concerns.length) await confirm(`Migrate ${save.name} to version ${to}?`, concerns, "Migrate");
      await remote.writeMigration();
      await openInEditor(vscode.Uri.file(target));
      inform([`Wrote ${basename(target)}: version ${from} to ${to}.`, ...notes].join(" "));
    });
  } catch (error) {
    if (kindOf(error) !== "no-migration") throw error;
    const message = messageOf(error).replace(uri.fsPath, nameOf(uri));
    void vscode.window.showErrorMessage(message, "Open Profile").then((answer) => answer && openProfile(uri));
  } finally {
    release();
  }
}

export function migrationCommands(services: Services): Record<string, (first: unknown, second: unknown) => unknown> {
  return {
    migrateToNext: async (uri) => migrate(services, await chosenUri(uri), "next"),
    migrateToLatest: async (uri) => migrate(services, await chosenUri(uri), "latest"),
  };
}
