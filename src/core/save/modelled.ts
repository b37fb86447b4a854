import type { Coverage } from "../checksum/coverage";
import type { Recipe } from "../checksum/recipe";
import { typedPart } from "../checksum/respelling";
import { Document, type Structure } from "../document/document";
import type { Classes } from "../model/classes";
import { inStoredCase } from "../model/members";
import { type Path, parsePath, startsWith, valueAt } from "../patch/path";
import type { Format } from "../profile/format";
import { pointerOf } from "../readable/place";
import type { Rules, Scope } from "../value/rules";
import type { Value } from "../value/value";

/** The structure of a save whose part at `at` is read by Newtonsoft, to which the strings inside it are just strings. */
export function readByNewtonsoft<Outer extends Structure>(structure: Outer, at: Path): Outer {
  const { embedded = [] } = structure;
  const holder = embedded.find((inner) => startsWith(at, parsePath(inner.at)));
  if (!holder) {
    const outside = embedded.filter((inner) => !startsWith(parsePath(inner.at), at));
    return { ...structure, syntax: "newtonsoft", embedded: outside };
  }
  const rest = at.slice(parsePath(holder.at).length);
  return {
    ...structure,
    embedded: embedded.map((inner) => (inner === holder ? readByNewtonsoft(inner, rest) : inner)),
  };
}

/** A document in which the game's classes, and not the syntax, say what may be typed. */
export class ModelledDocument extends Document {
  declare scope: Scope;

  constructor(classes: Classes, ...rest: ConstructorParameters<typeof Document>) {
    super(...rest);
    this.scope = withRulesAt(this.scope, classes.at, classes.rulesFor(this.root));
  }
}

function withRulesAt(scope: Scope, [name, ...rest]: Path, rules: Rules): Scope {
  if (name === undefined) return { rules };
  const child = withRulesAt(scope.inner?.get(name) ?? { rules: scope.rules }, rest, rules);
  return { rules: scope.rules, inner: new Map(scope.inner).set(name, child) };
}

/** The format's recipe, with the digest where the game would find it in this save. */
export function recipeFor({ checksum, model }: Format, root: Value): Recipe | null | undefined {
  if (!model?.classes || typeof checksum?.at !== "string") return checksum;
  return { ...checksum, at: pointerOf(inStoredCase(root, parsePath(checksum.at))) };
}

/** Where the digest is within the part at `at`; undefined if it is kept outside. */
export function digestWithin(recipe: Recipe | null | undefined, at: Path): Path | undefined {
  const path = typeof recipe?.at === "string" ? parsePath(recipe.at) : undefined;
  return path && startsWith(path, at) ? path.slice(at.length) : undefined;
}

/** The model gives the very text that the game hashes. */
export function knowsHashedText({ model, checksum }: Format): boolean {
  return !!(model?.classes && model.hashed && typedPart(checksum));
}

/** See `Evidence.gameTexts`. */
export function gameTextsFor(format: Format): Coverage[] {
  const { classes: own, hashed } = format.model ?? {};
  if (!own || !hashed || !knowsHashedText(format)) return [];
  const at = digestWithin(format.checksum, own.at);
  const form = { layout: hashed.layout, blank: at && { at, as: hashed.blank ?? "null" } };
  return [{ circumstance: "after loading", classes: own }, ...own.variants()].map(({ circumstance, classes }) => ({
    label: `the text that the game writes ${circumstance}`,
    bytesOf(subject) {
      const path = subject.within(pointerOf(classes.at));
      const part = path && valueAt(subject.root, path);
      const loaded = part && classes.loadPart(part);
      return loaded?.readable ? loaded.text(form) : undefined;
    },
  }));
}
