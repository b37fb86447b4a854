import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { SaveError, UsageError } from "../core/problem";
import type { Profile } from "../core/profile/format";
import { entryFor, PROFILE_NAME } from "../core/profile/names";
import { typedText } from "../core/readable/parse";
import type { OpenOptions } from "../core/save/save";
import { neighboursOf, readBytes } from "./read";
import { sidecarsOf } from "./sidecars";

/** For a game whose checksum has a secret of its own. */
const CHECKSUM_KEY = "SAVEWRIGHT_CHECKSUM_KEY";

/** The nearest profile in `folder` or above. Never pass a save's own folder: saves come from strangers. */
export function findProfile(folder: string): string | undefined {
  const here = resolve(folder);
  if (existsSync(join(here, PROFILE_NAME))) return join(here, PROFILE_NAME);
  return dirname(here) === here ? undefined : findProfile(dirname(here));
}

/** `withModels` is false for learning them, when they may be missing or broken. */
export async function loadProfile(file: string, withModels = true): Promise<Profile> {
  // The schema library takes longer to load than a small save takes to open.
  const { parseProfile } = await import("../core/profile/parse");
  try {
    const profile = parseProfile(readBytes(file), file);
    for (const { checksum } of profile.saves)
      if (checksum?.script) checksum.source = readScript(resolve(dirname(file), checksum.script));
    for (const entry of withModels ? profile.saves : [])
      if (entry.model || entry.registry) (await import("./models")).attachModel(entry, dirname(file));
    return profile;
  } catch (error) {
    if (!(error instanceof SaveError)) throw error;
    throw new UsageError(error.reason, error.remedy, error.position).inFile(error.file ?? file);
  }
}

function readScript(file: string): string {
  return typedText(readBytes(file));
}

/** How to open `file`: its entry in the profile, and the key from the environment unless one is given. */
export function optionsFor(file: string, profile: Profile | undefined, key?: string): OpenOptions {
  const entry = entryFor(profile, resolve(file));
  return {
    entry,
    key: key ?? ((entry?.key && process.env[entry.key.env]) || process.env.SAVEWRIGHT_KEY || undefined),
    checksumKey: process.env[entry?.checksum?.key?.env ?? CHECKSUM_KEY] || undefined,
    neighbours: () => neighboursOf(file),
    sidecars: sidecarsOf(resolve(file)),
  };
}
