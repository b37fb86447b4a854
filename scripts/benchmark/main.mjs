// npm run benchmark -- [PART] [SEED] [SHAPES] [SIZES] [FEATURES]. Every ratio is of two times measured in this run.
import { cpus } from "node:os";
import { buildPackage, fail, run } from "../setup.mjs";

const [part = "all", seed = "1", shapes = ".", sizes = "0.01,1,10,100", features = "."] = process.argv.slice(2);
const [ONLY, SIZES, FEATURES] = [new RegExp(shapes), sizes.split(",").map(Number), new RegExp(features)];

function show(title, rows) {
  const rounded = (row) =>
    Object.fromEntries(
      Object.entries(row).map(([name, number]) => [name, Number(number.toPrecision(number < 100 ? 2 : 3))]),
    );
  console.log(`\n${title}`);
  console.table(Object.fromEntries(Object.entries(rows).map(([name, row]) => [name, rounded(row)])));
}

/** Imported late, since they need packages that may not be installed yet. */
const PARTS = {
  async core() {
    const { rows, withModel, version } = await (await import("./core.mjs")).measureCore(10, seed);
    show("10 MB saves. Above 1, Savewright is faster. Commands are timed less Node's start-up.", rows);
    show("With a C# model.", withModel);
    console.log(`savewright --version takes ${version.toFixed(1)} times as long as node -e 0.`);
  },
  async memory() {
    show("Opening, editing and saving 100 MB, over idle.", (await import("./memory.mjs")).measureMemory(100, seed));
  },
  async editor() {
    const { measureEditor } = await import("./editor.mjs");
    show("The editor on the entities shape, in ms.", await measureEditor("entities", SIZES, seed));
  },
  async text() {
    const { measureAgainstText } = await import("./workbench.mjs");
    show("From a click to readable rows.", await measureAgainstText([10, 50], seed));
  },
  async views() {
    const { measureSavesView } = await import("./workbench.mjs");
    show("The Saves view on saves of 100 KB, in ms.", await measureSavesView(1000, seed));
  },
  async migration() {
    const { measureMigration } = await import("./migration.mjs");
    show("Saves of 100 KB, migrated by patch. Above 1, Savewright is faster.", await measureMigration(1000, seed));
  },
  async features() {
    show("Each command, in ms.", await (await import("./features.mjs")).measureFeatures(SIZES, seed, ONLY, FEATURES));
  },
  async "editor-features"() {
    const { measureEditorFeatures } = await import("./editor-features.mjs");
    show("Each feature of the editor, in ms.", await measureEditorFeatures(SIZES, seed, ONLY, FEATURES));
  },
};

if (part === "all") {
  // A process each, or the memory of one part would count towards the next.
  for (const each of Object.keys(PARTS)) run(process.execPath, [process.argv[1], each, seed, shapes, sizes, features]);
} else {
  if (!PARTS[part]) fail(`The parts are ${Object.keys(PARTS).join(", ")}.`);
  buildPackage();
  console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}, seed ${seed}`);
  await PARTS[part]();
}
process.exit();
