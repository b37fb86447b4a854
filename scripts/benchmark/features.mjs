// Every command on saves of each size, to show where the time grows faster than the save.
import { spawnSync } from "node:child_process";
import { closeSync, mkdirSync, openSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { FOLDER, milliseconds } from "./saves.mjs";
import { SHAPES } from "./shapes.mjs";

const CLI = resolve("dist", "cli.js");
const LIMIT_SECONDS = 120;
const COPY = [process.execPath, "-e", "fs.copyFileSync(...process.argv.slice(1))", "{in}", "{out}"];
const STEPS = {
  patch: { patch: [{ op: "move", from: "/gold", path: "/bank" }] },
  wildcard: { patch: [{ op: "move", from: "/world/*/hp", path: "/world/*/health" }] },
  script: { script: "step.js" },
  command: { command: COPY },
};
const migration = (kind) => ["migrate", "save", "-o", `${kind}.out`, "--allow-commands", "--profile", `${kind}.json`];

/** In the order in which they run, since some read what an earlier one wrote. */
const commandsFor = ({ gold = "/gold" }) => ({
  check: ["check", "save"],
  set: ["set", "save", gold, "7", "--force", "-o", "edited"],
  diff: ["diff", "save", "edited"],
  decode: ["decode", "edited"],
  encode: ["encode", "decode.out", "--like", "save", "--force", "-o", "encoded"],
  size: ["size", "save"],
  salvage: ["recover", "cut", "--salvage", "--force", "--from", "save", "-o", "salvaged"],
  drill: ["drill", "save", "-o", "drills"],
  ...Object.fromEntries(Object.keys(STEPS).map((kind) => [`migrate by ${kind}`, migration(kind)])),
});

/** All commands on the first shape, those that walk values on the other plain ones, and opening and saving on wrappers. */
function appliesTo(name, command) {
  if (name === "records") return true;
  const isWrapper = SHAPES[name].isWrapper || name.endsWith("digest");
  return isWrapper ? command === "check" || command === "set" : !/migrate|drill/.test(command);
}

/** Rows of milliseconds by size, for the shapes whose name matches `only`. A run that fails or passes the limit is NaN. */
export async function measureFeatures(sizes, seed, only = /./) {
  const folder = join(FOLDER, "features");
  const rows = {};
  for (const [name, shape] of Object.entries(SHAPES).filter(([name]) => only.test(name))) {
    for (const megabytes of sizes) {
      mkdirSync(folder, { recursive: true });
      const save = Buffer.from(await shape.make(megabytes * 1e6, seed));
      writeFiles(folder, save);
      for (const [command, args] of Object.entries(commandsFor(shape)).filter(([command]) =>
        appliesTo(name, command),
      )) {
        rows[`${name}: ${command}`] ??= {};
        rows[`${name}: ${command}`][`${megabytes} MB`] = await timed(folder, command, args, shape.key);
      }
      rmSync(folder, { recursive: true });
    }
  }
  return rows;
}

function writeFiles(folder, save) {
  const write = (name, content) => writeFileSync(join(folder, name), content);
  write("save", save);
  write("cut", save.subarray(0, save.length >> 1));
  write("step.js", "export default (save) => { for (const npc of save.world) npc.id += 1; }");
  for (const [kind, step] of Object.entries(STEPS)) {
    const entry = {
      files: ["*"],
      version: { at: "/version" },
      migrations: [{ from: 1, to: 2, timeout: LIMIT_SECONDS, ...step }],
    };
    write(`${kind}.json`, JSON.stringify({ saves: [entry] }));
  }
}

async function timed(folder, command, args, key = "") {
  const env = { ...process.env, SAVEWRIGHT_KEY: key, SAVEWRIGHT_HOME: join(folder, "home") };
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
