import type { Place } from "../../readable/place";
import { newContainer } from "../../value/entries";
import { keyIndex } from "../../value/keys";
import { type Container, intValue, isContainer, textValue, type Value, withEntries } from "../../value/value";
import { dateLike, spellDate } from "./dates";
import type { Intact } from "./intact";
import type { Run } from "./run";
import { numberText, preferStored, readDecimal, readDouble, realValue, zoned } from "./scalars";

/** What becomes of JSON that is loaded without a C# type, into a JObject or an `object`. */
export function readToken(value: Value, run: Run, intact: Intact, place: Place): Value {
  if (isContainer(value)) return intact.token(value) ? value : readTokens(value, run, intact, place);
  const { tokenDates, tokenFloats } = run.model.settings;
  if (value.kind === "int") return preferStored(value, intValue(String(BigInt(value.text))));
  if (value.kind === "text") {
    const moment = tokenDates === "parse" ? dateLike(value.text) : undefined;
    return moment ? preferStored(value, textValue(spellDate(zoned(moment, run, place)))) : value;
  }
  if (value.kind !== "float") return value;
  const double = readDouble(value, run.runtime);
  const read =
    tokenFloats === "decimal"
      ? readDecimal(value)
      : double === undefined
        ? undefined
        : realValue(double, false, run.runtime);
  if (read) return preferStored(value, read);
  return run.fail(place, `${numberText(value)} does not fit the C# type ${tokenFloats}`, "Use a smaller number");
}

function readTokens(container: Container, run: Run, intact: Intact, place: Place): Value {
  const entries = container.entries.mapValues((child, index) =>
    readToken(child, run, intact, place.child(container, index)),
  );
  if (container.kind === "list") {
    if (hasComment(container)) run.doubt(place, "The game keeps a comment in an array inside a JObject. Remove it.");
    return withEntries(container, entries);
  }
  const { shadowed } = keyIndex(entries);
  if (shadowed.size === 0) return withEntries(container, entries);
  return newContainer(
    container.type,
    [...entries].filter((_, index) => !shadowed.has(index)),
  );
}

function hasComment({ origin, entries }: Container): boolean {
  if (!origin?.bytes.subarray(origin.start, origin.end).includes("/")) return false;
  const spans = [...entries].map(({ value }) => value.origin ?? origin);
  const starts = [...spans.map(({ start }) => start), origin.end];
  return starts.some((start, index) =>
    origin.bytes.subarray(spans[index - 1]?.end ?? origin.start, start).includes("/"),
  );
}
