import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { SaveError, UsageError } from "../core/problem";
import type { Profile } from "../core/profile/format";
import { entryFor, PROFILE_NAME } from "../core/profile/names";
import type { OpenOptions } from "../core/save/save";
import { neighboursOf, readBytes } from "./read";

/** The nearest profile in `folder` or above. Never pass a save's own folder: saves come from strangers. */
export function findProfile(folder: string): string | undefined {
  const here = resolve(folder);
  if (existsSync(join(here, PROFILE_NAME))) return join(here, PROFILE_NAME);
  return dirname(here) === here ? undefined : findProfile(dirname(here));
}

export async function loadProfile(file: string): Promise<Profile> {
  // The schema library takes longer to load than a small save takes to open.
  const { parseProfile } = await import("../core/profile/parse");
  try {
    return parseProfile(readBytes(file), file);
  } catch (error) {
    throw error instanceof SaveError ? new UsageError(error.reason, error.remedy, error.position).inFile(file) : error;
  }
}

/** How to open `file`: its entry in the profile, and the key from the environment unless one is given. */
export function optionsFor(file: string, profile: Profile | undefined, key?: string): OpenOptions {
  const entry = entryFor(profile, resolve(file));
  return {
    entry,
    key: key ?? ((entry?.key && process.env[entry.key.env]) || process.env.SAVEWRIGHT_KEY || undefined),
    neighbours: () => neighboursOf(file),
  };
}
