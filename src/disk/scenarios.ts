import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";

const FOLDER = join(".savewright", "scenarios");
const ENDING = ".json";

/** The scenario folder for a project: the nearest that exists in `folder` or above, else a new one in `folder`. */
function scenarioFolder(folder: string): string {
  for (let here = resolve(folder); dirname(here) !== here; here = dirname(here)) {
    if (existsSync(join(here, FOLDER))) return join(here, FOLDER);
  }
  return resolve(folder, FOLDER);
}

export function scenarioFile(folder: string, name: string): string {
  return join(scenarioFolder(folder), name + ENDING);
}

export function scenarioNames(folder: string): string[] {
  const scenarios = scenarioFolder(folder);
  const files = existsSync(scenarios) ? readdirSync(scenarios) : [];
  return files
    .filter((file) => file.endsWith(ENDING))
    .map((file) => basename(file, ENDING))
    .sort();
}
