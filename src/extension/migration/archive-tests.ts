import { basename, dirname, relative } from "node:path";
import * as vscode from "vscode";
import { detailsOf } from "../../core/migration/reports";
import { PROFILE_NAME } from "../../core/profile/names";
import { printable } from "../../core/readable/format";
import { isZip } from "../../disk/zip";
import { messageOf, showFailure } from "../messages";
import { profileFor } from "../project";
import type { Services } from "../services";
import { runJob } from "../workers";
import { runArchive } from "./running";

/** The Test Explorer draws `$(name)` in a label as an icon. */
const label = (text: string): string => printable(text).replaceAll("$(", "\\$(");

const childrenOf = (collection: vscode.TestItemCollection): vscode.TestItem[] =>
  Array.from(collection, ([, item]) => item);

/** One test for each save in the profile's archives: does it reach the latest version? Nothing is written. */
export class ArchiveTests {
  private controller?: vscode.TestController;
  private isShown = false;
  /** Each archive's item, and the profile that names it. */
  private readonly profiles = new WeakMap<vscode.TestItem, string>();

  constructor(private readonly services: Services) {}

  dispose(): void {
    this.controller?.dispose();
  }

  /** A workspace without a profile gets no Testing view from us, and no file is read until that view asks. */
  update(hasProfile: boolean): void {
    if (this.isShown) void this.discover();
    if (this.controller || !hasProfile) return;
    this.controller = vscode.tests.createTestController("savewright.archive", "Save migrations");
    this.controller.resolveHandler = () => this.discover();
    this.controller.refreshHandler = () => this.discover();
    this.controller.createRunProfile(
      "Migrate to latest",
      vscode.TestRunProfileKind.Run,
      (request, token) => this.run(request, token).catch(showFailure),
      true,
    );
  }

  private async discover(): Promise<void> {
    this.isShown = true;
    const files = new Set((vscode.workspace.workspaceFolders ?? []).flatMap(({ uri }) => profileFor(uri) ?? []));
    const items = await Promise.all([...files].map((file) => this.itemsOf(file)));
    this.controller?.items.replace(items.flat());
  }

  private async itemsOf(profileFile: string): Promise<vscode.TestItem[]> {
    const controller = this.controller as vscode.TestController;
    try {
      return (await runJob((remote) => remote.listArchives(profileFile))).map(({ path, saves }) => {
        const archive = controller.createTestItem(path, label(relative(dirname(profileFile), path) || basename(path)));
        const uriOf = (file: string): vscode.Uri => vscode.Uri.file(isZip(path) ? path : file);
        archive.children.replace(
          saves.map(({ file, within }) =>
            controller.createTestItem(file, label(within ?? basename(file)), uriOf(file)),
          ),
        );
        this.profiles.set(archive, profileFile);
        return archive;
      });
    } catch (error) {
      const item = controller.createTestItem(profileFile, PROFILE_NAME, vscode.Uri.file(profileFile));
      item.error = messageOf(error);
      return [item];
    }
  }

  private async run(request: vscode.TestRunRequest, token: vscode.CancellationToken): Promise<void> {
    const controller = this.controller as vscode.TestController;
    if (!this.isShown) await this.discover();
    const names = (items: readonly vscode.TestItem[], test: vscode.TestItem): boolean =>
      items.some(({ id }) => id === test.id || id === test.parent?.id);
    const isWanted = (test: vscode.TestItem): boolean =>
      (!request.include || names(request.include, test)) && !names(request.exclude ?? [], test);
    const run = controller.createTestRun(request);
    try {
      for (const archive of childrenOf(controller.items)) {
        const tests = childrenOf(archive.children).filter(isWanted);
        if (tests.length && !token.isCancellationRequested) await this.runArchive(archive, tests, run, token);
      }
    } finally {
      run.end();
    }
  }

  private runArchive(
    archive: vscode.TestItem,
    tests: vscode.TestItem[],
    run: vscode.TestRun,
    token: vscode.CancellationToken,
  ): Promise<void> {
    const profileFile = this.profiles.get(archive) as string;
    for (const test of tests) run.enqueued(test);
    const request = { goal: "latest", output: "nowhere" as const, files: tests.map(({ id }) => id) };
    return runJob(async (remote) => {
      await remote.listArchives(profileFile, [archive.id]);
      await runArchive(this.services, remote, profileFile, request, token, (outcome) => {
        const test = archive.children.get(outcome.file);
        if (!test) return;
        const [details, milliseconds] = [detailsOf(outcome), outcome.seconds * 1000];
        for (const line of details) run.appendOutput(`${printable(test.label)}: ${line}\r\n`, undefined, test);
        if (outcome.status === "failed") run.failed(test, new vscode.TestMessage(details.join("\n")), milliseconds);
        else run.passed(test, milliseconds);
      });
    });
  }
}
