import { Option } from "commander";
import { command, OUTPUT } from "./program";

export function declareRecoveryCommands(): void {
  command("repair", "<file>", "undo damage that lost nothing, such as UTF-16 or a deleted bracket").option(...OUTPUT);
  command("recover", "<file>", "restore the newest intact backup as the main file")
    .option("--salvage", "instead, write what can be read of a cut file as a new save")
    .option("--no-fill", "with --salvage, take no missing values from an older copy")
    .option("--from <file>", "the copy to restore, or to fill from")
    .option("--dry-run", "say what would be done")
    .option("--force", "write even though the result is in doubt")
    .option(...OUTPUT);
  command("conflict", "<a> <b>", "say which of two copies from different devices to keep").option(
    "--json",
    "print it as JSON",
  );
  command("history", "<file>", "list, restore or record the versions of a save")
    .option("--restore <number>", "put this version back")
    .addOption(new Option("--record", "keep each version that the game writes, until stopped").conflicts("restore"))
    .option("--json", "print one line of JSON for each version")
    .option(...OUTPUT);
  command("drill", "<file>", "from a good save, write the failures that a game must survive")
    .requiredOption("-o, --output <folder>", "a new or empty folder")
    .option("--seed <number>", "chooses the number that is changed and the bracket that is deleted", "1")
    .option("--older <file>", "a save from an earlier version, for the too-old drill")
    .option("--allow-commands", "run the profile's load command on each drill")
    .option("--json", "print one line of JSON for each drill");
}
