import { Command, CommanderError, Option } from "commander";
import { version } from "../../package.json";

type Commands = typeof import("./commands");
type CommandName = Exclude<keyof Commands, "failure">;

const program = new Command("savewright")
  .description("Reads, checks, edits, signs and migrates game saves. A key is taken from SAVEWRIGHT_KEY.")
  .version(version)
  .option("--profile <file>", "the profile to use instead of the nearest savewright.json")
  .configureHelp({ showGlobalOptions: true })
  .showHelpAfterError("Run savewright --help for the commands and their options.")
  .exitOverride();

function command(name: CommandName, usage: string, description: string): Command {
  return program
    .command(`${name} ${usage}`)
    .description(description)
    .action(async function (this: Command) {
      // Loaded here so that --help and --version start at once.
      const commands = await import("./commands");
      const run = commands[name] as (...args: unknown[]) => Promise<number>;
      process.exitCode = await run(...this.processedArgs, this.optsWithGlobals()).catch(commands.failure);
    });
}

const OUTPUT = ["-o, --output <file>", "write here instead of in place"] as const;
const FORCE = ["--force", "write even though the checksum or the edit is in doubt"] as const;
const RETYPE = ["--retype", "take values exactly as written, instead of keeping their types"] as const;
const JSON_LINES = ["--json", "print one line of JSON for each save"] as const;

command("check", "<paths...>", "say whether saves verify and load; takes files, folders and zips").option(
  ...JSON_LINES,
);
command("decode", "<file>", "print a save as readable JSON");
command("encode", "<json>", "turn readable JSON into a signed save")
  .requiredOption("--like <file>", "a save whose format to use")
  .requiredOption("-o, --output <file>", "the save to write")
  .option(...RETYPE)
  .option(...FORCE);
command("get", "<file> <path>", "print one value as readable JSON");
command("set", "<file> <path-and-value...>", "change values and sign the save")
  .option("--add", "add keys that are missing")
  .option(...RETYPE)
  .option(...FORCE)
  .option(...OUTPUT);
command("patch", "<file> <patch>", "apply a JSON Patch and sign the save")
  .option(...RETYPE)
  .option(...FORCE)
  .option(...OUTPUT);
command("sign", "<file>", "rewrite the checksum to match the content")
  .option("--force", "sign even though the game will still refuse the save")
  .option(...OUTPUT);
command("migrate", "<paths...>", "write saves in a later version, by the profile's migrations")
  .option("--to <version>", "next, latest or a version number", "next")
  .option("-o, --output <path>", "a file for one save, a folder for several")
  .addOption(new Option("--in-place", "replace each save").conflicts("output"))
  .option("--dry-run", "report without writing")
  .option(...JSON_LINES)
  .option("--force", "migrate saves whose checksum is wrong, and replace existing targets");
command("diff", "<a> <b>", "list the values in which two saves differ")
  .option("--patch", "print a JSON Patch that turns the first into the second")
  .option("--hide-volatile", "leave out values that change on every save, such as times and checksums");
command("size", "<file>", "show which values take the space")
  .option("--against <file>", "show what grew since this save")
  .option("--depth <levels>", "how many levels to list")
  .option("--json", "print the sizes as JSON");
command("init", "<saves...>", "learn a game's format, checksum and version from good saves").option(
  "-o, --output <profile>",
  "the profile to write or add to, instead of the nearest savewright.json",
);
command("repair", "<file>", "convert a save to an encoding that its game can read").option(...OUTPUT);
command("history", "<file>", "list or restore the versions of a save that Savewright overwrote")
  .option("--restore <number>", "put this version back")
  .option(...OUTPUT);

program.parseAsync().catch((error: unknown) => {
  if (!(error instanceof CommanderError)) throw error;
  process.exitCode = error.exitCode === 0 ? 0 : 2;
});
