import { spelledCommand } from "../core/migration/plan";
import { UsageError } from "../core/problem";
import { linesAboutDrill, planDrills, tryDrill, writeDrills } from "../disk/drill";
import { ProjectFolder } from "../disk/project";
import { type CommonOptions, EXIT, interruption, readerOf } from "./context";
import { printJsonLine, printLine, say } from "./terminal";

interface DrillOptions extends CommonOptions {
  output: string;
  seed: string;
  older?: string;
  allowCommands?: boolean;
  json?: boolean;
}

export async function drill(file: string, options: DrillOptions): Promise<number> {
  if (!/^\d{1,15}$/.test(options.seed))
    throw new UsageError(`--seed ${options.seed} is not a whole number`, "Use one such as 7");
  const reader = await readerOf(file, options);
  const set = await planDrills(file, reader, Number(options.seed), options.older);
  await writeDrills(set, options.output);
  for (const [name, reason] of Object.entries(set.skipped)) say(`${name}: Skipped. ${reason}`);
  const command = set.save.format.afterMigration?.load;
  if (command && !options.allowCommands) say(`To run ${spelledCommand(command)} on each, add --allow-commands.`);
  const signal = interruption();
  const project = new ProjectFolder(reader.profile?.file, { signal });
  let exitCode: number = EXIT.fine;
  for (const each of set.drills) {
    const trial = command && options.allowCommands ? await tryDrill(set, each, command, project) : undefined;
    const { name, description, loads, should } = each;
    if (options.json) printJsonLine({ name, description, loads, should, ...trial });
    else for (const line of linesAboutDrill(each, trial)) printLine(line);
    if (trial?.passed === false) exitCode = EXIT.problem;
  }
  return exitCode;
}
