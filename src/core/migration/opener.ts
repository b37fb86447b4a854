import { attempt, SaveError } from "../problem";
import type { Format, ProfileEntry } from "../profile/format";
import { openSave } from "../save/open";
import { type OpenOptions, openAs, type Save } from "../save/save";

/** Like `openSave`, but spares an archive's saves the detection of a format that the last one had. */
export function archiveOpener(): (bytes: Buffer, options: OpenOptions) => Promise<Save> {
  const formats = new Map<ProfileEntry | undefined, Format>();
  return async (bytes, options) => {
    const known = formats.get(options.entry);
    const likewise = known && attempt(() => openAs(known, bytes, options));
    if (likewise && !(likewise instanceof SaveError) && likewise.seal.state === "match") return likewise;
    const save = await openSave(bytes, options);
    // Only the layers are left to detect in a built-in format, and a digest that verifies proves them.
    if (options.entry?.extends && save.format.checksum && !save.format.checksumIsFound)
      formats.set(options.entry, save.format);
    return save;
  };
}
