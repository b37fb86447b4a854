import { existsSync } from "node:fs";
import { applyPatch, type Patched } from "../core/patch/apply";
import { END } from "../core/patch/children";
import { type Operation, parsePatch } from "../core/patch/operation";
import { MissingPath, parsePath, valueAt } from "../core/patch/path";
import { about, attempt, SaveError, UsageError } from "../core/problem";
import type { Json } from "../core/readable/json";
import { parseJson } from "../core/readable/parse";
import { pointerOf } from "../core/readable/place";
import { encodeLike } from "../core/save/edit";
import { draftForBuild } from "../core/save/other-build";
import type { Save } from "../core/save/save";
import { type Draft, draftOf } from "../core/save/write";
import { scenarioFile, scenarioNames } from "../disk/scenarios";
import { type CommonOptions, EXIT, openFile, readJsonFile } from "./context";
import { tell } from "./terminal";
import { requireConsent, writeDraft } from "./write";

export interface EditOptions extends CommonOptions {
  output?: string;
  force?: boolean;
  retype?: boolean;
}

/** Makes a draft, says what it adjusts, and writes it unless it needs a consent that was not given. */
export async function writeChange(file: string, save: Save, make: () => Draft, options: EditOptions): Promise<number> {
  const draft = about(file, make);
  tell(file, draft.notes ?? []);
  requireConsent(file, draft.concerns, options.force);
  await writeDraft(file, save, draft, options.output);
  return EXIT.fine;
}

async function edit(file: string, save: Save, change: () => Patched, options: EditOptions): Promise<number> {
  const { root, notes } = about(file, change);
  tell(file, notes);
  return writeChange(file, save, () => draftOf(save, root), options);
}

function patchFile(file: string, save: Save, operations: Operation[], options: EditOptions): Promise<number> {
  return edit(file, save, () => applyPatch(save.root, save.document.scope, operations, options), options);
}

export async function set(file: string, pairs: string[], options: EditOptions & { add?: boolean }): Promise<number> {
  if (pairs.length % 2) throw new UsageError(`the path ${pairs.at(-1)} has no value`, "Give a value after each path");
  const save = await openFile(file, options);
  const operations = pairs.flatMap((pointer, index): Operation[] => {
    if (index % 2) return [];
    const path = parsePath(pointer);
    if (save.seal.path && pointerOf(save.seal.path) === pointer) {
      throw new UsageError("the checksum is worked out on saving", "Use sign to rewrite it", { path: pointer }).inFile(
        file,
      );
    }
    const isListItem = valueAt(save.root, path.slice(0, -1))?.kind === "list";
    const adds = isListItem
      ? path.at(-1) === END || (options.add && !valueAt(save.root, path))
      : options.add || path.at(-1) === END;
    return [{ op: adds ? "add" : "replace", path, value: parseValue(pairs[index + 1], pointer) }];
  });
  return patchFile(file, save, operations, options).catch((error) => {
    if (!(error instanceof MissingPath) || options.add) throw error;
    throw new SaveError(
      error.reason,
      `${error.remedy.replace(/[^?]$/, "$&.")} To add a new key, use --add`,
      error.position,
    ).inFile(file);
  });
}

function parseValue(text: string, path: string): Json {
  const json = attempt(() => parseJson(text));
  if (!(json instanceof SaveError)) return json;
  throw new UsageError(json.reason, `A value is readable JSON, so text needs quotes that the shell keeps: '"text"'`, {
    path,
  });
}

export async function patch(file: string, source: string, options: EditOptions): Promise<number> {
  const isScenario = !existsSync(source) && scenarioNames(".").includes(source);
  const json = readJsonFile(isScenario ? scenarioFile(".", source) : source);
  const operations = about(source, () => parsePatch(json));
  return patchFile(file, await openFile(file, options), operations, options);
}

export async function encode(source: string, options: EditOptions & { like: string }): Promise<number> {
  const json = readJsonFile(source);
  const like = await openFile(options.like, options);
  return edit(options.like, like, () => about(source, () => encodeLike(json, like, options.retype)), options);
}

export async function sign(file: string, options: EditOptions): Promise<number> {
  const save = await openFile(file, options);
  const draft = about(file, () => draftOf(save, save.root, true));
  const refusals = draft.concerns.filter(({ kind }) => kind === "refusal");
  requireConsent(file, refusals, options.force);
  tell(
    file,
    draft.concerns.filter(({ kind }) => kind !== "refusal"),
  );
  await writeDraft(file, save, draft, options.output);
  return EXIT.fine;
}

export async function resign(file: string, options: EditOptions & { keyEnv: string }): Promise<number> {
  const key = process.env[options.keyEnv];
  // The argument is not repeated, in case it is the key itself.
  if (!key) throw new UsageError("the variable that --key-env names is not set", "Put the other build's key in it");
  const save = await openFile(file, options);
  return writeChange(file, save, () => draftForBuild(save, key), options);
}
