import * as vscode from "vscode";
import { registerCommands } from "./commands";
import { Comparisons } from "./comparisons";
import { SaveEditor } from "./editor";
import { KeyRing } from "./keys";
import { ArchiveTests } from "./migration/archive-tests";
import { reports } from "./migration/reports";
import { registerProfileDiagnostics } from "./profile-diagnostics";
import { Saves } from "./saves";
import { registerFeedback } from "./text/feedback";
import { ReadableFiles } from "./text/file-system";
import { registerLanguage } from "./text/language";
import { VIEW_TYPE } from "./uris";

/** Only registers: no worker starts and no file is read until a save, the profile or the Test Explorer is opened. */
export function activate(context: vscode.ExtensionContext): void {
  const services = { context, saves: new Saves(new KeyRing(context.secrets)), comparisons: new Comparisons() };
  const [editor, files] = [new SaveEditor(services), new ReadableFiles(services)];
  context.subscriptions.push(
    services.saves,
    vscode.window.registerCustomEditorProvider(VIEW_TYPE, editor),
    ...services.comparisons.register(),
    ...files.register(),
    ...registerFeedback(files),
    ...registerLanguage(files),
    ...registerProfileDiagnostics(),
    ...reports.register(),
    ...new ArchiveTests(services).register(),
    ...registerCommands(services, editor, files),
  );
}
