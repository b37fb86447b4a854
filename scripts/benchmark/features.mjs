// Every command on saves of each size, to show where the time grows faster than the save.
import { spawnSync } from "node:child_process";
import { closeSync, mkdirSync, openSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { FOLDER, milliseconds } from "./saves.mjs";
import { casesOf, cutOf } from "./shapes.mjs";
import { entryFor, kindsFor, LIMIT_SECONDS, scriptFor } from "./steps.mjs";

const CLI = resolve("dist", "cli.js");
const migration = (kind) => [
  "migrate",
  "save",
  "-o",
  `${kind}.migrated`,
  "--allow-commands",
  "--profile",
  `${kind}.json`,
];

/** In the order in which they run, since some read what an earlier one wrote. */
const commandsFor = (shape) => ({
  check: ["check", "save"],
  set: ["set", "save", shape.gold, "7", "--force", "-o", "edited"],
  patch: ["patch", "save", "long.json", "--force", "-o", "patched"],
  diff: ["diff", "save", "edited"],
  decode: ["decode", "edited"],
  encode: ["encode", "decode.out", "--like", "save", "--force", "-o", "encoded"],
  size: ["size", "save"],
  salvage: ["recover", "cut", "--salvage", "--force", "--from", "save", "-o", "salvaged"],
  drill: ["drill", "save", "-o", "drills"],
  ...Object.fromEntries(kindsFor(shape).map((kind) => [`migrate by ${kind}`, migration(kind)])),
});

/** All commands on the first shape, those that walk values on the other plain ones, and opening and saving on wrappers. */
function appliesTo({ name, isWrapper, item }, command) {
  if (command === "patch") return item !== undefined;
  return name === "records" || (isWrapper ? /check|set/ : /^(?!drill)/).test(command);
}

/** Rows of milliseconds by size. A run that fails or passes the limit is NaN. */
export async function measureFeatures(sizes, seed, only, features) {
  const folder = join(FOLDER, "features");
  const rows = {};
  for (const shape of casesOf(sizes, only)) {
    mkdirSync(join(folder, "steps"), { recursive: true });
    await writeFiles(folder, shape, seed);
    for (const [command, args] of Object.entries(commandsFor(shape))) {
      if (!appliesTo(shape, command) || !features.test(command)) continue;
      const row = `${shape.name}: ${command}`;
      rows[row] = { ...rows[row], [`${shape.megabytes} MB`]: await timed(folder, command, args, shape.key) };
    }
    rmSync(folder, { recursive: true });
  }
  return rows;
}

async function writeFiles(folder, shape, seed) {
  const { make, megabytes, item } = shape;
  const save = Buffer.from(await make(megabytes * 1e6, seed));
  const longPatch = Array.from({ length: item ? 1000 * megabytes : 0 }, (_, index) => [
    { op: "remove", path: item(3 * index) },
    { op: "add", path: item(3 * index), value: index },
  ]);
  const files = {
    save,
    cut: cutOf(save),
    "long.json": JSON.stringify(longPatch.flat()),
    ...scriptFor(shape),
    ...Object.fromEntries(
      kindsFor(shape).map((kind) => [`${kind}.json`, JSON.stringify({ saves: [entryFor(shape, kind, "*")] })]),
    ),
  };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
}

async function timed(folder, command, args, key) {
  const env = {
    ...process.env,
    NODE_EXTRA_CA_CERTS: undefined,
    SAVEWRIGHT_KEY: key,
    SAVEWRIGHT_HOME: join(folder, "home"),
  };
  const output = openSync(join(folder, `${command}.out`), "w");
  let result;
  const time = await milliseconds(() => {
    result = spawnSync(process.execPath, [CLI, ...args], {
      cwd: folder,
      env,
      stdio: ["ignore", output, "pipe"],
      timeout: LIMIT_SECONDS * 1000,
      killSignal: "SIGKILL",
    });
  });
  closeSync(output);
  if (result.status === (command === "diff" ? 1 : 0)) return time;
  console.error(`${command} failed: ${String(result.stderr).trim().slice(-300) || result.signal}`);
  return Number.NaN;
}
