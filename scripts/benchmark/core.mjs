// Opening in process and the command line, beside the game's own load and save and two lossless JSON libraries.
import { spawnSync } from "node:child_process";
import { copyFileSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { parseTree } from "jsonc-parser";
import { parse as parseLossless } from "lossless-json";
import { REFERENCE } from "../setup.mjs";
import {
  FOLDER,
  geometricMean,
  KEY,
  loadSource,
  median,
  medianOf,
  milliseconds,
  referee,
  SHAPES,
  saveOf,
} from "./saves.mjs";

const RUNS = 7;
const HOME = join(FOLDER, "home");

function node(...args) {
  // Loading extra certificates would add its noise to both sides of a difference.
  const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined, SAVEWRIGHT_KEY: KEY, SAVEWRIGHT_HOME: HOME };
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { env, encoding: "utf8" });
  if (status !== 0) throw new Error(stdout + stderr);
}

/** The median time of a command, and of the empty runs of Node between its runs. */
async function timesOf(args) {
  const [starts, runs] = [[], []];
  for (let run = 0; run < RUNS; run++) {
    starts.push(await milliseconds(() => node("-e", "0")));
    runs.push(await milliseconds(() => node("dist/cli.js", ...args(run))));
  }
  return { start: median(starts), whole: median(runs) };
}

const command = (args) => timesOf(args).then(({ start, whole }) => whole - start);

/** An envelope's data is a second document, so a library has to parse twice. */
async function libraryTime(file) {
  const time = (parse, bodyOf) =>
    medianOf(3, () => {
      const body = bodyOf(parse(readFileSync(file, "utf8")));
      return body && parse(body);
    });
  const bodyInTree = (root) => root.children.find(({ children }) => children[0].value === "body")?.children[1].value;
  return Math.min(await time(parseLossless, (root) => root.body), await time(parseTree, bodyInTree));
}

/** A profile with the reference game's C# classes. */
function profileWithModel(file) {
  const profile = join(FOLDER, "model", "savewright.json");
  rmSync(join(FOLDER, "model"), { recursive: true, force: true });
  node("dist/cli.js", "init", file, "--source", join(REFERENCE, "games", "unity", "src"), "-o", profile);
  return profile;
}

export async function measureCore(megabytes, seed) {
  const files = SHAPES.map((shape) => saveOf(shape, megabytes, seed));
  const { documentApi } = loadSource("src/session/document-api.ts");
  process.env.SAVEWRIGHT_KEY = KEY;
  const [rows, withModel] = [{}, {}];
  for (const [index, shape] of SHAPES.entries()) {
    const [file, copy] = [files[index], join(FOLDER, "copy.sav")];
    const bench = JSON.parse(referee(shape, "bench", file).trim().split("\n").at(-1));
    // The two referees spell their fields differently.
    const [load, save] = [bench.load_ms ?? bench.loadMs, bench.save_ms ?? bench.saveMs];
    const open = await medianOf(RUNS, async () => {
      const api = documentApi(() => undefined);
      await api.open({ file, keys: [] });
      api.restore(undefined, false);
      api.rows(0, 50);
    });
    // The editor goes on to check each of those in the background, which must not run beside what is timed next.
    await new Promise((resolve) => setTimeout(resolve, 500));
    copyFileSync(file, copy);
    rows[shape.shape] = {
      "game's load, ms": load,
      "open, ms": open,
      "open vs game": load / open,
      "get vs game": load / (await command(() => ["get", file, shape.path])),
      "check vs game": load / (await command(() => ["check", file])),
      "set vs load+save": (load + save) / (await command((run) => ["set", copy, shape.path, String(run + 1)])),
    };
    if (shape.game !== "unity") continue;
    const profile = profileWithModel(file);
    withModel[shape.shape] = { "check vs game": load / (await command(() => ["check", file, "--profile", profile])) };
  }
  // Last, since the garbage of these would slow whatever came after them.
  for (const [index, { shape }] of SHAPES.entries())
    rows[shape]["open vs library"] = (await libraryTime(files[index])) / rows[shape]["open, ms"];
  rmSync(HOME, { recursive: true, force: true });
  const all = Object.values(rows);
  rows["geometric mean"] = Object.fromEntries(
    Object.keys(all[0]).map((column) => [column, geometricMean(all.map((row) => row[column]))]),
  );
  const { start, whole } = await timesOf(() => ["--version"]);
  return { rows, withModel, version: whole / start };
}
