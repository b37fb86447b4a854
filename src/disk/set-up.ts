import { existsSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { inFile, UsageError } from "../core/problem";
import { appendTo, EMPTY_PROFILE, withSetting } from "../core/profile/extend";
import type { Profile, ProfileEntry } from "../core/profile/format";
import { globFor } from "../core/profile/names";
import { typedText } from "../core/readable/parse";
import { type Lesson, learnFrom } from "../core/save/learn";
import { examine, openSave } from "../core/save/open";
import type { OpenOptions, Save } from "../core/save/save";
import { unmetExpectations } from "../core/save/verdict";
import { JsonDocument } from "../core/syntax/json/document";
import { loadProfile, optionsFor } from "./profiles";
import { projectFiles } from "./project-files";
import { projectKeyFor } from "./project-keys";
import { readBytes, readIfPresent } from "./read";
import { replaceText } from "./replace";
import type { ModelChoices, setUpModel } from "./set-up-model";

export interface SetUp extends ModelChoices {
  /** Saves that the game wrote. */
  files: readonly string[];
  /** The savewright.json to write or add to. */
  profileFile: string;
  key?: string;
  /** The folder with the game's C#. Without it, a model is learned again from the source that the profile names. */
  source?: string;
  /** A folder that may hold the C#, tried if there is no other. */
  workspace?: string;
}

export interface Learned {
  /** What was found and done, for the user. */
  sentences: string[];
  /** False if a digest is left unexplained or unchecked. */
  isComplete: boolean;
}

/** Saves that share an entry, or will. */
interface Kind {
  pattern: string;
  entry?: ProfileEntry;
  files: string[];
  saves: Save[];
}

/** Learns a game's format, checksum, version and classes. What the profile says already stays, with its comments. */
export async function setUpGame(setUp: SetUp): Promise<Learned> {
  const { files, profileFile } = setUp;
  const old = readIfPresent(profileFile);
  const hasText = old && typedText(old).trim() !== "";
  const profile = hasText ? await loadProfile(profileFile, false) : undefined;
  const before = hasText ? typedText(old) : EMPTY_PROFILE;
  const learned: Learned = { sentences: [], isComplete: true };
  const key = setUp.key ?? (await keyFromSource(setUp, profile, learned));
  const taken = profile?.saves.flatMap(({ model }) => (model ? [model.file] : [])) ?? [];
  let text = before;
  for (const kind of await kindsOf(files, profile, key)) {
    const { pattern, entry } = kind;
    const model = await modelOf(kind, setUp, taken);
    const spec = model?.spec;
    const lesson = learnFrom(model?.saves ?? kind.saves, {
      text: spec?.hashed !== undefined,
      encoding: model?.neverUsesAscii,
    });
    const found = { ...lesson.entry, ...(spec && { model: spec }) };
    text =
      entry && profile
        ? completed(text, profile.saves.indexOf(entry), entry, found)
        : appendTo(text, ["saves"], { files: [pattern], ...found });
    learned.sentences.push(
      `${entry?.files.join(", ") ?? pattern}: ${lesson.sentences[0]}`,
      ...lesson.sentences.slice(1),
      ...(model?.sentences ?? []),
    );
    learned.isComplete &&= lesson.isComplete && model?.isComplete !== false;
    if (spec) taken.push(spec.file);
  }
  if (text !== before) await replaceText(profileFile, old, text);
  const outcome = text === before ? "says all of this already" : hasText ? "was added to" : "was written";
  learned.sentences.push(`${profileFile} ${outcome}.`);
  return learned;
}

/** A key that the game keeps in a scene or asset serves for this run, if the saves lack theirs. */
async function keyFromSource(
  { files: [file], source }: SetUp,
  profile: Profile | undefined,
  { sentences }: Learned,
): Promise<string | undefined> {
  if (source === undefined) return undefined;
  const [bytes, options] = [readBytes(file), optionsFor(file, profile)];
  const key = (await examine(bytes, options)).report.keyMayHelp
    ? await projectKeyFor(source, bytes, options)
    : undefined;
  if (key) sentences.push(`The key is ${key.name}. It is not stored: set SAVEWRIGHT_KEY to it for other commands.`);
  return key?.secret;
}

type ModelOutcome = Partial<Awaited<ReturnType<typeof setUpModel>>>;

async function modelOf(
  { entry, files, saves }: Kind,
  { source: given, workspace, profileFile, runtime, symbols, root }: SetUp,
  taken: readonly string[],
): Promise<ModelOutcome | undefined> {
  const stated = entry?.model;
  const named = stated?.source && resolve(dirname(profileFile), stated.source);
  const guessed = workspace && !stated && projectFiles(workspace, /\.cs$/i).length ? workspace : undefined;
  const source = given ?? (named && existsSync(named) ? named : guessed);
  if (source === undefined) {
    if (runtime || symbols || root)
      throw new UsageError("there is no source to learn a model from", "Give it with --source");
    return undefined;
  }
  const { setUpModel } = await import("./set-up-model");
  try {
    return await setUpModel(saves, files, { source, profileFile, stated, taken, runtime, symbols, root });
  } catch (error) {
    if (!(error instanceof UsageError) || error.file) throw error;
    // The rest of the profile is still worth having, and a workspace may hold C# that has nothing to do with saves.
    return { sentences: [`No C# model was learned. ${error.message}`], isComplete: source === guessed };
  }
}

async function kindsOf(files: readonly string[], profile: Profile | undefined, key?: string): Promise<Kind[]> {
  const opened: { file: string; save: Save; entry?: ProfileEntry; pattern: string }[] = [];
  for (const file of files) {
    const options = optionsFor(file, profile, key);
    const save = await openGoodSave(file, options);
    opened.push({ file, save, entry: options.entry, pattern: patternFor(file, save) });
  }
  const named = opened.map((own) => {
    const isShared = opened.some(({ pattern, save }) => pattern === own.pattern && !areAlike(save, own.save));
    return isShared ? { ...own, pattern: globFor(basename(own.file), true) } : own;
  });
  return [...Map.groupBy(named, ({ entry, pattern }) => entry ?? pattern).values()].map((group) => ({
    pattern: group[0].pattern,
    entry: group[0].entry,
    files: group.map(({ file }) => file),
    saves: group.map(({ save }) => save),
  }));
}

/** Whether one entry can read both. One JSON save may lack the signs of its dialect that another has. */
function areAlike(...saves: [Save, Save]): boolean {
  const [a, b] = saves.map(({ format: { layers = [], syntax }, document }) =>
    [...layers.map(({ type }) => type), document.parsed instanceof JsonDocument ? "json" : syntax].join(),
  );
  return a === b;
}

/** The game wrote it, so a built-in profile that was only guessed and does not fit it is the wrong one. */
async function openGoodSave(file: string, options: OpenOptions): Promise<Save> {
  const { entry } = options;
  try {
    const save = await openSave(readBytes(file), options);
    const isMisjudged = entry && !entry.extends && !entry.expect && unmetExpectations(save).length > 0;
    return isMisjudged ? await openSave(save.bytes, { ...options, entry: undefined }) : save;
  } catch (error) {
    throw inFile(file, error);
  }
}

/** Numbers stand for any slot, unless the digest has a place of its own in a file that the slots share. */
function patternFor(file: string, { format: { checksum } }: Save): string {
  const at = checksum?.at;
  return globFor(basename(file), typeof at === "object" && "sidecar" in at && !at.sidecar.includes("{"));
}

function completed(text: string, index: number, stated: ProfileEntry, found: Lesson["entry"]): string {
  const statesStructure = stated.extends ?? stated.syntax;
  let result = text;
  for (const [name, value] of Object.entries(found)) {
    if (name in stated || (statesStructure && (name === "extends" || name === "syntax"))) continue;
    result = appendTo(result, ["saves", index], value, name);
  }
  for (const [name, value] of Object.entries((stated.model && found.model) ?? {}))
    result = withSetting(result, ["saves", index, "model"], name, value);
  const lacksPlace = stated.version && stated.version.at === undefined && found.version;
  return lacksPlace ? appendTo(result, ["saves", index, "version"], found.version?.at, "at") : result;
}
