import { Option } from "commander";
import { command, JSON_LINES } from "./program";

export function declareMigrationCommands(): void {
  command("migrate", "<paths...>", "write saves in a later version, by the profile's migrations")
    .option("--to <version>", "next, latest or a version number", "next")
    .option("-o, --output <path>", "a file for one save, a folder for several")
    .addOption(new Option("--in-place", "replace each save").conflicts("output"))
    .option("--dry-run", "report without writing")
    .option(...JSON_LINES)
    .option("--force", "migrate saves whose checksum is wrong, and replace existing targets");
}
