// npm run benchmark -- [core|editor|migration] [SEED]. Every ratio is of two times measured in this run.
import { cpus } from "node:os";
import { buildPackage, run } from "../setup.mjs";

const [part = "all", seed = "1"] = process.argv.slice(2);
if (part === "all") {
  // A process each, or the memory of one part would count towards the next.
  for (const each of ["core", "editor", "migration"]) run(process.execPath, [process.argv[1], each, seed]);
  process.exit();
}
buildPackage();
console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}, seed ${seed}`);

function show(title, rows) {
  const rounded = (row) =>
    Object.fromEntries(
      Object.entries(row).map(([name, number]) => [name, Number(number.toPrecision(number < 100 ? 2 : 3))]),
    );
  console.log(`\n${title}`);
  console.table(Object.fromEntries(Object.entries(rows).map(([name, row]) => [name, rounded(row)])));
}

if (part === "core") {
  const { measureCore } = await import("./core.mjs");
  const { rows, version } = await measureCore(10, seed);
  show("10 MB saves. Above 1, Savewright is faster. Commands are timed less Node's start-up.", rows);
  console.log(`savewright --version takes ${version.toFixed(1)} times as long as node -e 0.`);
}
if (part === "editor") {
  const { measureEditor } = await import("./editor.mjs");
  show("The editor on the entities shape, in ms.", await measureEditor("entities", [0.01, 1, 10, 100], seed));
}
if (part === "migration") {
  const { measureMigration } = await import("./migration.mjs");
  show("Saves of 100 KB, migrated by patch. Above 1, Savewright is faster.", await measureMigration(1000, seed));
}
process.exit();
