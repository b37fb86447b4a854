import { basename } from "node:path";
import * as vscode from "vscode";
import type { Goal } from "../../core/migration/plan";
import { printable } from "../../core/readable/format";
import { kindOf } from "../../session/channel";
import type { Prepared, Route } from "../../session/migration-jobs";
import type { Source } from "../../session/source";
import { allowCommands } from "../consent";
import { answered, confirm, inform, messageOf, nameOf, plain, showFailure } from "../messages";
import { migrateArchive } from "../migration/archive";
import { declareStep, draftMigration } from "../migration/declaring";
import { reports } from "../reports";
import type { Services } from "../services";
import { openInEditor } from "../uris";
import { runJob, stoppable } from "../workers";
import { openProfile } from "./profile";
import { chosenUri } from "./target";

/** Writes a later version of a save as a new file beside it, and opens that. With no `goal`, the user picks one. */
export async function migrate(services: Services, uri: vscode.Uri, goal?: Goal, previews = false): Promise<void> {
  const name = nameOf(uri);
  const source = await savedSource(services, uri);
  try {
    await runJob(async (remote, slowly) => {
      const title = `Migrating ${name}`;
      let route = await slowly(title, remote.planMigration(source, goal ?? "latest"));
      if (!route.stops.length) {
        const message = `${name} is at version ${route.from}, so there is nothing to migrate.`;
        return offerToDeclare(services, uri, vscode.window.showInformationMessage, plain(message));
      }
      if (goal === undefined) route = await remote.planMigration(source, await chooseVersion(route));
      await allowCommands(services.context, source.profileFile as string, route.commands);
      const work = remote.prepareMigration(route.commands);
      const result = await (route.commands.length ? stoppable(title, work, remote) : slowly(title, work));
      if ("failure" in result) {
        await reports.show(`Failed migration of ${name}.txt`, [printable(result.failure), "", ...result.details]);
        throw new Error(`${name}: ${result.failure}`);
      }
      await review(name, result, previews, () => slowly(title, remote.previewMigration()));
      await remote.writeMigration();
      await openInEditor(vscode.Uri.file(result.target));
      inform([`Wrote ${basename(result.target)}: version ${route.from} to ${result.to}.`, ...result.notes].join(" "));
    });
  } catch (error) {
    if (kindOf(error) !== "no-migration") throw error;
    offerToDeclare(services, uri, vscode.window.showErrorMessage, messageOf(error).replace(uri.fsPath, plain(name)));
  }
}

/** The save as it is on disk, once unsaved changes are there too and it has its key. */
async function savedSource({ saves }: Services, uri: vscode.Uri): Promise<Source> {
  if (uri.scheme !== "file") throw new Error("Only a file on disk can be migrated. Use Save As first.");
  const { save, release } = saves.lease(uri);
  try {
    await save.ready;
    if (save.status?.isDirty || save.dirtyText) {
      await confirm(
        `Save ${save.name} first?`,
        ["It has unsaved changes, and a migration reads the file on disk."],
        "Save and Migrate",
      );
      if (!(await (save.dirtyText?.document.save() ?? vscode.workspace.save(uri))))
        throw new vscode.CancellationError();
    }
    if (save.status?.needsKey) await save.exclusively(() => save.askForKey());
    return await save.source();
  } finally {
    release();
  }
}

async function chooseVersion({ from, stops }: Route): Promise<Goal> {
  const items = stops.map((version) => ({
    label: String(version),
    description: version === stops.at(-1) ? "latest" : "",
    version,
  }));
  return (await answered(vscode.window.showQuickPick(items, { title: `Migrate from Version ${from} to` }))).version;
}

/** Throws a cancellation unless the result may be written. With nothing in doubt, it asks only after a preview. */
async function review(
  name: string,
  { to, target, concerns }: Prepared,
  previews: boolean,
  preview: () => Promise<string[]>,
): Promise<void> {
  const question = plain(`Migrate ${name} to version ${to}?`);
  if (!previews) {
    if (!concerns.length) return;
    const detail = concerns.map(printable).join("\n\n");
    const answer = await answered(
      vscode.window.showWarningMessage(question, { modal: true, detail }, "Migrate", "Preview"),
    );
    if (answer === "Migrate") return;
  }
  await reports.show(`Preview of ${basename(target)}.diff`, await preview());
  await answered(vscode.window.showInformationMessage(question, "Migrate"));
  if (previews && concerns.length) await confirm(question, concerns, "Migrate");
}

function offerToDeclare(
  services: Services,
  uri: vscode.Uri,
  show: (message: string, ...buttons: string[]) => Thenable<string | undefined>,
  message: string,
): void {
  const actions: Record<string, () => Promise<void>> = {
    "Write a Step": () => declareStep(services, uri),
    "Draft from a Newer Save…": () => draftMigration(services, uri, undefined),
    "Open Profile": () => openProfile(uri),
  };
  void show(message, ...Object.keys(actions)).then((answer) =>
    answer ? actions[answer]().catch(showFailure) : undefined,
  );
}

export function migrationCommands(services: Services): Record<string, (first: unknown, second: unknown) => unknown> {
  return {
    migrateToNext: async (uri) => migrate(services, await chosenUri(uri), "next"),
    migrateToLatest: async (uri) => migrate(services, await chosenUri(uri), "latest"),
    migrateToVersion: async (uri) => migrate(services, await chosenUri(uri)),
    previewMigration: async (uri) => migrate(services, await chosenUri(uri), "latest", true),
    migrateArchive: (uri) => migrateArchive(services, uri),
    draftMigration: (clicked, selected) => draftMigration(services, clicked, selected),
  };
}
