import { existsSync, statSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import type { Outcome } from "../core/migration/outcome";
import { archiveReport, junitReport } from "../core/migration/reports";
import { UsageError } from "../core/problem";
import { type ArchiveOptions, archivedSaves } from "../disk/archive";
import { diskError } from "../disk/errors";
import { readIfPresent } from "../disk/read";
import { type CommonOptions, EXIT, interruption, profileFor } from "./context";
import { type Finished, migrateInLanes } from "./migration-lanes";
import { printJsonLine, printLine, say, tell } from "./terminal";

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

export async function migrate(paths: string[], options: MigrateOptions): Promise<number> {
  if (options.junit !== undefined) checkHoldsOnlyReport(options.junit);
  const profile = await profileFor(options);
  const saves = paths.flatMap((path) => archivedSaves(path, profile, options.output));
  const isOneFile = paths.length === 1 && saves[0].within === undefined;
  const signal = interruption();
  const outcomes: Outcome[] = [];
  let exitCode: number = EXIT.fine;
  const progress = (text: string): unknown =>
    !isOneFile && process.stderr.isTTY && process.stderr.write(`\r\u001b[K${text}`);
  const previews = isOneFile && !!options.dryRun && !options.json;
  const laneOptions = { ...options, goal: options.to, output: outputOf(options, isOneFile), previews };
  await migrateInLanes(saves, profile, laneOptions, signal, (finished) => {
    progress("");
    outcomes.push(finished.outcome);
    exitCode = Math.max(exitCode, finished.exitCode);
    show(finished, options);
    progress(`${outcomes.length} of ${saves.length}`);
  });
  progress("");
  if (!isOneFile) for (const line of ["", ...archiveReport(outcomes)]) (options.json ? say : printLine)(line);
  if (options.junit !== undefined) await writeReport(options.junit, junitReport(outcomes));
  if (signal.aborted) say(`Stopped after ${outcomes.length} of ${saves.length}. The rest are as they were.`);
  return signal.aborted ? EXIT.interrupted : exitCode;
}

function outputOf({ output }: MigrateOptions, isOneFile: boolean): ArchiveOptions["output"] {
  if (output === undefined) return undefined;
  const isFolder = !isOneFile || /[\\/]$/.test(output) || statSync(output, { throwIfNoEntry: false })?.isDirectory();
  return isFolder ? { folder: output } : { file: output };
}

function show({ outcome, failure, preview }: Finished, { json, dryRun, output: asked }: MigrateOptions): void {
  const { file, status, from, to, output, problems, commandOutput = [] } = outcome;
  tell(file, failure ? problems.slice(0, -1) : problems);
  if (failure) say(failure);
  for (const line of commandOutput) say(`  | ${line}`);
  const written = output === undefined ? "" : `, ${dryRun ? "would write" : "wrote"} ${output}`;
  if (json) printJsonLine(outcome);
  else if (status === "current") printLine(`${file}: already at version ${from}`);
  else if (status === "migrated") printLine(`${file}: version ${from} to ${to}${written}`);
  if (status === "current" && asked !== undefined) say(`${file}: It needs no step, so it is not written to ${asked}.`);
  preview?.forEach(printLine);
}

/** With its name forgotten, as in `--junit saves/*`, the report would replace the first save. */
function checkHoldsOnlyReport(file: string): void {
  if (!existsSync(file) || !statSync(file).size || readIfPresent(file)?.includes("<testsuite")) return;
  throw new UsageError("this is not a JUnit report, so it is not replaced by one", "Give --junit a new name").inFile(
    file,
  );
}

async function writeReport(file: string, text: string): Promise<void> {
  checkHoldsOnlyReport(file);
  try {
    await mkdir(dirname(file), { recursive: true });
    await writeFile(file, text);
  } catch (error) {
    throw diskError(error, file, "the report cannot be written");
  }
}
