import { mkdir, mkdtemp, readdir, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { SaveError } from "../core/problem";
import { mainName, originalName } from "../core/profile/names";
import type { CommandLine } from "../core/profile/versions";
import { healthOf } from "../core/recovery/copy";
import { type Drill, drillsFor } from "../core/recovery/drills";
import { reportOn } from "../core/save/report";
import type { Save } from "../core/save/save";
import { standingOf } from "../core/save/version";
import { diskError, ifPresent } from "./errors";
import type { ProjectFolder } from "./project";
import { readIfPresent } from "./read";
import { CommandFailed } from "./run-command";
import type { SaveReader } from "./save-reader";
import { sidecarPath } from "./sidecars";

const MANIFEST_NAME = "manifest.json";

/** The drills for one save, and what is needed to run the game on them. */
export interface DrillSet {
  save: Save;
  name: string;
  seed: number;
  drills: Drill[];
  skipped: Record<string, string>;
}

export async function planDrills(
  file: string,
  reader: SaveReader,
  seed: number,
  olderFile?: string,
): Promise<DrillSet> {
  const [save, older] = [
    await goodSave(file, reader),
    olderFile === undefined ? undefined : await goodSave(olderFile, reader),
  ];
  const [from, to] = [older, save].map((each) => each && standingOf(each.root, each.format).version);
  if (older && from !== undefined && from === to)
    throw new SaveError(`it is at version ${from} too`, "Give a save from an earlier version").inFile(
      olderFile as string,
    );
  const name = originalName(basename(mainName(file, save.options.entry)));
  const set = { save, name, seed, ...(await drillsFor(save, { name, seed, older })) };
  for (const { files, sidecar } of set.drills)
    if (sidecar) files.set(sidecarPath(name, sidecar.pattern), sidecar.contentFor(undefined));
  return set;
}

async function goodSave(file: string, reader: SaveReader): Promise<Save> {
  const save = await reader.open(file);
  const report = reportOn(save);
  if (healthOf(report, save) === "intact") return save;
  throw new SaveError(`drills start from a good save. ${report.problems[0].message}`, "Nothing was written").inFile(
    file,
  );
}

async function plant(folder: string, { files }: Drill): Promise<void> {
  await mkdir(folder, { recursive: true });
  for (const [name, bytes] of files) await writeFile(join(folder, name), bytes, { flag: "wx" });
}

/** A folder for each drill, and the manifest. Nothing is overwritten, so `folder` must be new or empty. */
export async function writeDrills({ name, seed, drills, skipped }: DrillSet, folder: string): Promise<void> {
  try {
    if ((await ifPresent(readdir(folder)))?.length)
      throw new SaveError("the folder is not empty", "Name a new or empty one");
    for (const drill of drills) await plant(join(folder, drill.name), drill);
    const listed = drills.map(({ files, sidecar: _, ...drill }) => ({ ...drill, files: [...files.keys()].sort() }));
    await writeFile(
      join(folder, MANIFEST_NAME),
      `${JSON.stringify({ save: name, seed, drills: listed, skipped }, null, 2)}\n`,
    );
  } catch (error) {
    throw diskError(error, folder, "the drills cannot be written");
  }
}

export interface Trial {
  passed: boolean;
  /** What the game did. */
  result: string;
  output: string[];
}

/** Runs the game on a copy of a drill. It exits with 0 if it loaded a save, and may print which. */
export async function tryDrill(
  { save, name }: DrillSet,
  drill: Drill,
  command: CommandLine,
  project: ProjectFolder,
): Promise<Trial> {
  const folder = await mkdtemp(join(tmpdir(), "savewright-"));
  try {
    await plant(folder, drill);
    const { output, failure } = await project
      .start(command, save, { in: join(folder, name) }, save.format.afterMigration?.timeout)
      .then(
        (printed) => ({ output: printed, failure: undefined }),
        (error) => (error instanceof CommandFailed ? { output: error.output, failure: error } : Promise.reject(error)),
      );
    const trial = (passed: boolean, result: string): Trial => ({ passed, result, output });
    if (failure && failure.exitCode === undefined) return trial(false, failure.reason);
    const left = (await readdir(folder)).map((each) => readIfPresent(join(folder, each)));
    const precious = drill.loads === null ? drill.files.get(name) : undefined;
    if (precious && !left.some((bytes) => bytes?.equals(precious))) return trial(false, `it overwrote ${name}`);
    if (failure) return trial(drill.loads === null, "it loaded nothing");
    const named = lastNamed(output, [name, ...drill.files.keys()]);
    return trial(drill.loads !== null && (named ?? drill.loads) === drill.loads, `it loaded ${named ?? "a save"}`);
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** Engines name the damaged files in their errors too, so only a line such as `loaded save.json.1` counts. */
function lastNamed(output: string[], names: string[]): string | undefined {
  const last = output.findLast((line) => /^loaded\b/i.test(line))?.trimEnd() ?? "";
  return names.filter((name) => last.endsWith(name)).sort((a, b) => b.length - a.length)[0];
}

export function linesAboutDrill({ name, description, should }: Drill, trial?: Trial): string[] {
  return [
    `${name}: ${description}`,
    `  A sound game should: ${should}`,
    ...(trial ? [`  ${trial.passed ? "Passed" : "FAILED"}: ${trial.result}.`] : []),
    ...(trial?.passed === false ? trial.output.map((line) => `    ${line}`) : []),
  ];
}
