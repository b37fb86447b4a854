import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { about, UsageError } from "../core/problem";
import type { Profile } from "../core/profile/format";
import { entryFor } from "../core/profile/names";
import type { Json } from "../core/readable/json";
import { typedText } from "../core/readable/parse";
import type { Save } from "../core/save/save";
import { parseLargeJson } from "../core/syntax/json/typed";
import { findProfile, loadProfile } from "../disk/profiles";
import { readBytes } from "../disk/read";
import { SaveReader } from "../disk/save-reader";
import { say } from "./terminal";

export interface CommonOptions {
  profile?: string;
}

export const EXIT = { fine: 0, problem: 1, usage: 2, interrupted: 130 } as const;

export function exitCodeFor(error: unknown): number {
  return error instanceof UsageError ? EXIT.usage : EXIT.problem;
}

export async function profileFor({ profile }: CommonOptions): Promise<Profile | undefined> {
  const file = profile ?? findProfile(".");
  return file === undefined ? undefined : loadProfile(file);
}

export async function readerFor(common: CommonOptions): Promise<SaveReader> {
  return new SaveReader(await profileFor(common));
}

export function warnIfUnmatched(file: string, { profile }: SaveReader, common: CommonOptions): void {
  if (common.profile && !entryFor(profile, resolve(file)))
    say(`${file}: No "files" pattern in ${common.profile} matches, so the profile is not used.`);
}

/** The reader for a file that the user named. */
export async function readerOf(file: string, common: CommonOptions): Promise<SaveReader> {
  const reader = await readerFor(common);
  warnIfUnmatched(file, reader, common);
  return reader;
}

export async function openFile(file: string, common: CommonOptions): Promise<Save> {
  return (await readerOf(file, common)).open(file);
}

/** Ctrl+C lets writes finish, stops a running command and removes its temporary copies. A second one ends at once. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const name of ["SIGINT", "SIGTERM"]) process.once(name, () => controller.abort());
  return controller.signal;
}

/** Kept, since a pipe can be read only once. */
export const standardInput: { bytes?: Buffer } = {};

/** Reads a file of readable JSON or a patch; `-` is standard input. */
export function readJsonFile(file: string): Json {
  if (file === "-") standardInput.bytes = readFileSync(0);
  return about(file === "-" ? "standard input" : file, () =>
    parseLargeJson(typedText((file === "-" && standardInput.bytes) || readBytes(file))),
  );
}
