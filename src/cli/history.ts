import { counted, SaveError } from "../core/problem";
import { History } from "../disk/history";
import { recordSave } from "../disk/record";
import { realPathOf } from "../disk/replace";
import { restoreVersion } from "../disk/restore";
import { gistOf, timelineOf } from "../disk/timeline";
import { type CommonOptions, EXIT, interruption, readerFor } from "./context";
import { printJsonLine, printLine, say } from "./terminal";

interface HistoryOptions extends CommonOptions {
  restore?: string;
  output?: string;
  record?: boolean;
  json?: boolean;
}

export async function history(file: string, options: HistoryOptions): Promise<number> {
  if (options.record) await record(file);
  else if (options.restore === undefined) await list(file, options);
  else await restore(file, options);
  return EXIT.fine;
}

async function list(file: string, options: HistoryOptions): Promise<void> {
  const moments = await timelineOf(file, await readerFor(options));
  if (moments.length === 0) say(`${file}: Savewright has not overwritten or recorded this file.`);
  for (const moment of moments) {
    const { number, keptAt, isRecorded, size, state, changes } = moment;
    const how = isRecorded ? "recorded" : "replaced";
    if (options.json) printJsonLine({ number, how, time: keptAt, bytes: size, state, changes });
    else printLine(`${number}  ${how} ${keptAt.toISOString()}  ${counted(size, "byte")}  ${gistOf(moment)}`.trimEnd());
  }
}

async function restore(file: string, options: HistoryOptions): Promise<void> {
  const versions = await new History().versionsOf(await realPathOf(file));
  const version = versions.find(({ number }) => String(number) === options.restore);
  if (!version)
    throw new SaveError(`its history has no version ${options.restore}`, "Leave out --restore to list them").inFile(
      file,
    );
  const target = options.output ?? file;
  await restoreVersion(target, version, await readerFor(options));
  say(`${target}: Restored version ${version.number}.`);
}

async function record(file: string): Promise<void> {
  const signal = interruption();
  say(`${file}: Recording. Press Ctrl+C to stop.`);
  await recordSave(file, signal, (number) => printLine(`${number}  recorded ${new Date().toISOString()}`));
}
