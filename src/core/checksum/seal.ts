import { isAscii } from "node:buffer";
import { isDeepStrictEqual } from "node:util";
import { keyBytes } from "../layers/keys";
import type { Path } from "../patch/path";
import { attempt, SaveError } from "../problem";
import { scriptEngine } from "../script/sandbox";
import type { Value } from "../value/value";
import { type Coverage, coveragesFor } from "./coverage";
import { hashOf, recipeTitle, spell } from "./digest";
import { effortFor, findRecipe, rivalsOf } from "./finder";
import { lookalikesOf } from "./lookalike";
import { isReserialised, partsOf, type Recipe } from "./recipe";
import { scriptedDigest } from "./script";
import type { Sidecar, Signed, Slot, Surroundings } from "./slot";
import { slotFor } from "./slots";
import type { Subject } from "./subject";

export type { Signed };
export type ChecksumState = "match" | "mismatch" | "absent" | "needs-key" | "unknown";

/** Whether a save is as it was signed, and how to sign it again. */
export interface Seal {
  readonly state: ChecksumState;
  readonly cause: string;
  /** Where the digest is, if it is one of the save's values. */
  readonly path?: Path;
  /** The file that holds the digest, if it is beside the save. */
  readonly sidecar?: Sidecar;
  /** The digest in the bytes that were opened. */
  readonly stored?: string;
  /** It is absent from its place, but may be somewhere near. */
  readonly isMisplaced?: boolean;
  /** It matches, but not the text that the game will hash when it loads the save. */
  readonly gameDisagrees?: boolean;
  /** Left out if there is no recipe, no key for it or no sure place. `otherKey` is the secret of another build. */
  sign?(root: Value, otherKey?: string): Signed;
}

export interface Evidence extends Surroundings {
  key?: string;
  /** Other saves of the same game. One that verifies shows how a damaged save should be signed. */
  examples?(): Iterable<Surroundings>;
  /** What the game's own classes write for a save: first as it will be loaded, then in other circumstances. */
  gameTexts?: Coverage[];
}

/** `recipe` is null if the game is known to have no checksum. */
export function verify(recipe: Recipe | null | undefined, evidence: Evidence): Seal {
  if (!recipe) return withoutRecipe(evidence, recipe === null);
  // Loaded now even if there is nothing to verify, since signing cannot wait for it.
  if (recipe.script) scriptEngine();
  const { key } = evidence;
  const slot = slotFor(recipe, evidence);
  const { where, path, sidecar, stored } = slot;
  const title = recipeTitle(recipe);
  const hasKey = !recipe.secret || key !== undefined;
  const sealed = (state: ChecksumState, cause: string, coverage?: Coverage): Seal => ({
    state,
    cause,
    path,
    sidecar,
    stored,
    isMisplaced: slot.isMisplaced,
    sign: hasKey ? (root, otherKey) => sign(root, slot, recipe, evidence, coverage, otherKey) : undefined,
  });
  if (stored === undefined) return respelled(recipe, evidence) ?? sealed("absent", `There is no digest ${where}.`);
  if (!hasKey) return sealed("needs-key", `The ${title} ${where} cannot be checked without the game's key.`);

  if (slot.rivals?.length) {
    const cause = `The digest has moved, and none of the words that look like it, as ${where}, verifies.`;
    const seals = slot.rivals.map((at) => verify({ ...recipe, at }, evidence));
    return seals.find(({ state }) => state === "match") ?? { ...seals[0], cause, sign: undefined };
  }

  const { gameTexts = [] } = evidence;
  const coverage = attempt(
    () =>
      gameTexts.find((text) => coverageThatVerifies(slot, recipe, key, text)) ??
      coverageThatVerifies(slot, recipe, key),
  );
  if (coverage instanceof SaveError) return { state: "unknown", cause: coverage.message, path };
  if (coverage) {
    const gameDisagrees = gameTexts.length > 0 && coverage !== gameTexts[0];
    return { ...sealed("match", `The ${title} ${where} verifies ${coverage.label}.`, coverage), gameDisagrees };
  }
  const hashesValues = partsOf(recipe).some((part) => isReserialised(part) && part.serialiser === "godot-value");
  if (hashesValues && !coveragesFor(recipe, slot.subject)[0]?.bytesOf(slot.subject))
    return {
      state: "unknown",
      cause: "What the hash covers is missing, or holds an object or a NodePath, whose hash is not fixed.",
      path,
    };
  const cause = recipe.secret
    ? "The save was changed after it was signed, or this is the wrong key."
    : "The save was changed after it was signed.";
  const lowered = stored.toLowerCase();
  const onlyCase =
    (recipe.form ?? "hex") === "hex" &&
    lowered !== stored &&
    coverageThatVerifies({ ...slot, stored: lowered }, recipe, key);
  return sealed("mismatch", onlyCase ? "The digest is right, but the game compares it in lower case." : cause);
}

function withoutRecipe(around: Surroundings, isCertain: boolean): Seal {
  const suspect = isCertain ? undefined : lookalikesOf(around)[0]?.suspect;
  if (!suspect) return { state: "absent", cause: "This save has no checksum." };
  return { state: "unknown", cause: `${suspect} looks like a digest, but no known recipe explains it.` };
}

function respelled({ at }: Recipe, { document }: Surroundings): Seal | undefined {
  if (typeof at !== "string") return undefined;
  const found = lookalikesOf({ document }).find(({ suspect }) => suspect?.toLowerCase() === at.toLowerCase());
  if (!found || found.at === at) return undefined;
  return { state: "unknown", cause: `The digest is at ${found.at}, not ${at}, so names have been respelled.` };
}

function digestOf(subject: Subject, coverage: Coverage | undefined, recipe: Recipe, key?: string): string | undefined {
  const covered = coverage?.bytesOf(subject);
  if (!covered) return undefined;
  return recipe.script ? scriptedDigest(covered, subject, recipe, key) : spell(hashOf(covered, recipe, key), recipe);
}

function coverageThatVerifies(
  { subject, stored }: Slot,
  recipe: Recipe,
  key?: string,
  gameText?: Coverage,
): Coverage | undefined {
  if (stored === undefined) return undefined;
  return coveragesFor(recipe, subject, gameText).find((each) => digestOf(subject, each, recipe, key) === stored);
}

/** Whether the save's digest is right if the game serialises it as `text`. */
export function verifiesText(text: Buffer, recipe: Recipe, evidence: Evidence): boolean {
  return !!coverageThatVerifies(slotFor(recipe, evidence), recipe, evidence.key, { label: "", bytesOf: () => text });
}

function sign(
  root: Value,
  slot: Slot,
  recipe: Recipe,
  evidence: Evidence,
  verified: Coverage | undefined,
  otherKey: string | undefined,
): Signed {
  const { key, gameTexts = [] } = evidence;
  if (recipe.secret && !recipe.script && !keyBytes(otherKey ?? key ?? "", recipe.keyForm))
    throw new SaveError(`the key is not ${recipe.keyForm}, as the recipe says that it is`, "Check the key");
  const [likeliest] = coveragesFor(recipe, slot.subject);
  const known = verified ?? learnFromExamples(recipe, evidence) ?? (recipe.secret ? undefined : likeliest);
  const asStored = (): Coverage =>
    (known && gameTexts.includes(known) ? coverageThatVerifies(slot, recipe, key) : known) ?? likeliest;
  let coverage = likeliest;
  let rivalry: string | undefined;
  let isEncodingOpen = false;
  const mayBeAscii = recipe.encoding === "ascii-or-utf8" || (recipe.tentative && mayHashAscii(recipe, evidence));
  const signed = slot.write(root, (subject) => {
    // The game has no text for a save that its classes cannot read, such as one of an older version.
    const isGames = gameTexts[0]?.bytesOf(subject) !== undefined;
    coverage = isGames ? coveragesFor(recipe, subject, gameTexts[0])[0] : asStored();
    const digest = digestOf(subject, coverage, recipe, key);
    if (digest === undefined)
      throw new SaveError("the part that the checksum covers is missing", "Put it back, or restore a backup");
    isEncodingOpen = !!mayBeAscii && !isAscii(coverage.bytesOf(subject) as Buffer) && coversAscii(recipe, evidence);
    if (recipe.tentative && !isGames) rivalry = disagreement(digest, subject, recipe, evidence);
    return otherKey === undefined ? digest : (digestOf(subject, coverage, recipe, otherKey) as string);
  });
  const assumptions = [
    !known && `This key has verified no save, so it may be the wrong one. The digest covers ${coverage.label}.`,
    rivalry,
    isEncodingOpen && OPEN_ENCODING,
    recipe.tentative && secondDigest(recipe, evidence, key),
  ];
  return { ...signed, assumption: assumptions.filter(Boolean).join(" ") || undefined };
}

const OPEN_ENCODING =
  'The save was all ASCII, so it does not show whether the game hashes other characters as UTF-8, as is assumed here. Keep to ASCII, or in the recipe give "encoding": "ascii" or none.';

/** Much C# hashes `Encoding.ASCII.GetBytes(text)`. Godot's own digests are of UTF-8. */
export function mayHashAscii(recipe: Recipe, { document }: Surroundings): boolean {
  const names = [
    document.syntax.reader,
    recipe.algorithm,
    ...partsOf(recipe).map((part) => isReserialised(part) && part.serialiser),
  ];
  return !recipe.encoding && !recipe.script && !names.some((name) => /^godot/i.test(name || ""));
}

/** Whether all that the digest covers is ASCII. */
export function coversAscii(recipe: Recipe, around: Surroundings): boolean {
  const { subject } = slotFor(recipe, around);
  return isAscii(coveragesFor(recipe, subject)[0]?.bytesOf(subject) ?? Buffer.alloc(0));
}

function learnFromExamples(recipe: Recipe, evidence: Evidence): Coverage | undefined {
  const isSettled = !recipe.secret && coveragesFor(recipe, slotFor(recipe, evidence).subject).length === 1;
  for (const example of (!isSettled && evidence.examples?.()) || []) {
    const coverage = coverageThatVerifies(slotFor(recipe, example), recipe, evidence.key);
    if (coverage) return coverage;
  }
  return undefined;
}

/** One save may fit several recipes. That matters only for an edit that they would sign differently. */
function disagreement(digest: string, subject: Subject, recipe: Recipe, evidence: Evidence): string | undefined {
  const { key } = evidence;
  const verifies = (each: Recipe, example: Surroundings): boolean =>
    !!coverageThatVerifies(slotFor(each, example), each, key);
  const isRuledOut = (rival: Recipe): boolean => {
    for (const example of evidence.examples?.() ?? [])
      if (verifies(recipe, example) && !verifies(rival, example)) return true;
    return false;
  };
  const rival = rivalsOf(recipe, evidence, key).find(
    (each) => digestOf(subject, coveragesFor(each, subject)[0], each, key) !== digest && !isRuledOut(each),
  );
  return (
    rival &&
    'The save fits several checksum recipes, and they sign this edit differently. The likeliest is used; a recipe in the profile without "tentative" settles it.'
  );
}

/** Another digest than the recipe's: one that looks plainly like one, or that a recipe of its own explains. */
export function secondDigest(recipe: Recipe, around: Surroundings, key?: string): string | undefined {
  const all = lookalikesOf(around);
  const { stored = "" } = slotFor(recipe, around);
  const own = all.find(({ text }) => text === stored) ?? all.find(({ at }) => isDeepStrictEqual(at, recipe.at));
  const plain = all.find(({ isPlain, suspect }) => isPlain && suspect && suspect !== own?.suspect);
  if (plain) return `${plain.suspect} looks like a second digest, and stays as it is.`;
  const places = new Set(all.filter(({ text }) => text === stored).map(({ at }) => JSON.stringify(at)));
  if (places.size > 1) return "The digest is stored twice, and the copy stays as it is.";
  const others = all.filter(
    ({ at, text }) => !isDeepStrictEqual(at, recipe.at) && !(typeof at !== "string" && stored.includes(text)),
  );
  const second = findRecipe(around, key, effortFor(around, SECOND_SHARE), others);
  return second && `There is a second digest ${slotFor(second, around).where}, which stays as it is.`;
}

/** Of the effort that the first digest gets. */
const SECOND_SHARE = 0.1;
