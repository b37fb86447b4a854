import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { basename, dirname, join, relative, resolve } from "node:path";
import { formatModel } from "../core/model/file";
import type { WasmLoader } from "../core/model/learn";
import { UsageError } from "../core/problem";
import type { ModelSpec } from "../core/profile/model";
import { slashed } from "../core/profile/names";
import { learnModel, type ModelLesson } from "../core/save/learn-model";
import type { Save } from "../core/save/save";
import { readModel } from "./models";
import { csharpSources } from "./project-files";
import { readIfPresent } from "./read";
import { replaceFile } from "./replace";

/** What the user says about the game's C#. It takes the place of what the profile says. */
export type ModelChoices = Pick<ModelSpec, "runtime" | "symbols" | "root">;

export interface ModelSetUp extends ModelChoices {
  source: string;
  profileFile: string;
  stated?: ModelSpec;
  /** The model files that other kinds of save have. */
  taken: readonly string[];
}

/** The build puts both files beside the bundles. */
const loadWasm: WasmLoader = (file) => readFile(join(__dirname, file));

/** Learns and writes the model of one kind of save. Its `spec` is what the profile should say. */
export async function setUpModel(
  saves: readonly Save[],
  files: readonly string[],
  { source, profileFile, stated, taken, ...chosen }: ModelSetUp,
): Promise<ModelLesson & { spec: ModelSpec; neverUsesAscii: boolean }> {
  const folder = dirname(resolve(profileFile));
  const sources = csharpSources(source);
  if (sources.length === 0)
    throw new UsageError(`there is no C# in ${source}`, "Give the folder with the game's scripts");
  const { runtime = stated?.runtime, symbols = stated?.symbols, root = stated?.root } = chosen;
  const statedFile = stated && resolve(folder, stated.file);
  // A broken file stops here, since replacing it would lose the rules that a person filled in.
  const previous = statedFile && existsSync(statedFile) ? readModel(statedFile).file : undefined;
  const given = { sources, loadWasm, previous, runtime, symbols, root, at: stated?.at };
  const lesson = await learnModel(
    saves,
    files.map((file) => basename(file)),
    given,
  );

  if (previous && stated?.hashed && !lesson.spec.hashed) {
    throw new UsageError(
      `none of these saves verifies under the new model, so ${stated.file} stays as it is`,
      "Give a save that the current game wrote, and its key",
    );
  }

  const name = stated?.file ?? freeName(lesson.file.root, taken);
  const [target, bytes] = [resolve(folder, name), Buffer.from(formatModel(lesson.file))];
  const old = readIfPresent(target);
  if (!old?.equals(bytes)) await replaceFile(target, old, bytes);
  const from = slashed(relative(folder, resolve(source))) || ".";
  return {
    ...lesson,
    neverUsesAscii: !sources.some(({ text }) => /\bEncoding\.(ASCII|Default)\b|\bASCIIEncoding\b/.test(text)),
    spec: { file: name, source: from, runtime, symbols, root, ...lesson.spec },
    sentences: [...lesson.sentences, `${name} ${old?.equals(bytes) ? "is up to date" : "was written"}.`],
  };
}

function freeName(rootClass: string, taken: readonly string[]): string {
  const stem = rootClass.replace(/\W+/g, "");
  const marks = ["", `${stem}.`, ...taken.map((_, index) => `${stem}${index + 2}.`)];
  return marks.map((mark) => `savewright.${mark}model.json`).find((name) => !taken.includes(name)) as string;
}
