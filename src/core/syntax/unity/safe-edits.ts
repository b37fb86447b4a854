import { type Change, changesBetween } from "../../patch/changes";
import type { Problem } from "../../problem";
import { positionOf } from "../../value/keys";
import { decimalOf } from "../../value/number";
import {
  type Container,
  type Entries,
  type FloatValue,
  type IntValue,
  type TextValue,
  textValue,
  type Value,
} from "../../value/value";
import { tidyFloat } from "./newtonsoft";

/**
 * A game that hashes its own re-serialised data rejects an edit unless it would write the same text itself.
 * Without its C# types, this lists the edits for which that cannot be known. See docs/unity.md.
 */
export function* unconfirmedEdits(before: Value, after: Value): Generator<Problem> {
  const omitsDefaults = lazily(() => !holdsDefault(before));
  for (const change of changesBetween(before, after)) {
    const doubt = doubtAbout(change, omitsDefaults);
    if (doubt) yield { severity: "warning", message: doubt, path: change.place.path };
  }
}

function doubtAbout(change: Change, omitsDefaults: () => boolean): string | undefined {
  const inList = change.parent?.kind === "list";
  switch (change.kind) {
    case "added":
      return inList
        ? "If this list is a set or holds objects, the game may drop, sort or complete the new item."
        : "If this is a class, the game drops a member that it does not know and moves one that it does.";
    case "removed":
      return "The game brings back a class member, or an item that a constructor adds.";
    case "reordered":
      return "If this is a class, the game puts its members back in their own order.";
    default: {
      const { before, after, parent } = change;
      if (before.type.name !== after.type.name)
        return "The game converts a value to its C# type, or fails to read the file.";
      if (parent && inList && after.kind !== "float" && after.kind !== "bool" && !hasRepeats(parent, after)) {
        return "If this list is a set, the game may drop or sort the item, or bring back the one it replaced.";
      }
      if (parent && !inList && COMPUTED.some((name) => positionOf(parent.entries, textValue(name)) !== undefined)) {
        return "The game computes members such as magnitude from the others, and writes its own values for them.";
      }
      if (!inList && isDefault(after) && omitsDefaults()) {
        return "No member of this save is 0 or false, so the game may leave such members out.";
      }
      if (after.kind === "int") return doubtAboutInt(before as IntValue, after);
      if (after.kind === "float") return doubtAboutFloat(after);
      return after.kind === "text" ? doubtAboutText(before as TextValue, after) : undefined;
    }
  }
}

const COMPUTED = ["magnitude", "sqrMagnitude", "normalized", "eulerAngles", "grayscale"];
/** The largest values of int, uint, long and ulong. */
const INT_LIMITS = [2n ** 31n - 1n, 2n ** 32n - 1n, 2n ** 63n - 1n, 2n ** 64n - 1n];

function doubtAboutInt(before: IntValue, after: IntValue): string | undefined {
  const [old, value] = [BigInt(before.text), BigInt(after.text)];
  if (value < 0n && old >= 0n) return "If the member is unsigned, a negative number makes the file unreadable.";
  // The old value shows how wide the member is at least.
  const limit = INT_LIMITS.find((max) => old <= max && old >= -max - 1n && (old >= 0n || max !== INT_LIMITS[1]));
  if (limit === undefined || (value <= limit && value >= -limit - 1n)) return undefined;
  return `If the member cannot hold more than ${limit}, this number makes the file unreadable.`;
}

function doubtAboutFloat({ text, value }: FloatValue): string | undefined {
  const { digits, exponent } = decimalOf(text);
  if (
    digits.length <= 6 &&
    exponent >= -3 &&
    Math.abs(value) < 1e7 &&
    !Object.is(value, -0) &&
    text === tidyFloat(text)
  )
    return undefined;
  return "A float, a double and a decimal each spell this number in their own way. Up to six digits and three decimals, below ten million, is safe.";
}

/** Strings that may be some other C# type, and whether any other string of the same look is as good. */
const TYPED_STRINGS = [
  { look: /^(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d|\/Date\()/, what: "a date", interchangeable: false },
  { look: /^-?(\d+\.)?\d\d:\d\d:\d\d(\.\d+)?$/, what: "a TimeSpan", interchangeable: false },
  { look: /^(NaN|-?Infinity)$/, what: "a float", interchangeable: true },
  { look: /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/, what: "a Guid", interchangeable: true },
  {
    look: /^(?=.{24}|.*=)([A-Za-z\d+/]{4})*([A-Za-z\d+/][AQgw]==|[A-Za-z\d+/]{2}[AEIMQUYcgkosw048]=)?$/,
    what: "a byte array",
    interchangeable: true,
  },
  { look: /^[A-Z][A-Za-z\d]*(, [A-Z][A-Za-z\d]*)*$/, what: "an enum", interchangeable: false },
  { look: /^[\s\S]$/, what: "a char", interchangeable: true },
];
/** Enough of a long string to tell its look, and a whole number of Base64 groups. */
const SAMPLE_LENGTH = 4096;

function doubtAboutText(before: TextValue, after: TextValue): string | undefined {
  const sample = ({ text }: TextValue): string =>
    text.length > SAMPLE_LENGTH ? text.slice(-SAMPLE_LENGTH - (text.length % 4)) : text;
  const [old, text] = [sample(before), sample(after)];
  if (TYPED_STRINGS[0].look.test(text)) return "The game may parse this as a date and write it another way.";
  const kind = TYPED_STRINGS.find(({ look }) => look.test(old));
  if (!kind || (kind.interchangeable && kind.look.test(text))) return undefined;
  return `If the member is ${kind.what} and not a string, the game may fail to read this or write it another way.`;
}

function isDefault(value: Value): boolean {
  if (value.kind === "int" || value.kind === "float") return Number(value.text) === 0;
  return value.kind === "bool" && !value.value;
}

function holdsDefault(value: Value): boolean {
  if (value.kind !== "list" && value.kind !== "dict") return false;
  for (const entry of value.entries)
    if ((entry.key && isDefault(entry.value)) || holdsDefault(entry.value)) return true;
  return false;
}

const repeatsIn = new WeakMap<Entries, Set<string | null>>();

/** A list that repeats a value other than the edited one, or holds null, is no set. */
function hasRepeats({ entries }: Container, edited: Value): boolean {
  const repeats = repeatsIn.get(entries) ?? firstRepeats(entries);
  repeatsIn.set(entries, repeats);
  return [...repeats].some((text) => text === null || !("text" in edited) || text !== edited.text);
}

/** Two are enough, since at most one of them is the edited value. */
function firstRepeats(entries: Entries): Set<string | null> {
  const [seen, repeats] = [new Set<string>(), new Set<string | null>()];
  for (const { value } of entries) {
    if (value.kind === "null") repeats.add(null);
    if ((value.kind === "int" || value.kind === "text") && seen.size === seen.add(value.text).size)
      repeats.add(value.text);
    if (repeats.size === 2 || repeats.has(null)) break;
  }
  return repeats;
}

function lazily<Result>(compute: () => Result): () => Result {
  let result: { value: Result } | undefined;
  return () => {
    result ??= { value: compute() };
    return result.value;
  };
}
