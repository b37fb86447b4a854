import { Place } from "../readable/place";
import { type Container, isContainer, type Value } from "../value/value";

const WHOLE_DIGEST = /^(([\da-f]{8}){4,5}|([\da-f]{64}){1,2}|[\w+/]{22}==|[\w+/]{27}=|[\w+/]{43}=)$/i;
const NAME = /check ?sum|hash|digest|signature|hmac|(^|[^a-z])(sig|md5|sha\d*)([^a-z]|$)/i;
/** As a value it must be all of a name, or any item called "Signature Blade" would do. */
const WHOLE_NAME = /^[\w.-]*(checksum|hash|digest|signature|hmac)$/i;
const [MAX_LEVELS, MAX_CHILDREN, MAX_VISITS, MAX_PARTS] = [4, 12, 200, 6];

const shortText = (value?: Value): string =>
  value?.kind === "text" && (!value.origin || value.origin.end - value.origin.start < 140) ? value.text : "";

/**
 * Digests of single sections or slots, which lie deeper than that of a whole save. A name alone is not enough there,
 * since a game also lists the hashes of its mods or assets: the data that it would cover has to be beside it.
 */
export function sectionDigestsIn(root: Value): { at: string; text: string }[] {
  const found: { at: string; text: string }[] = [];
  const queue = isContainer(root) ? [{ parent: root, place: Place.ROOT, level: 0, holder: root }] : [];
  for (const { parent, place, level, holder } of queue) {
    const count = Math.min(parent.entries.length, MAX_CHILDREN);
    for (let index = 0; index < count && queue.length < MAX_VISITS; index++) {
      const [value, child] = [parent.entries.valueAt(index), place.child(parent, index)];
      if (isContainer(value) && level < MAX_LEVELS)
        queue.push({ parent: value, place: child, level: level + 1, holder: parent });
      const text = shortText(value);
      if (level === 0 || !WHOLE_DIGEST.test(text)) continue;
      // In a list of pairs, or beside a list of keys, the name is a value too.
      const isNamedByValue = (container: Container): boolean =>
        partsOf(container).some((each) =>
          WHOLE_NAME.test(
            shortText(isContainer(each) && index < each.entries.length ? each.entries.valueAt(index) : each),
          ),
        );
      const isBesideData = NAME.test(child.segment) && partsOf(parent).some(isContainer);
      const isInTable = NAME.test(place.segment) && partsOf(holder).filter(isContainer).length > 1;
      if (isBesideData || isInTable || isNamedByValue(parent.kind === "list" ? holder : parent))
        found.push({ at: child.path, text });
    }
  }
  return found;
}

/** The values of a container that is as small as an envelope. */
const partsOf = ({ entries }: Container): Value[] =>
  entries.length > MAX_PARTS ? [] : Array.from(entries, ({ value }) => value);
