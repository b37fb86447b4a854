import type { Document } from "../document/document";
import { addChild } from "../patch/children";
import { lookupSite, type Path, parsePath, replacedAt, valueAt } from "../patch/path";
import { SaveError } from "../problem";
import { pointerOf } from "../readable/place";
import { isContainer, textValue, type Value } from "../value/value";
import { type Coverage, coveragesFor } from "./coverage";
import { digestOf, recipeTitle } from "./digest";
import { digestLookalikes } from "./lookalike";
import type { Recipe } from "./recipe";

export type ChecksumState = "match" | "mismatch" | "absent" | "needs-key" | "unknown";

export interface Signed {
  /** The tree with its new digest. */
  root: Value;
  bytes: Buffer;
  /** What had to be assumed, if no save has verified under this recipe. */
  assumption?: string;
}

/** Whether a save is as it was signed, and how to sign it again. */
export interface Seal {
  readonly state: ChecksumState;
  readonly cause: string;
  /** Where the digest is, if it is one of the save's values. */
  readonly path?: Path;
  /** Left out if there is no recipe, or no key for it. */
  sign?(root: Value): Signed;
}

export interface Secrets {
  key?: string;
  /** Other saves of the same game. One that verifies shows how a damaged save should be signed. */
  examples?(): Iterable<Document>;
}

/** `recipe` is null if the game is known to have no checksum. */
export function verify(document: Document, recipe: Recipe | null | undefined, secrets: Secrets): Seal {
  if (!recipe) return withoutRecipe(document, recipe === null);
  const { key } = secrets;
  const path = parsePath(recipe.at);
  const title = recipeTitle(recipe);
  const hasKey = !recipe.secret || key !== undefined;
  const sealed = (state: ChecksumState, cause: string, coverage?: Coverage): Seal => ({
    state,
    cause,
    path,
    sign: hasKey ? (root) => sign(document, root, recipe, secrets, coverage) : undefined,
  });
  const stored = valueAt(document.root, path);
  const recased = stored
    ? undefined
    : digestLookalikes(document.root).find((place) => place.path.toLowerCase() === recipe.at.toLowerCase());
  if (recased)
    return {
      state: "unknown",
      cause: `The digest is at ${recased.path}, not ${recipe.at}, so names have been respelled.`,
    };
  if (stored?.kind !== "text") return sealed("absent", `There is no digest at ${recipe.at}.`);
  if (!hasKey)
    return sealed("needs-key", `${recipe.at} holds an ${title}, which cannot be checked without the game's key.`);

  const coverage = coverageThatVerifies(document, recipe, key);
  if (coverage) return sealed("match", `The ${title} at ${recipe.at} verifies ${coverage.label}.`, coverage);
  const cause = recipe.secret
    ? "The save was changed after it was signed, or this is the wrong key."
    : "The save was changed after it was signed.";
  const onlyCase = recipe.form === "hex" && coverageThatVerifies(document, recipe, key, stored.text.toLowerCase());
  return sealed("mismatch", onlyCase ? "The digest is right, but the game compares it in lower case." : cause);
}

function withoutRecipe({ root }: Document, isCertain: boolean): Seal {
  const [lookalike] = isCertain ? [] : digestLookalikes(root);
  if (!lookalike) return { state: "absent", cause: "This save has no checksum." };
  return { state: "unknown", cause: `${lookalike.path} looks like a digest, but no known recipe explains it.` };
}

function coverageThatVerifies(document: Document, recipe: Recipe, key?: string, digest?: string): Coverage | undefined {
  const outer = document.collapse(document.root);
  const stored = valueAt(outer, parsePath(recipe.at));
  if (stored?.kind !== "text") return undefined;
  if (digest === stored.text) return undefined;
  return coveragesFor(recipe, document).find((coverage) => {
    const covered = coverage.bytesOf(document, outer);
    return covered && digestOf(covered, recipe, key) === (digest ?? stored.text);
  });
}

function sign(document: Document, root: Value, recipe: Recipe, secrets: Secrets, verified?: Coverage): Signed {
  const candidates = coveragesFor(recipe, document);
  const known = verified ?? (recipe.secret ? learnFromExamples(recipe, secrets) : candidates[0]);
  const coverage = known ?? candidates[0];
  const path = parsePath(recipe.at);
  const placed = withDigestField(root, path, recipe.before);
  const outer = document.collapse(placed);
  const covered = coverage?.bytesOf(document, outer);
  if (!covered) throw new SaveError("the part that the checksum covers is missing", "Put it back, or restore a backup");
  const digest = textValue(digestOf(covered, recipe, secrets.key));
  return {
    root: replacedAt(placed, path, digest),
    bytes: document.write(replacedAt(outer, path, digest)),
    assumption: known
      ? undefined
      : `This key has verified no save, so it may be the wrong one. The digest covers ${coverage.label}.`,
  };
}

function learnFromExamples(recipe: Recipe, { key, examples }: Secrets): Coverage | undefined {
  for (const example of examples?.() ?? []) {
    const coverage = coverageThatVerifies(example, recipe, key);
    if (coverage) return coverage;
  }
  return undefined;
}

function withDigestField(root: Value, path: Path, before?: string): Value {
  if (valueAt(root, path)) return root;
  const parentPath = path.slice(0, -1);
  const parent = valueAt(root, parentPath);
  if (!parent || !isContainer(parent)) {
    throw new SaveError("the checksum has no place to go", "Put this part back, or restore a backup", {
      path: pointerOf(parentPath),
    });
  }
  const addition = { name: path[path.length - 1], before, value: () => textValue("") };
  return replacedAt(root, parentPath, addChild(parent, addition, lookupSite()));
}
