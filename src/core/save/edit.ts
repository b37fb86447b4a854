import { applyPatch, type Patched } from "../patch/apply";
import type { Path } from "../patch/path";
import type { Json } from "../readable/json";
import { isAnotherSave } from "../readable/resemblance";
import { toJson } from "../readable/to-json";
import { parseLargeJson } from "../syntax/json/typed";
import type { Scope } from "../value/rules";
import type { Value } from "../value/value";
import type { Save } from "./save";

/** The tree for the readable JSON of a whole save, in the format of `like`. */
export function encodeLike(json: Json, like: Save, retype = false): Patched {
  const isForeign = !retype && isAnotherSave(json, toJson(like.root), like.seal.path);
  const { root, notes } = applyPatch(like.root, like.document.scope, [{ op: "replace", path: [], value: json }], {
    retype: retype || isForeign,
  });
  if (isForeign)
    notes.push({
      severity: "info",
      message: "The JSON is from another save, so its values are taken exactly as written.",
    });
  return { root, notes };
}

/** Puts edited text in place of the value at `path`. A value that does not fit its old type takes a new one, with a note. */
export function applyText(root: Value, scope: Scope, path: Path, text: string, keepGoing = false): Patched {
  return applyPatch(root, scope, [{ op: "replace", path, value: parseLargeJson(text) }], {
    retype: "misfits",
    keepGoing,
  });
}
