import type { Profile } from "../core/profile/format";
import type { Save } from "../core/save/save";
import { optionsFor } from "../disk/profiles";
import { type NamedKey, withBestKey } from "./source";

/** Opens a save by a profile that is loaded already, with whichever of the user's keys fits. */
export async function openWithKeys(
  file: string,
  bytes: Buffer,
  profile: Profile | undefined,
  keys: NamedKey[],
): Promise<Save> {
  const { save, error } = await withBestKey(bytes, keys, (key) => optionsFor(file, profile, key?.secret));
  if (!save) throw error?.inFile(file);
  return save;
}
