import { Place } from "../readable/place";
import type { Value } from "../value/value";

const DIGEST_NAME = /checksum|hash|digest|signature|hmac|(^|[^a-z])(sig|mac|crc|sha|md5)([^a-z]|$)/;
const DIGEST_TEXT = /^([\w-]+[:=])?([\da-f]{8,128}|-?\d{5,20}|[\w+/-]{22,88}={0,2})$/i;
const HASH_LENGTH_HEX = /^([\da-f]{40}|[\da-f]{64}|[\da-f]{128})$/i;
/** A digest sits on the envelope or in a section such as `meta`; deeper, such names belong to the game's own data. */
const MAX_LEVELS = 2;
const MAX_KEYS = 200;

/** The places that look as if they hold a digest, shallowest first. */
export function digestLookalikes(value: Value, place = Place.ROOT, level = 1): Place[] {
  if (value.kind !== "dict" || level > MAX_LEVELS) return [];
  const [here, deeper]: Place[][] = [[], []];
  for (let index = 0; index < Math.min(value.entries.length, MAX_KEYS); index++) {
    const { key, value: child } = value.entries.at(index);
    const childPlace = place.child(value, index);
    const isShort = !child.origin || child.origin.end - child.origin.start < 200;
    const text =
      (child.kind === "text" || child.kind === "int") && isShort
        ? child.text
        : child.kind === "float"
          ? child.text.replace(/\.0$/, "")
          : "";
    const name = key?.kind === "text" ? key.text.replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase() : "";
    if ((DIGEST_NAME.test(name) && DIGEST_TEXT.test(text)) || (level === 1 && HASH_LENGTH_HEX.test(text)))
      here.push(childPlace);
    deeper.push(...digestLookalikes(child, childPlace, level + 1));
  }
  return [...here, ...deeper];
}
