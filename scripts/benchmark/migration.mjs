// Migrating a folder by a patch, beside one Godot process that loads and saves the same files.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { REFERENCE } from "../setup.mjs";
import { FOLDER, milliseconds, SHAPES, saveOf } from "./saves.mjs";

const PATCH = [
  { op: "move", from: "/body/gold", path: "/body/bank" },
  { op: "default", path: "/body/copper", value: 0 },
];
const PROFILE = {
  saves: [{ files: ["*.json"], extends: "godot-envelope", migrations: [{ from: 3, to: 4, patch: PATCH }] }],
};
const PRINT_PEAK = 'data:text/javascript,process.on("exit", () => console.log(process.resourceUsage().maxRSS))';

/** A row for a quarter of `count` saves of 100 KB and one for all of them, so that memory can be seen to stay flat. */
export async function measureMigration(count = 1000, seed = "1") {
  const root = join(FOLDER, "migration");
  const [saves, profile] = [join(root, "saves"), join(root, "savewright.json")];
  const godot =
    process.env.GODOT ?? execFileSync(join(REFERENCE, "tools", "install-godot4"), { encoding: "utf8" }).trim();
  const save = saveOf(SHAPES[0], 0.1, seed);
  rmSync(root, { recursive: true, force: true });
  mkdirSync(saves, { recursive: true });
  writeFileSync(profile, JSON.stringify(PROFILE));

  const rows = {};
  for (const size of [count / 4, count]) {
    for (let index = 0; index < size; index++) copyFileSync(save, join(saves, `slot_${index}.json`));
    const output = join(root, "out");
    const timed = async (program, ...args) => {
      let printed;
      const time = await milliseconds(() => {
        printed = execFileSync(program, args, { encoding: "utf8" });
      });
      if (readdirSync(output).length !== size) throw new Error(`${program} did not write every save.`);
      rmSync(output, { recursive: true });
      return { time, printed };
    };
    const ours = await timed(
      process.execPath,
      "--import",
      PRINT_PEAK,
      "dist/cli.js",
      "migrate",
      saves,
      "-o",
      output,
      "--profile",
      profile,
    );
    const theirs = await timed(
      godot,
      "--headless",
      "--script",
      resolve("scripts/benchmark/migration.gd"),
      "--",
      saves,
      output,
    );
    rows[`${size} saves`] = {
      "Godot, ms": theirs.time,
      "migrate, ms": ours.time,
      "migrate vs game": theirs.time / ours.time,
      "peak memory, MB": Number(ours.printed.trim().split("\n").at(-1)) / 1024,
    };
  }
  rmSync(root, { recursive: true });
  return rows;
}
