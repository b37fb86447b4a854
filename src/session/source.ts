import { attempt, SaveError } from "../core/problem";
import type { Profile } from "../core/profile/format";
import { type Examined, examine, unreadable } from "../core/save/open";
import type { Save } from "../core/save/save";
import { loadProfile, optionsFor } from "../disk/profiles";
import { readBytes } from "../disk/read";
import { asBuffer } from "./channel";

export interface NamedKey {
  name: string;
  secret: string;
  /** The kind of save that it has verified. */
  format?: string;
}

/** Everything that a worker needs to open a save. */
export interface Source {
  file: string;
  /** The content, if it is not to be read from `file`. */
  bytes?: Uint8Array;
  profileFile?: string;
  keys: NamedKey[];
}

export interface Loaded extends Examined {
  bytes?: Buffer;
  /** The key that opened or verified it. */
  key?: NamedKey;
  /** Why the profile could not be used. */
  profileError?: SaveError;
}

export async function load(source: Source): Promise<Loaded> {
  let profile: Profile | undefined;
  let profileError: SaveError | undefined;
  try {
    profile = source.profileFile === undefined ? undefined : await loadProfile(source.profileFile);
  } catch (error) {
    if (!(error instanceof SaveError)) throw error;
    profileError = error;
  }
  const bytes = attempt(() => (source.bytes ? asBuffer(source.bytes) : readBytes(source.file)));
  if (bytes instanceof SaveError) return { ...unreadable(bytes), profileError };

  let best = await examine(bytes, optionsFor(source.file, profile));
  let hasOwnKey = false;
  for (const key of best.report.keyMayHelp ? source.keys : []) {
    const keyed = await examine(bytes, optionsFor(source.file, profile, key.secret));
    if (!keyed.report.keyMayHelp) return { ...keyed, bytes, key, profileError };
    // A key of another kind of save says nothing about this one, so it must not turn "needs a key" into "mismatch".
    const isOwn = key.format === undefined || key.format === keyed.report.format?.id;
    if (!hasOwnKey && (isOwn || (keyed.save && !best.save))) [best, hasOwnKey] = [keyed, true];
  }
  return { ...best, bytes, profileError };
}

/** Like `load`, but throws unless both the save and the profile can be read. */
export async function loadSave(source: Source): Promise<Save> {
  const { save, error, profileError } = await load(source);
  if (profileError || !save) throw profileError ?? error?.inFile(source.file);
  return save;
}
