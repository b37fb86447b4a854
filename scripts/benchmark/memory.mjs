// The most memory that the editor's worker takes to open, edit and save, in a process of its own for each save.
import { execFileSync } from "node:child_process";
import { copyFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { bundleOf, FOLDER, KEY, SHAPES, saveOf } from "./saves.mjs";

async function openAndSave(bundle, file, path) {
  const { documentApi } = require(bundle);
  const pause = () => new Promise((resolve) => setTimeout(resolve, 600));
  const idle = process.memoryUsage.rss();
  const api = documentApi(() => undefined);
  await api.open({ file, keys: [] });
  api.restore(undefined, false);
  api.rows(0, 50);
  await pause();
  api.edit({ kind: "set", path, editor: "json", text: "7" });
  await api.backUp(`${file}.backup`);
  api.prepare(false);
  await api.commit({});
  await pause();
  console.log(process.resourceUsage().maxRSS * 1024 - idle);
}

export function measureMemory(megabytes, seed) {
  const [bundle, folder] = [bundleOf("src/session/document-api.ts"), join(FOLDER, "memory")];
  const env = { ...process.env, SAVEWRIGHT_KEY: KEY, SAVEWRIGHT_HOME: folder };
  const rows = SHAPES.map((shape) => {
    const file = join(FOLDER, "copy.sav");
    copyFileSync(saveOf(shape, megabytes, seed), file);
    const script = `(${openAndSave})(...process.argv.slice(1))`;
    const peak = Number(execFileSync(process.execPath, ["-e", script, bundle, file, shape.path], { env }));
    for (const litter of [folder, `${file}.backup`]) rmSync(litter, { recursive: true });
    return [shape.shape, { "peak, MB": peak / 1e6, "times the file": peak / statSync(file).size }];
  });
  return Object.fromEntries(rows);
}
