import { changesBetween } from "../patch/changes";
import type { Problem } from "../problem";
import { unconfirmedEdits } from "../syntax/unity/safe-edits";
import { shortestFloat } from "../value/number";
import type { FloatValue, Value } from "../value/value";
import { isReserialised, partsOf, type Recipe, type Reserialised } from "./recipe";

/** The part that the game serialises from its own types, which the file does not show. */
export function typedPart(recipe: Recipe | null | undefined): Reserialised | undefined {
  const parts = recipe ? partsOf(recipe).filter(isReserialised) : [];
  return parts.find(({ serialiser }) => serialiser === "newtonsoft" || serialiser === "tokens");
}

/** The edits that the game might write another way when it serialises the save again, and so find mismatched. */
export function* respellableEdits(
  { serialiser, of = "" }: Reserialised,
  before: Value,
  after: Value,
): Generator<Problem> {
  const isCovered = (path = ""): boolean => `${path}/`.startsWith(`${of}/`);
  const doubted = new Set<string | undefined>();
  for (const change of serialiser === "tokens" ? changesBetween(before, after) : []) {
    if (change.kind !== "replaced" || change.after.kind !== "float" || !isCovered(change.place.path)) continue;
    const message = doubtAboutFloat(change.after);
    if (message) yield { severity: "warning", message, path: change.place.path };
    if (change.before.kind === "float") doubted.add(change.place.path);
  }
  for (const doubt of unconfirmedEdits(before, after))
    if (isCovered(doubt.path) && !doubted.has(doubt.path)) yield doubt;
}

/** Safe only if a float32 and a double, in JsonUtility, Newtonsoft and JavaScript, are all spelled so. */
function doubtAboutFloat({ value, text }: FloatValue): string | undefined {
  const widened = shortestFloat(Math.fround(value));
  const isOrdinary = value === 0 || (Math.abs(value) >= 1e-3 && Math.abs(value) < 1e7);
  if (text === widened && isOrdinary && text.replace(/\D/g, "").length <= 7) return undefined;
  return `The game may write this number its own way: JsonUtility would make it about ${widened}. A short multiple of 1/8, such as 2.5, is safe.`;
}
