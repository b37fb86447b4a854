import * as vscode from "vscode";
import { registerCommands } from "./commands";
import { Comparisons } from "./comparisons";
import { SaveEditor } from "./editor";
import { KeyRing } from "./keys";
import { ArchiveTests } from "./migration/archive-tests";
import { registerProfileDiagnostics } from "./profile-diagnostics";
import { watchProfile } from "./project";
import { Recorder } from "./recovery/recorder";
import { reports } from "./reports";
import { locateSamples } from "./samples";
import { Saves } from "./saves";
import { Library } from "./saves-view/library";
import { registerReportFiles } from "./saves-view/report-files";
import { SavesTree } from "./saves-view/tree";
import { registerFeedback } from "./text/feedback";
import { ReadableFiles } from "./text/file-system";
import { registerLanguage } from "./text/language";
import { VIEW_TYPE } from "./uris";
import { stopPrograms } from "./workers";

/** Only registers: no worker starts and no file is read until a save, the profile, the Saves view or the Test Explorer is opened. */
export function activate(context: vscode.ExtensionContext): void {
  locateSamples(context);
  const keyRing = new KeyRing(context.secrets);
  const library = new Library(context.workspaceState, keyRing);
  const services = {
    context,
    saves: new Saves(keyRing),
    comparisons: new Comparisons(),
    library,
    recorder: new Recorder(),
  };
  const [editor, files] = [new SaveEditor(services), new ReadableFiles(services)];
  const tests = new ArchiveTests(services);
  context.subscriptions.push(
    services.saves,
    services.recorder,
    library,
    ...new SavesTree(services).register(),
    registerReportFiles(library),
    vscode.window.registerCustomEditorProvider(VIEW_TYPE, editor),
    ...services.comparisons.register(),
    ...files.register(),
    ...registerFeedback(files),
    ...registerLanguage(files),
    ...registerProfileDiagnostics(),
    ...reports.register(),
    tests,
    ...watchProfile((hasProfile) => {
      void vscode.commands.executeCommand("setContext", "savewright.hasProfile", hasProfile);
      tests.update(hasProfile);
    }),
    ...registerCommands(services, editor, files),
  );
}

export const deactivate = stopPrograms;
