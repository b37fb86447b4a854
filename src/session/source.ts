import { attempt, SaveError } from "../core/problem";
import type { Profile } from "../core/profile/format";
import { type Examined, examine, unreadable } from "../core/save/open";
import { type Repair, repairFor } from "../core/save/repair";
import type { OpenOptions, Save } from "../core/save/save";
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
  /** The keys that opened or verified it. */
  keys: NamedKey[];
  repair?: Repair;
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
  if (bytes instanceof SaveError) return { ...unreadable(bytes), keys: [], profileError };

  const options = (key?: NamedKey): OpenOptions => optionsFor(source.file, profile, key?.secret);
  const opened = await withBestKey(bytes, source.keys, options);
  const mayBeMiscoded = !opened.save || opened.save.document.content.tripsOnMark;
  const repair = mayBeMiscoded ? await repairFor(bytes, options(opened.keys[0])) : undefined;
  return { ...opened, bytes, repair, profileError };
}

export async function withBestKey(
  bytes: Buffer,
  ring: NamedKey[],
  options: (key?: NamedKey) => OpenOptions,
): Promise<Examined & { keys: NamedKey[] }> {
  let best = { ...(await examine(bytes, options())), keys: [] as NamedKey[] };
  let hasOwnKey = false;
  for (const key of best.report.keyMayHelp ? ring : []) {
    const keyed = await examine(bytes, options(key));
    if (!keyed.report.keyMayHelp) return { ...keyed, keys: [key] };
    const decrypts = keyed.save?.document.isEncrypted ?? false;
    // The checksum inside an encrypted save may have a secret of its own.
    for (const second of decrypts ? ring.filter((other) => other !== key) : []) {
      const both = await examine(bytes, { ...options(key), checksumKey: second.secret });
      if (!both.report.keyMayHelp) return { ...both, keys: [key, second] };
    }
    // A key of another kind of save says nothing about this one, so it must not turn "needs a key" into "mismatch".
    const isOwn = key.format === undefined || key.format === keyed.report.format?.id;
    if (decrypts || (isOwn && !hasOwnKey && !best.keys.length))
      [best, hasOwnKey] = [{ ...keyed, keys: decrypts ? [key] : [] }, true];
  }
  return best;
}

/** Like `load`, but throws unless both the save and the profile can be read. */
export async function loadSave(source: Source): Promise<Save> {
  const { save, error, profileError } = await load(source);
  if (profileError || !save) throw profileError ?? error?.inFile(source.file);
  return save;
}
