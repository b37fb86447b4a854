import { basename, dirname } from "node:path";
import { describeProblem } from "../core/problem";
import type { Copy } from "../core/recovery/copy";
import type { Slot } from "../core/recovery/slot";
import type { Report } from "../core/save/report";
import { CHECKSUM_WORDS, GAME_WORDS } from "../core/save/words";
import { collectSaves, type Found, mayBeSave } from "../disk/collect";
import type { SaveReader } from "../disk/save-reader";
import { groupIntoSlots, slotOf, surveySlot } from "../disk/slots";
import { ticketAbout } from "../disk/ticket";
import { type CommonOptions, EXIT, readerFor, warnIfUnmatched } from "./context";
import { print, printJsonLine, printLine } from "./terminal";

/** A slot, and those of its files that were asked about. */
interface Checked {
  slot: Slot;
  copies: Copy[];
  root: string;
}

export async function check(
  paths: string[],
  options: CommonOptions & { json?: boolean; report?: boolean },
): Promise<number> {
  const reader = await readerFor(options);
  const forTicket: Checked[] = [];
  let exitCode: number = EXIT.fine;
  for (const path of paths) {
    const found = collectSaves(path, reader.profile, (file) => mayBeSave(file, reader.profile));
    const isWhole = found[0].within !== undefined;
    if (!isWhole) warnIfUnmatched(path, reader, options);
    for await (const checked of isWhole ? inFolder(path, found, reader) : [await alone(found[0], reader)]) {
      if (options.report) forTicket.push(checked);
      else (options.json ? printForPrograms : printForPeople)(checked);
      if (checked.copies.some(({ report }) => hasProblem(report))) exitCode = EXIT.problem;
    }
  }
  if (options.report) print(ticketAbout(forTicket, reader));
  return exitCode;
}

async function* inFolder(root: string, found: Found[], reader: SaveReader): AsyncGenerator<Checked> {
  const files = found.map(({ file }) => file);
  for (const slotFiles of groupIntoSlots(files, reader.profile)) {
    const slot = await surveySlot(slotFiles, reader, { checksValues: () => true });
    yield { slot, copies: slot.copies, root };
    // Node frees a decompressor only between turns of the event loop.
    await new Promise(setImmediate);
  }
}

/** The backups beside one file are opened only if they matter. */
async function alone({ file, read }: Found, reader: SaveReader): Promise<Checked> {
  const { main, copies } = slotOf(file, reader.profile);
  const known = { file, reading: await reader.read(file, read) };
  // What is missing, or is no ordinary file, still gets its own line.
  const isListed = copies.some((copy) => copy.file === file);
  const files = { main, copies: isListed ? copies : [{ file, role: "main" as const }, ...copies] };
  const slot = await surveySlot(files, reader, { known, checksValues: (each) => each === file });
  return { slot, copies: slot.copies.filter((copy) => copy.file === file), root: dirname(file) };
}

function hasProblem({ checksum, game, problems }: Report): boolean {
  return (
    checksum.state === "needs-key" || game.state === "refuses" || problems.some(({ severity }) => severity === "error")
  );
}

function printForPrograms({ slot, copies }: Checked): void {
  for (const { file, fault, report, differences } of copies) {
    const { format, checksum, game, version, problems } = report;
    printJsonLine({
      file,
      format: format?.id ?? null,
      checksum: checksum.state,
      game: game.state,
      version: version ?? null,
      problems,
      causes: { checksum: checksum.cause, game: game.cause },
      fault: fault ?? null,
      differences,
      slot: { main: slot.main, loads: slot.loads ?? null, findings: slot.findings },
    });
  }
}

function printForPeople({ slot, copies }: Checked): void {
  for (const { file, report, differences } of copies) {
    const { format, checksum, game, version, problems } = report;
    printLine(`${file}: ${format?.title ?? "unknown format"}${version === undefined ? "" : `, version ${version}`}`);
    printLine(`  ${CHECKSUM_WORDS[checksum.state]}. ${checksum.cause}`);
    printLine(`  ${GAME_WORDS[game.state]}. ${game.cause}`);
    for (const problem of problems) printLine(`  ${problem.severity}: ${describeProblem(problem)}`);
    if (differences) printLine(`  Changes since ${basename(differences.from)}:`);
    for (const line of differences?.lines ?? []) printLine(`    ${line}`);
  }
  // Of a file with no other copy, all has been said.
  const isLone = slot.copies.length === 1 && slot.copies[0].role === "main";
  if (!isLone) for (const finding of slot.findings) printLine(`Slot ${slot.main}: ${finding}`);
}
