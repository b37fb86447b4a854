import { CommanderError, Option } from "commander";
import { declareMigrationCommands } from "./migration-commands";
import { command, FORCE, JSON_LINES, OUTPUT, program, RETYPE } from "./program";
import { declareRecoveryCommands } from "./recovery-commands";

command("check", "<paths...>", "say whether saves verify and load; takes files, folders and zips")
  .option(...JSON_LINES)
  .addOption(new Option("--report", "print Markdown for a ticket, with no key or home folder in it").conflicts("json"));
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
command("resign", "<file>", "sign a save with the key of another build")
  .requiredOption("--key-env <name>", "the environment variable that holds that key")
  .option(...FORCE)
  .option(...OUTPUT);
declareMigrationCommands();
command("diff", "<a> <b>", "list the values in which two saves differ")
  .option("--patch", "print a JSON Patch that turns the first into the second")
  .option("--hide-volatile", "leave out values that change on every save, such as times and checksums");
command("size", "<file>", "show which values take the space")
  .option("--against <file>", "show what grew since this save")
  .option("--depth <levels>", "how many levels to list")
  .option("--json", "print the sizes as JSON");
command("init", "<saves...>", "learn a game's format, checksum, version and C# classes from good saves")
  .option("--source <folder>", "the game's C# source, to learn its classes from")
  .addOption(new Option("--runtime <name>", "what the game runs on; mono by default").choices(["mono", "dotnet"]))
  .option("--root <class>", "the root class, if it is not found from the saves")
  .option("--define <symbols>", "symbols for #if, separated by commas")
  .option("-o, --output <profile>", "the profile to write or add to, instead of the nearest savewright.json");
command("entities", "<file> [path]", "list a save's entities and models, or one value as initial and as saved");
command("reset", "<file> [entities...]", "put entities, or all of them, back in their initial state")
  .option(...FORCE)
  .option(...OUTPUT);
command("convert", "<file>", "write a save of entities in full, or with only what has changed")
  .addOption(new Option("--to <form>", "the form to write").choices(["full", "changed-only"]).makeOptionMandatory())
  .option(...FORCE)
  .option(...OUTPUT);
declareRecoveryCommands();

program.parseAsync().catch((error: unknown) => {
  if (!(error instanceof CommanderError)) throw error;
  process.exitCode = error.exitCode === 0 ? 0 : 2;
});
