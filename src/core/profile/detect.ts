import { diagnose, utf16Text } from "../document/diagnose";
import { unwrap } from "../layers";
import { startOfText } from "../layers/byte-order-mark";
import { blamingKey, KeyError, missingKey, type Unwrapped } from "../layers/layer";
import { looksScrambled } from "../layers/looks";
import { parsePath, valueAt } from "../patch/path";
import { attempt, SaveError } from "../problem";
import { SYNTAXES } from "../syntax";
import { JsonDocument } from "../syntax/json/document";
import { isContainer } from "../value/value";
import { BUILT_IN_PROFILES, type BuiltIn } from "./built-in";
import { embeddedIn } from "./embedded";
import type { Format, ProfileEntry } from "./format";
import { type Peeled, peel } from "./peel";

export function builtIn(id: string): BuiltIn | undefined {
  return BUILT_IN_PROFILES.find((profile) => profile.id === id);
}

export interface Detected {
  /** What the profile's entry states, completed from the content where it is silent. */
  format: Format;
  /** Present if a built-in profile was chosen by its looks: the format if the save is another game's after all. */
  otherwise?(): Format;
}

/** Throws a SaveError if the bytes cannot be told to be of any format. */
export function detect(bytes: Buffer, entry?: ProfileEntry, key?: string): Detected {
  const extended = entry?.extends ? builtIn(entry.extends) : undefined;
  const stated = { ...extended, ...entry };
  if (stated.layers && stated.syntax && stated.embedded) return { format: merged(extended ?? bare(stated), entry) };

  const peeled = stated.layers ? peelStated(bytes, stated, key) : peelAll(bytes, stated, key);
  const { layers, content } = peeled;
  const syntax = stated.syntax ?? peeled.syntax;
  const completed = (base: Format): Format => {
    const format = merged({ ...base, layers }, entry);
    const isOwnSyntax = content?.syntax === SYNTAXES[format.syntax];
    const parsed = content && !isOwnSyntax ? SYNTAXES[format.syntax].parse(content.bytes) : content?.parsed;
    return format.embedded || !parsed ? format : { ...format, embedded: embeddedIn(parsed, key) };
  };
  if (peeled.error instanceof KeyError || (!content && !peeled.syntax && peeled.error)) throw peeled.error;
  if (stated.syntax) {
    if (!content && !peeled.syntax && looksScrambled(peeled.bytes)) throw unrecognised(peeled, key);
    return { format: completed(extended ?? bare(stated)) };
  }

  const matching = BUILT_IN_PROFILES.filter((profile) => matches(profile, peeled, entry));
  const general = (): Format => {
    const base = matching.find(({ checksum }) => !checksum) ?? (syntax && { id: syntax, syntax });
    if (base) return completed(base);
    throw unrecognised(peeled, key);
  };
  const signed = matching.find(({ checksum }) => checksum);
  return signed ? { format: completed(signed), otherwise: content && general } : { format: general() };
}

function bare({ syntax = "json" }: Partial<Format>): Format {
  return { id: syntax, syntax };
}

function merged(base: Format, entry?: ProfileEntry): Format {
  if (!entry) return base;
  return { ...base, ...entry, version: (base.version ?? entry.version) && { ...base.version, ...entry.version } };
}

/** A profile that gives the syntax would give a frame too, so spare bytes are then damage. */
function peelAll(bytes: Buffer, { syntax }: Partial<Format>, key?: string): Peeled {
  return peel(bytes, { key, syntax, frames: !syntax });
}

function peelStated(bytes: Buffer, { layers = [], syntax }: Partial<Format>, key?: string): Peeled {
  const wrappers: Unwrapped[] = [];
  const innermost = (): Buffer => wrappers.at(-1)?.inner ?? bytes;
  const peeled = attempt(() => {
    for (const spec of layers) wrappers.push(unwrap(innermost(), spec, { key }));
    return peel(innermost(), { syntax, layers: false });
  });
  if (peeled instanceof SaveError) throw diagnose(bytes) ?? blamingKey(peeled, wrappers);
  const error = peeled.content ? undefined : blamingKey(peeled.error ?? unknownFormat(), wrappers);
  return { ...peeled, layers: [...layers], error: error instanceof KeyError ? error : peeled.error };
}

function matches({ detect }: BuiltIn, { layers, bytes, syntax, content }: Peeled, entry?: ProfileEntry): boolean {
  if (!detect || (detect.layers && !layers.some(({ type }) => detect.layers?.includes(type)))) return false;
  if (detect.start && new RegExp(detect.start).test(startOfText(bytes))) return true;
  if (detect.insteadOf) return syntax === detect.insteadOf;
  if (!(content?.parsed instanceof JsonDocument)) return false;
  const { root } = content.parsed;
  const has = (pointer: string): boolean => valueAt(root, parsePath(pointer)) !== undefined;
  if (detect.paths?.some((paths) => paths.every(has))) return true;
  const keys = entry && entry.checksum === undefined && !entry.embedded ? detect.keysWithEntry : undefined;
  return !!keys && isContainer(root) && root.entries.length === keys.length && keys.every(has);
}

function unknownFormat(): SaveError {
  return new SaveError(
    "this is not a save in a format that Savewright knows",
    "Open it as text or hex to see what it is; a profile can describe a header or other wrapping",
    { offset: 0 },
  );
}

function unrecognised({ bytes, layers }: Peeled, key?: string): SaveError {
  const innermost = layers.at(-1);
  // With the wrong IV, all but the first block decrypts.
  if (innermost?.type === "aes" && innermost.mode === "cbc" && innermost.iv === "prefix") {
    const reason = "the key fits AES-CBC, but the first block probably needs an IV that the file lacks";
    return new SaveError(reason, `Give the game's IV under "layers" in the profile`, { offset: 0 });
  }
  const damage = diagnose(bytes);
  if (!damage && utf16Text(bytes) !== undefined) {
    const remedy = "If a text editor saved it, repair it or save it as UTF-8";
    return new SaveError("this is UTF-16 text in no format that Savewright knows", remedy, { offset: 0 });
  }
  if (damage || !looksScrambled(bytes)) return damage ?? unknownFormat();
  if (key === undefined)
    return missingKey("this is not a save in a format that Savewright knows, unless it is encrypted");
  return new KeyError(
    "the save looks encrypted, but the key does not open it with any common scheme",
    'Check the key; if it is right, give the scheme under "layers" in the profile, or restore a backup',
    { offset: 0 },
  );
}
