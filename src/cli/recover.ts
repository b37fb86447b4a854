import { basename } from "node:path";
import { describeProblem, inFile, type Problem, SaveError } from "../core/problem";
import { ruleOn } from "../core/recovery/conflict";
import { isSound, type Slot } from "../core/recovery/slot";
import { headlineOf } from "../core/recovery/ticket";
import type { Report } from "../core/save/report";
import { readBytes, readIfPresent } from "../disk/read";
import { nothingToRestore, planSalvage, restoreCopy } from "../disk/recover";
import type { SaveReader } from "../disk/save-reader";
import { copyOf, slotOf, surveySlot } from "../disk/slots";
import { type CommonOptions, EXIT, readerFor, readerOf } from "./context";
import { printJsonLine, printLine, say, tell } from "./terminal";
import { requireConsent, writeDraft } from "./write";

interface RecoverOptions extends CommonOptions {
  salvage?: boolean;
  /** False with --no-fill. */
  fill: boolean;
  from?: string;
  output?: string;
  dryRun?: boolean;
  force?: boolean;
}

export async function recover(file: string, options: RecoverOptions): Promise<number> {
  const reader = await readerOf(file, options);
  const slot = await surveySlot(slotOf(file, reader.profile), reader, { checksValues: () => true });
  if (slot.copies.length === 0)
    throw new SaveError("there is no such file, and no backup of it", "Check the path").inFile(file);
  for (const copy of slot.copies) say(headlineOf(copy));
  for (const finding of slot.findings) say(finding);
  await (options.salvage ? salvage(file, slot, reader, options) : restore(slot, reader, options)).catch((error) => {
    throw inFile(file, error);
  });
  return EXIT.fine;
}

/** Prints the file that is restored. */
async function restore(slot: Slot, reader: SaveReader, { from, output, dryRun, force }: RecoverOptions): Promise<void> {
  const source = from ?? (isSound(slot) ? slot.copies[0].file : slot.best);
  if (source === undefined) throw nothingToRestore(slot);
  if (from !== undefined) {
    const { health, report } = await copyOf(from, reader);
    requireConsent(from, health === "intact" ? unlikeness(report, slot) : report.problems, force);
  }
  printLine(source);
  const target = output ?? slot.main;
  if (source === target) return say(`${target}: It is intact, and was left as it is.`);
  if (dryRun) return say(`${target}: ${basename(source)} would be restored.`);
  const hadContent = readIfPresent(target) !== undefined;
  await restoreCopy(source, target, reader);
  say(`${target}: Restored from ${basename(source)}.${hadContent ? " What it held is in history." : ""}`);
}

function unlikeness({ format, version }: Report, { copies }: Slot): Problem[] {
  const known = copies.filter(({ health }) => health === "intact").map(({ report }) => report);
  const isAlike = (other: Report): boolean =>
    other.format?.title === format?.title && (version !== undefined || other.version === undefined);
  if (known.length === 0 || known.some(isAlike)) return [];
  return [{ severity: "warning", message: "It has another format than this slot's saves, or lacks their version." }];
}

/** Prints what is missing. */
async function salvage(file: string, slot: Slot, reader: SaveReader, options: RecoverOptions): Promise<void> {
  const plan = await planSalvage(file, slot, reader, { fills: options.fill, from: options.from });
  const { source, older, gaps, available, notes, draft } = plan;
  if (gaps.length === 0) printLine(`${source}: Nothing is missing: the checksum still matches.`);
  for (const gap of gaps) printLine(describeProblem(gap, source));
  for (const each of available)
    printLine(
      describeProblem({ ...each, message: `${options.fill ? "Filled in" : "Left out"}: ${each.message}.` }, older),
    );
  tell(source, notes);
  if (options.dryRun) return;
  requireConsent(source, draft.concerns, options.force);
  const target = options.output ?? plan.target;
  const existing = readIfPresent(target);
  if (options.output === undefined && existing && !existing.equals(draft.save.bytes) && !options.force)
    throw new SaveError(`${target} exists and has other content`, "Name another file with -o, or add --force");
  await writeDraft(source, { bytes: readBytes(source) }, draft, target);
}

export async function conflict(a: string, b: string, options: CommonOptions & { json?: boolean }): Promise<number> {
  const reader = await readerFor(options);
  for (const file of [a, b]) readBytes(file);
  const { keep, reason, warnings } = ruleOn([await copyOf(a, reader), await copyOf(b, reader)], [a, b]);
  if (options.json) printJsonLine({ keep: keep === undefined ? null : [a, b][keep], reason, warnings });
  else for (const line of [reason, ...warnings.map((warning) => `warning: ${warning}`)]) printLine(line);
  return keep === undefined ? EXIT.problem : EXIT.fine;
}
