import { changesBetween } from "../patch/changes";
import type { Problem } from "../problem";
import { JsonDocument } from "../syntax/json/document";
import type { Parsed } from "../syntax/syntax";
import { unconfirmedEdits } from "../syntax/unity/safe-edits";
import { shortestFloat } from "../value/number";
import type { FloatValue, TextValue, Value } from "../value/value";
import { isTyped, partsOf, type Recipe, type Reserialised } from "./recipe";

/** The part that the game serialises from its own types, which the file does not show. */
export function typedPart(recipe: Recipe | null | undefined): Reserialised | undefined {
  return recipe ? partsOf(recipe).find(isTyped) : undefined;
}

/** The edits that the game might write another way when it serialises the save again, and so find mismatched. */
export function* respellableEdits(part: Reserialised, parsed: Parsed, before: Value, after: Value): Generator<Problem> {
  const isCovered = (path = ""): boolean => `${path}/`.startsWith(`${part.of ?? ""}/`);
  const mayEscape = part.layout === "spaced" || (parsed instanceof JsonDocument && parsed.text.hasOptionalEscape);
  const judged = new Set<string | undefined>();
  for (const change of part.serialiser === "tokens" ? changesBetween(before, after) : []) {
    const { path } = change.place;
    if (change.kind !== "replaced" || !isCovered(path)) continue;
    const value = change.after;
    const message =
      value.kind === "float" ? doubtAboutFloat(value) : value.kind === "text" && mayEscape && doubtAboutText(value);
    if (message) yield { severity: "warning", message, path };
    if (message || (value.kind === "float" && change.before.kind === "float")) judged.add(path);
  }
  for (const doubt of unconfirmedEdits(before, after))
    if (isCovered(doubt.path) && !judged.has(doubt.path)) yield doubt;
}

function doubtAboutText({ text }: TextValue): string | undefined {
  return /[^ -~]|["/<>&'+`]/.test(text)
    ? "This game escapes characters that JSON does not require, and may do so here. Letters and digits of ASCII are safe."
    : undefined;
}

/** Safe only if a float32 and a double, in JsonUtility, Newtonsoft and JavaScript, are all spelled so. */
function doubtAboutFloat({ value, text }: FloatValue): string | undefined {
  const widened = shortestFloat(Math.fround(value));
  const isOrdinary = value === 0 || (Math.abs(value) >= 1e-3 && Math.abs(value) < 1e7);
  if (text === widened && isOrdinary && text.replace(/\D/g, "").length <= 7) return undefined;
  return `The game may write this number its own way: JsonUtility would make it about ${widened}. A short multiple of 1/8, such as 2.5, is safe.`;
}
