import { basename, dirname, join, parse } from "node:path";
import type { Sidecars } from "../core/checksum/slot";
import { attempt, SaveError } from "../core/problem";
import { isBackup } from "../core/profile/names";
import { factsAbout, namesIn, readIfPresent } from "./read";

const WORD =
  "(sha-?(1|256|384|512)?(sums?)?|md5(sum)?|crc(32)?|hash(es)?|hsh|(check)?sums?|check|chk|sig(nature)?|h?mac|digest|integrity)";
const DIGEST_AFFIX = new RegExp(`^[._-]{0,2}${WORD}[._-]?(\\.(txt|bin|dat|json))?$`, "i");
const DIGEST_ENDING = new RegExp(`\\.${WORD}$`, "i");
const MANIFEST = /^(manifest|index)\.\w+$/i;
const MAX_SIZE = 4096;

export const isSidecarName = (file: string): boolean => DIGEST_ENDING.test(file);

function placeholders(save: string): Record<string, string> {
  const { base, name } = parse(save);
  return { "{name}": base, "{stem}": name, "{slot}": /\d+/.exec(name)?.[0] ?? "" };
}

export function sidecarPath(save: string, pattern: string): string {
  const parts = placeholders(save);
  return join(
    dirname(save),
    pattern.replace(/\{(name|stem|slot)\}/g, (found) => parts[found]),
  );
}

/** The pattern under which `other` would belong to the save, and whether its name says that it is a digest. */
function relation(parts: Record<string, string>, other: string): { pattern: string; isNamed: boolean } | undefined {
  for (const [placeholder, part] of Object.entries(parts)) {
    const at = part ? other.lastIndexOf(part) : -1;
    if (at < 0) continue;
    const [before, after] = [other.slice(0, at), other.slice(at + part.length)];
    const isNamed = DIGEST_AFFIX.test(before + after) && !/^\d/.test(after) && !/\D\d$/.test(before);
    const isExtension = placeholder !== "{slot}" && !before && /^\.\w+$/.test(after) && !isBackup(other);
    if (isNamed || isExtension) return { pattern: before + placeholder + after, isNamed };
  }
  const isNamed = DIGEST_AFFIX.test(other);
  return isNamed || MANIFEST.test(other) ? { pattern: other, isNamed } : undefined;
}

export function sidecarsOf(save: string): Sidecars {
  const read = (pattern: string): Buffer | undefined => readIfPresent(sidecarPath(save, pattern));
  const isSmall = (name: string): boolean => (factsAbout(join(dirname(save), name))?.size ?? Infinity) <= MAX_SIZE;
  const parts = placeholders(save);
  return {
    owner: save,
    read,
    nameOf: (pattern) => basename(sidecarPath(save, pattern)),
    list: () =>
      namesIn(dirname(save)).flatMap((name) => {
        const found = name === basename(save) ? undefined : relation(parts, name);
        if (!found || !isSmall(name)) return [];
        if (found.isNamed) return [found];
        // A game may hold a file such as `save.lock` shut.
        const content = attempt(() => read(found.pattern));
        const isAbout =
          !(content instanceof SaveError) && (found.pattern !== name || content?.includes(basename(save)));
        return isAbout ? [found] : [];
      }),
  };
}
