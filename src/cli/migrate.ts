import { statSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { dirname } from "node:path";
import type { Migrated } from "../core/migration/migrate";
import type { Outcome } from "../core/migration/outcome";
import { archiveReport, junitReport, previewOf } from "../core/migration/reports";
import { describeError, type SaveError } from "../core/problem";
import { openSave } from "../core/save/open";
import { type ArchiveOptions, ArchiveRun, archivedSaves } from "../disk/archive";
import type { Found } from "../disk/collect";
import { writeDurably } from "../disk/durable";
import { diskError } from "../disk/errors";
import { ProjectFolder } from "../disk/project";
import { type CommonOptions, EXIT, exitCodeFor, openOptions, profileFor } from "./context";
import { printJsonLine, printLine, say, tell } from "./terminal";

export { draft } from "./draft";

export interface MigrateOptions extends CommonOptions {
  to: string;
  output?: string;
  inPlace?: boolean;
  dryRun?: boolean;
  json?: boolean;
  junit?: string;
  force?: boolean;
  allowCommands?: boolean;
}

const INTERRUPTED = 130;

export async function migrate(paths: string[], options: MigrateOptions): Promise<number> {
  const profile = await profileFor(options);
  const saves = paths.flatMap((path) => archivedSaves(path, profile, options.output));
  const isOneFile = paths.length === 1 && saves[0].within === undefined;
  const signal = interruption();
  const outcomes: Outcome[] = [];
  let exitCode: number = EXIT.fine;
  const progress = (text: string): unknown =>
    !isOneFile && process.stderr.isTTY && process.stderr.write(`\r\u001b[K${text}`);
  const report = (outcome: Outcome, error?: SaveError, migrated?: Migrated): void => {
    progress("");
    outcomes.push(outcome);
    if (error) exitCode = Math.max(exitCode, exitCodeFor(error));
    show(outcome, error, options);
    if (isOneFile && options.dryRun && !options.json && migrated?.steps.length) previewOf(migrated).forEach(printLine);
    progress(`${outcomes.length} of ${saves.length}`);
  };
  const project = new ProjectFolder(profile?.file, { allowed: options.allowCommands, signal });
  const open = async ({ file, read }: Found) => openSave(read(), openOptions(file, profile, options));
  const run = new ArchiveRun(
    { ...options, goal: options.to, output: outputOf(options, isOneFile) },
    { project, open, report, signal },
  );
  await run.migrate(saves);
  progress("");
  if (!isOneFile) for (const line of ["", ...archiveReport(outcomes)]) (options.json ? say : printLine)(line);
  if (options.junit !== undefined) await writeReport(options.junit, junitReport(outcomes));
  if (signal.aborted) say(`Stopped after ${outcomes.length} of ${saves.length}. The rest are as they were.`);
  return signal.aborted ? INTERRUPTED : exitCode;
}

/** Ctrl+C lets writes finish, stops a running command and removes its temporary copies. A second one ends at once. */
function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const name of ["SIGINT", "SIGTERM"]) process.once(name, () => controller.abort());
  return controller.signal;
}

function outputOf({ output }: MigrateOptions, isOneFile: boolean): ArchiveOptions["output"] {
  if (output === undefined) return undefined;
  const isFolder = !isOneFile || /[\\/]$/.test(output) || statSync(output, { throwIfNoEntry: false })?.isDirectory();
  return isFolder ? { folder: output } : { file: output };
}

function show(outcome: Outcome, error: SaveError | undefined, { json, dryRun }: MigrateOptions): void {
  const { file, status, from, to, output, problems, commandOutput = [] } = outcome;
  tell(file, error ? problems.slice(0, -1) : problems);
  if (error) say(describeError(error.inFile(file)));
  for (const line of commandOutput) say(`  | ${line}`);
  const written = output === undefined ? "" : `, ${dryRun ? "would write" : "wrote"} ${output}`;
  if (json) printJsonLine(outcome);
  else if (status === "current") printLine(`${file}: already at version ${from}`);
  else if (status === "migrated") printLine(`${file}: version ${from} to ${to}${written}`);
}

async function writeReport(file: string, text: string): Promise<void> {
  try {
    await mkdir(dirname(file), { recursive: true });
    await writeDurably(file, Buffer.from(text));
  } catch (error) {
    throw diskError(error, file, "the report cannot be written");
  }
}
