import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, join, resolve } from "node:path";
import { buildSync } from "esbuild";
import { REFERENCE } from "../setup.mjs";

export const KEY = "7c1e52a4-93d0-4b6f-8a27-e5f04c9b31d8";
export const FOLDER = resolve(".scratch", "benchmark");

const godot = (shape) => ({ shape, game: "godot", options: [], path: "/body/gold" });
const unity = (shape) => ({ shape, game: "unity", options: ["--runtime", "mono"], path: "/Player/Currency" });
export const SHAPES = [...["entities", "tiles", "text", "packed"].map(godot), ...["world", "floats"].map(unity)];

export function referee({ game, options }, ...args) {
  return execFileSync(join(REFERENCE, "games", game, "referee"), [...options, ...args], {
    encoding: "utf8",
    stdio: ["ignore", "pipe", "ignore"],
  });
}

/** A save that the reference game wrote, made on first use. */
export function saveOf(shape, megabytes, seed) {
  mkdirSync(FOLDER, { recursive: true });
  const file = join(FOLDER, `${shape.shape}-${megabytes}-${seed}.sav`);
  if (!existsSync(file)) referee(shape, "big", file, String(megabytes), shape.shape, String(seed));
  return file;
}

export const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
export const geometricMean = (numbers) =>
  Math.exp(numbers.reduce((sum, number) => sum + Math.log(number), 0) / numbers.length);

export async function milliseconds(action) {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

export async function medianOf(runs, action) {
  const times = [];
  for (let run = 0; run < runs; run++) times.push(await milliseconds(() => action(run)));
  return median(times);
}

/** A module of the product, bundled as the build does it. */
export function bundleOf(entry) {
  const outfile = join(FOLDER, `${basename(entry, ".ts")}.cjs`);
  buildSync({
    entryPoints: [entry],
    bundle: true,
    platform: "node",
    mainFields: ["module", "main"],
    outfile,
  });
  return outfile;
}

export const loadSource = (entry) => createRequire(import.meta.url)(bundleOf(entry));
