import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { jsonLines } from "./cli";
import { REFERENCE, ROOT } from "./corpus";
import { makeFolder } from "./scratch";

export function referee(game, ...args) {
  const options = { encoding: "utf8", maxBuffer: 2 ** 30, stdio: ["ignore", "pipe", "pipe"] };
  return jsonLines(execFileSync(join(REFERENCE, "games", game, "referee"), args, options));
}

/** Runs a script of test/engine in Godot, and gives the JSON lines that it prints. */
export function godotScript(name) {
  const engine =
    process.env.GODOT ?? execFileSync(join(REFERENCE, "tools", "install-godot4"), { encoding: "utf8" }).trim();
  const options = ["--headless", "--no-header", "--script", join(ROOT, "test", "engine", name), "--"];
  return (...args) => jsonLines(execFileSync(engine, [...options, ...args], { encoding: "utf8" }));
}

/** One verdict for each of `contents`, from a single start of the engine. */
function load(game, before, contents, after) {
  const folder = makeFolder();
  try {
    const files = contents.map((content, index) => folder.write(`${index}.sav`, content));
    const verdicts = referee(game, ...before, ...files, ...after);
    if (verdicts.length !== files.length || verdicts.some(({ verdict }) => verdict === "no-engine")) {
      throw new Error(`The ${game} referee did not judge every file: ${JSON.stringify(verdicts).slice(0, 500)}`);
    }
    return verdicts;
  } finally {
    folder.remove();
  }
}

export const godotLoads = (format, contents, ...options) => load("godot", ["load", format], contents, options);
export const monoLoads = (format, contents, ...options) =>
  load("unity", ["--runtime", "mono", "load", format], contents, options);
export const dotnetLoads = (format, contents, ...options) => load("unity", ["load", format], contents, options);
