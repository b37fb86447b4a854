import { positionOf } from "./keys";
import { sameDecimal } from "./number";
import { RECORDS } from "./type";
import type { Container, Entry, Value } from "./value";

/** A file with one record left is read as just that value. */
const isSoleRecord = (records: Value, value: Value): boolean =>
  records.type === RECORDS &&
  value.type !== RECORDS &&
  (records as Container).entries.length === 1 &&
  sameValue((records as Container).entries.at(0).value, value);

/** True if both stand for the same bytes, which spares reading them. False says nothing. */
export function sameSource(a: Value, b: Value): boolean {
  if (a === b || isSoleRecord(a, b)) return true;
  const [first, second] = [a.origin, b.origin];
  if (!first || !second || first.notation !== second.notation) return false;
  if (first.bytes === second.bytes && first.start === second.start) return first.end === second.end;
  const length = first.end - first.start;
  if (length !== second.end - second.start) return false;
  if (length > WORTH_A_CALL)
    return first.bytes.compare(second.bytes, second.start, second.end, first.start, first.end) === 0;
  for (let at = 0; at < length; at++)
    if (first.bytes[first.start + at] !== second.bytes[second.start + at]) return false;
  return true;
}

const WORTH_A_CALL = 64;

/** Same types and values; spelling does not count. Key order counts unless `anyOrder`. */
export function sameValue(a: Value, b: Value, anyOrder = false): boolean {
  if (a.type.name !== b.type.name) return false;
  switch (a.kind) {
    case "null":
      return true;
    case "bool":
      return a.value === (b as typeof a).value;
    case "int":
    case "text":
      return a.text === (b as typeof a).text;
    case "float": {
      const other = b as typeof a;
      return Object.is(a.value, other.value) && (!Number.isFinite(a.value) || sameDecimal(a.text, other.text));
    }
    case "opaque":
      return sameValue(a.content, (b as typeof a).content);
    default:
      return sameSource(a, b) || sameEntries(a, b as Container, anyOrder);
  }
}

function sameEntry(a: Entry, b: Entry, anyOrder = false): boolean {
  return (!a.key || !b.key || sameValue(a.key, b.key)) && sameValue(a.value, b.value, anyOrder);
}

function sameEntries(a: Container, b: Container, anyOrder: boolean): boolean {
  if (a.entries.length !== b.entries.length) return false;
  for (let index = 0; index < a.entries.length;) {
    const shared = a.entries.sharedWith(b.entries, index, index);
    if (!shared) {
      const entry = a.entries.at(index);
      const counterpart = anyOrder && entry.key ? positionOf(b.entries, entry.key) : index;
      if (counterpart === undefined || !sameEntry(entry, b.entries.at(counterpart), anyOrder)) return false;
    }
    index += shared || 1;
  }
  return true;
}
