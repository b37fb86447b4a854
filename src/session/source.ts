import { SaveError } from "../core/problem";
import type { Slot } from "../core/recovery/slot";
import type { Save } from "../core/save/save";
import { loadProfile } from "../disk/profiles";
import { type NamedKey, type Reading, SaveReader } from "../disk/save-reader";
import { asBuffer } from "./channel";

export type { NamedKey };

/** What a worker needs to open the saves of a game. */
export interface Access {
  profileFile?: string;
  keys: NamedKey[];
}

/** Everything that a worker needs to open a save. */
export interface Source extends Access {
  file: string;
  /** The content, if it is not to be read from `file`. */
  bytes?: Uint8Array;
}

export interface Loaded extends Reading {
  reader: SaveReader;
  /** What the game makes of it together with its backups. Left out until that has been looked at. */
  slot?: Slot;
  /** Why the profile could not be used. */
  profileError?: SaveError;
}

/** Throws if the profile cannot be read. */
export async function readerFor({ profileFile, keys }: Access): Promise<SaveReader> {
  return new SaveReader(profileFile === undefined ? undefined : await loadProfile(profileFile), keys);
}

export const contentOf = ({ bytes }: Source): (() => Buffer) | undefined => bytes && (() => asBuffer(bytes));

/** A profile that cannot be read is left out, with the reason. */
export async function readerOrPlain(access: Access): Promise<Pick<Loaded, "reader" | "profileError">> {
  try {
    return { reader: await readerFor(access) };
  } catch (error) {
    if (!(error instanceof SaveError)) throw error;
    return { reader: new SaveReader(undefined, access.keys), profileError: error };
  }
}

export async function load(source: Source): Promise<Loaded> {
  const { reader, profileError } = await readerOrPlain(source);
  return { ...(await reader.read(source.file, contentOf(source))), reader, profileError };
}

/** Like `load`, but throws unless both the save and the profile can be read. */
export async function loadSave(source: Source): Promise<Save> {
  return (await readerFor(source)).open(source.file, contentOf(source));
}
