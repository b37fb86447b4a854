import { effortFor, findRecipe } from "../checksum/finder";
import { loadsAsFloats } from "../checksum/recipe";
import { attempt, SaveError } from "../problem";
import type { Detected } from "../profile/detect";
import type { Format } from "../profile/format";
import { JsonDocument } from "../syntax/json/document";
import { examplesFor, type OpenOptions, openAs, type Save, sealed } from "./save";
import { unmetExpectations } from "./verdict";

/** Above this, a save that looks like a built-in profile's is taken for one without a second search. */
const MAX_RECONSIDERED = 2 * 1024 * 1024;
/** Of the effort that the first search gets. */
const SHARE = { secondLook: 0.03, neighbours: 0.3 };

/** Opens bytes in the format detected, and finds the checksum recipe if nothing states one. */
export function openDetected({ format, otherwise }: Detected, bytes: Buffer, options: OpenOptions): Save {
  const save = withFoundRecipe(openAs(format, bytes, options));
  if (!otherwise || options.entry?.checksum !== undefined || !isInDoubt(save)) return save;
  const other = attempt(() => withFoundRecipe(openAs(otherwise(), bytes, options), true));
  if (other instanceof SaveError) return save;
  const hasOtherDigest = save.seal.state === "absent" && other.seal.state === "unknown";
  const isOtherGame = other.seal.state === "match" && (save.seal.state === "match" || differ(format, other.format));
  return isOtherGame || hasOtherDigest ? other : save;
}

/** In more than a person's reformatting or recasing would explain. */
function differ({ checksum: a }: Format, { checksum: b }: Format): boolean {
  return a?.at !== b?.at || a?.algorithm !== b?.algorithm || a?.secret !== b?.secret;
}

/** A save that only looks like a built-in profile's must not be refused by that profile's rules. */
function isInDoubt(save: Save): boolean {
  if (save.document.content.bytes.length > MAX_RECONSIDERED) return false;
  return save.seal.state !== "match" || (!save.options.entry && unmetExpectations(save).length > 0);
}

function withFoundRecipe(save: Save, isSecondLook = false): Save {
  const { document, format, options, seal } = save;
  if (format.checksum !== undefined) return save;
  const key = options.checksumKey ?? options.key;
  const around = { document, sidecars: options.sidecars };
  let checksum = findRecipe(around, key, effortFor(around, isSecondLook ? SHARE.secondLook : 1));
  if (!checksum && !isSecondLook && seal.state === "unknown") {
    // A save that was changed by hand verifies under no recipe, but its backups may.
    const effort = effortFor(around, SHARE.neighbours);
    for (const example of examplesFor(format, options)) {
      checksum = findRecipe(example, key, effort);
      if (checksum || effort.isSpent) break;
    }
  }
  if (!checksum) return save;
  const learned: Format = { ...format, checksum: { ...checksum, tentative: true }, checksumIsFound: true };
  const result =
    loadsAsFloats(checksum) && !document.scope.rules.numbersAlike && document.parsed instanceof JsonDocument
      ? openAs({ numbersAlike: true, ...learned }, save.bytes, options)
      : sealed(learned, document, options);
  return result.seal.state === "absent" ? save : result;
}
