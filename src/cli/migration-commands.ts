import { Option } from "commander";
import { command, JSON_LINES } from "./program";

export function declareMigrationCommands(): void {
  command("migrate", "<paths...>", "write saves in a later version; takes files, folders and zips")
    .option("--to <version>", "next, latest or a version", "next")
    .option("-o, --output <path>", "a file for one save, a folder for several")
    .addOption(new Option("--in-place", "replace each save").conflicts("output"))
    .option("--dry-run", "report without writing; for one save, show what each step changes")
    .option(...JSON_LINES)
    .option("--junit <file>", "also write the report as JUnit XML")
    .option("--allow-commands", "run the programs that the profile names")
    .option("--force", "migrate saves whose checksum is wrong, and replace existing targets");
  command("draft", "<old> <new>", "propose the migration between two saves, and add it to the profile").option(
    "--dry-run",
    "only print the step",
  );
}
