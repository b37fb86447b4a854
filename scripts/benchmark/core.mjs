// Opening in process and the command line, beside the game's own load and save and two lossless JSON libraries.
import { spawnSync } from "node:child_process";
import { copyFileSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { parseTree } from "jsonc-parser";
import { parse as parseLossless } from "lossless-json";
import { FOLDER, geometricMean, KEY, loadSource, medianOf, milliseconds, referee, SHAPES, saveOf } from "./saves.mjs";

const RUNS = 5;

function node(...args) {
  const env = { ...process.env, SAVEWRIGHT_KEY: KEY, SAVEWRIGHT_HOME: join(FOLDER, "home") };
  const { status, stderr } = spawnSync(process.execPath, args, { env, stdio: ["ignore", "ignore", "pipe"] });
  if (status !== 0) throw new Error(String(stderr));
}

/** An envelope's data is a second document, so a library has to parse twice. */
function libraryTime(file, parse, bodyOf) {
  return medianOf(3, () => {
    const body = bodyOf(parse(readFileSync(file, "utf8")));
    return body && parse(body);
  });
}

export async function measureCore(megabytes, seed) {
  const files = SHAPES.map((shape) => saveOf(shape, megabytes, seed));
  const { documentApi } = loadSource("src/session/document-api.ts");
  // The quickest start, so that a busy moment cannot flatter the commands that it is taken from.
  const starts = [];
  for (let run = 0; run < 21; run++) starts.push(await milliseconds(() => node("-e", "0")));
  const startUp = Math.min(...starts);
  const command = async (args) => (await medianOf(RUNS, (run) => node("dist/cli.js", ...args(run)))) - startUp;
  process.env.SAVEWRIGHT_KEY = KEY;
  const rows = {};
  for (const [index, shape] of SHAPES.entries()) {
    const [file, copy] = [files[index], join(FOLDER, "copy.sav")];
    const bench = JSON.parse(referee(shape, "bench", file).trim().split("\n").at(-1));
    // The two referees spell their fields differently.
    const [load, save] = [bench.load_ms ?? bench.loadMs, bench.save_ms ?? bench.saveMs];
    const library = Math.min(
      await libraryTime(file, parseLossless, (root) => root.body),
      await libraryTime(
        file,
        parseTree,
        (root) => root.children.find(({ children }) => children[0].value === "body")?.children[1].value,
      ),
    );
    const open = await medianOf(RUNS, async () => {
      const api = documentApi(() => undefined);
      await api.open({ file, keys: [] });
      api.restore(undefined, false);
      api.rows(0, 50);
    });
    copyFileSync(file, copy);
    rows[shape.shape] = {
      "game's load, ms": load,
      "open, ms": open,
      "open vs game": load / open,
      "open vs library": library / open,
      "get vs game": load / (await command(() => ["get", file, shape.path])),
      "check vs game": load / (await command(() => ["check", file])),
      "set vs load+save": (load + save) / (await command((run) => ["set", copy, shape.path, String(run + 1)])),
    };
  }
  rmSync(join(FOLDER, "home"), { recursive: true, force: true });
  const all = Object.values(rows);
  rows["geometric mean"] = Object.fromEntries(
    Object.keys(all[0]).map((column) => [column, geometricMean(all.map((row) => row[column]))]),
  );
  const version = await medianOf(11, () => node("dist/cli.js", "--version"));
  return { rows, version: version / startUp };
}
