import { attempt, SaveError } from "../core/problem";
import type { Format, Profile, ProfileEntry } from "../core/profile/format";
import { type Diagnosed, diagnose } from "../core/recovery/diagnose";
import { type Examined, examine, unreadable } from "../core/save/open";
import { reportOn } from "../core/save/report";
import { type OpenOptions, openAs, type Save } from "../core/save/save";
import { optionsFor } from "./profiles";
import { readBytes } from "./read";

export interface NamedKey {
  name: string;
  secret: string;
  /** The kind of save that it has verified. */
  format?: string;
}

export interface Reading extends Diagnosed {
  /** Left out if the file could not be read at all. */
  bytes?: Buffer;
  options: OpenOptions;
  /** The keys of the ring that opened or verified it. */
  keys: NamedKey[];
}

/** Opens saves by a profile, with the key in the environment or whichever of `ring` fits. */
export class SaveReader {
  private readonly formats = new Map<ProfileEntry | undefined, Format>();

  constructor(
    readonly profile: Profile | undefined,
    private readonly ring: NamedKey[] = [],
  ) {}

  /** Never throws for a bad file, but says what is wrong with it. */
  async read(file: string, content = (): Buffer => readBytes(file)): Promise<Reading> {
    const bytes = attempt(content);
    if (bytes instanceof SaveError) return { ...unreadable(bytes), options: {}, keys: [] };
    const { options, keys, ...examined } = await this.withBestKey(file, bytes);
    return { ...(await diagnose(bytes, examined, options)), bytes, options, keys };
  }

  async open(file: string, content?: () => Buffer): Promise<Save> {
    const { save, error } = await this.read(file, content);
    if (!save) throw error?.inFile(file);
    return save;
  }

  /** Every key that might be tried on a file. */
  secretsFor(file: string): string[] {
    const { key, checksumKey } = optionsFor(file, this.profile);
    return [key, checksumKey, ...this.ring.map(({ secret }) => secret)].filter((secret) => secret !== undefined);
  }

  /** Spares the saves of a folder the detection of a format that the last one had. */
  private async examine(bytes: Buffer, options: OpenOptions): Promise<Examined> {
    const known = this.formats.get(options.entry);
    const likewise = known && attempt(() => openAs(known, bytes, options));
    if (likewise && !(likewise instanceof SaveError) && likewise.seal.state === "match")
      return { save: likewise, report: reportOn(likewise) };
    const examined = await examine(bytes, options);
    const format = examined.save?.format;
    // Only the layers are left to detect in a built-in format, and a digest that verifies proves them.
    if (options.entry?.extends && format?.checksum && !format.checksumIsFound) this.formats.set(options.entry, format);
    return examined;
  }

  private async withBestKey(file: string, bytes: Buffer): Promise<Examined & Pick<Reading, "options" | "keys">> {
    const tryWith = async (...keys: NamedKey[]): ReturnType<SaveReader["withBestKey"]> => {
      const options = {
        ...optionsFor(file, this.profile, keys[0]?.secret),
        ...(keys[1] && { checksumKey: keys[1].secret }),
      };
      return { ...(await this.examine(bytes, options)), options, keys };
    };
    let best = await tryWith();
    let hasOwnKey = false;
    for (const key of best.report.keyMayHelp ? this.ring : []) {
      const keyed = await tryWith(key);
      if (!keyed.report.keyMayHelp) return keyed;
      const decrypts = keyed.save?.document.isEncrypted ?? false;
      // The checksum inside an encrypted save may have a secret of its own.
      for (const second of decrypts ? this.ring.filter((other) => other !== key) : []) {
        const both = await tryWith(key, second);
        if (!both.report.keyMayHelp) return both;
      }
      // A key of another kind of save says nothing about this one, so it must not turn "needs a key" into "mismatch".
      const isOwn = key.format === undefined || key.format === keyed.report.format?.id;
      if (decrypts || (isOwn && !hasOwnKey && !best.keys.length))
        [best, hasOwnKey] = [{ ...keyed, keys: decrypts ? [key] : [] }, true];
    }
    return best;
  }
}
