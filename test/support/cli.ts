import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { ROOT } from "./corpus";
import { scratch } from "./scratch";

export const CLI = join(ROOT, "dist", "cli.js");

/** A working folder with `files`, its own history, and `run` for the built command line. */
export function project(files = {}, env = {}) {
  const [folder, home] = [scratch(files), scratch()];
  const environment = { ...process.env, SAVEWRIGHT_KEY: "", SAVEWRIGHT_HOME: home.root, ...env };
  return {
    ...folder,
    home,
    environment,
    run(...args) {
      const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], {
        cwd: folder.root,
        env: environment,
        encoding: "utf8",
        maxBuffer: 2 ** 30,
      });
      return { status, stdout, stderr };
    },
  };
}

export const jsonLines = (text) =>
  text
    .split("\n")
    .filter((line) => line.startsWith("{"))
    .map((line) => JSON.parse(line));
