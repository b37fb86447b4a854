import { readFileSync } from "node:fs";
import { SaveError, UsageError } from "../core/problem";
import type { Profile } from "../core/profile/format";
import type { Json } from "../core/readable/json";
import { parseJson, typedText } from "../core/readable/parse";
import { openSave } from "../core/save/open";
import type { OpenOptions, Save } from "../core/save/save";
import { findProfile, loadProfile, optionsFor } from "../disk/profiles";
import { readBytes } from "../disk/read";
import { say } from "./terminal";

export interface CommonOptions {
  profile?: string;
}

export const EXIT = { fine: 0, problem: 1, usage: 2 } as const;

export function exitCodeFor(error: unknown): number {
  return error instanceof UsageError ? EXIT.usage : EXIT.problem;
}

export async function profileFor({ profile }: CommonOptions): Promise<Profile | undefined> {
  const file = profile ?? findProfile(".");
  return file === undefined ? undefined : loadProfile(file);
}

/** Gives the name of `file` to any SaveError from `action` that has none. */
export function about<Result>(file: string, action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    throw error instanceof SaveError ? error.inFile(file) : error;
  }
}

export function openOptions(file: string, profile: Profile | undefined, common: CommonOptions): OpenOptions {
  const options = optionsFor(file, profile);
  if (common.profile && !options.entry)
    say(`${file}: No "files" pattern in ${common.profile} matches, so the profile is not used.`);
  return options;
}

export async function openFile(file: string, common: CommonOptions): Promise<Save> {
  const options = openOptions(file, await profileFor(common), common);
  return openSave(readBytes(file), options).catch((error) => {
    throw error instanceof SaveError ? error.inFile(file) : error;
  });
}

/** Reads a file of readable JSON or a patch; `-` is standard input. */
export function readJsonFile(file: string): Json {
  return about(file === "-" ? "standard input" : file, () =>
    parseJson(typedText(file === "-" ? readFileSync(0) : readBytes(file))),
  );
}
