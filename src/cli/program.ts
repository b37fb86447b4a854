import { join } from "node:path";
import { Command } from "commander";
import { version } from "../../package.json";
import { loadBundle } from "./precompiled";

type Commands = typeof import("./commands");
type CommandName = Exclude<keyof Commands, "failure">;

export const program = new Command("savewright")
  .description("Reads, checks, edits, signs and migrates game saves. A key is taken from SAVEWRIGHT_KEY.")
  .version(version)
  .option("--profile <file>", "the profile to use instead of the nearest savewright.json")
  .configureHelp({ showGlobalOptions: true })
  .showHelpAfterError("Run savewright --help for the commands and their options.")
  .exitOverride();

export function command(name: CommandName, usage: string, description: string): Command {
  return program
    .command(`${name} ${usage}`)
    .description(description)
    .action(async function (this: Command) {
      // Loaded here so that --help and --version start at once.
      const commands = loadBundle(join(__dirname, "cli-commands.js")).exports as Commands;
      const run = commands[name] as (...args: unknown[]) => Promise<number>;
      process.exitCode = await run(...this.processedArgs, this.optsWithGlobals()).catch(commands.failure);
    });
}

export const OUTPUT = ["-o, --output <file>", "write here instead of in place"] as const;
export const FORCE = ["--force", "write even though the checksum or the edit is in doubt"] as const;
export const RETYPE = ["--retype", "take values exactly as written, instead of keeping their types"] as const;
export const JSON_LINES = ["--json", "print one line of JSON for each save"] as const;
