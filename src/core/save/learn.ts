import { recipeTitle } from "../checksum/digest";
import { rivalsOf } from "../checksum/finder";
import { isReserialised, partsOf, type Recipe } from "../checksum/recipe";
import { coversAscii, mayHashAscii, secondDigest } from "../checksum/seal";
import { parsePath } from "../patch/path";
import { builtIn } from "../profile/detect";
import type { Format, ProfileEntry } from "../profile/format";
import { Place } from "../readable/place";
import { isNumber, type Value } from "../value/value";
import { formatTitle, type Save, sealed } from "./save";

/** What some saves of one kind show about it. */
export interface Lesson {
  entry: Omit<ProfileEntry, "files">;
  sentences: string[];
  /** False if a digest is left unexplained or unchecked. */
  isComplete: boolean;
}

/** What the game's source shows. */
export interface Confirmed {
  /** Its classes reproduce the hashed text, which rules out other recipes. */
  text?: boolean;
  /** It never encodes text as ASCII. */
  encoding?: boolean;
}

export function learnFrom(saves: readonly Save[], confirmed: Confirmed = {}): Lesson {
  // One save may lack the signs that another has.
  const best =
    saves.find(({ seal }) => seal.state === "match") ?? saves.find(({ format }) => format.id !== "json") ?? saves[0];
  const lessons = [structureOf(best), checksumOf(best, saves, confirmed), versionIn(best)];
  return {
    entry: Object.assign({}, ...lessons.map(({ entry }) => entry)),
    sentences: lessons.flatMap(({ sentences }) => sentences),
    isComplete: lessons.every(({ isComplete }) => isComplete),
  };
}

const lesson = (entry: Lesson["entry"], ...sentences: string[]): Lesson => ({ entry, sentences, isComplete: true });

function structureOf(save: Save): Lesson {
  const { id, layers = [], syntax, embedded = [], numbersAlike } = save.format;
  const base = builtIn(id);
  const hasOwnLayers = JSON.stringify(layers) !== JSON.stringify(base?.layers ?? []);
  const entry = {
    ...(base?.name && { extends: id }),
    ...(hasOwnLayers && { layers }),
    ...(!base?.name && { syntax, ...(numbersAlike && { numbersAlike }), ...(embedded.length && { embedded }) }),
  };
  return lesson(
    entry,
    `The format is ${formatTitle(save)}.`,
    ...embedded.map(
      ({ at }) => `${at ? `The string at ${at}` : "The save is one string, which"} holds a document of its own.`,
    ),
    ...(save.document.isEncrypted ? ["The key is not written to the profile."] : []),
  );
}

function checksumOf(best: Save, saves: readonly Save[], confirmed: Confirmed): Lesson {
  const { seal, format } = best;
  const isConfirmed = confirmed.text;
  if (seal.state === "absent") return lesson({}, seal.cause);
  if (seal.state !== "match" || !format.checksum) {
    const remedy =
      seal.state === "mismatch"
        ? "Give a save that the game wrote, and check the key."
        : "If the game has a key or salt, give it and try again; otherwise write the recipe or a script in the profile.";
    return { ...lesson({}, seal.cause, remedy), isComplete: false };
  }
  const matching = (checksum: Recipe): number =>
    saves.filter((save) => sealed({ ...save.format, checksum }, save.document, save.options).seal.state === "match")
      .length;
  const { tentative, ...recipe } = format.checksum;
  const around = { document: best.document, sidecars: best.options.sidecars };
  const rivals =
    tentative && !isConfirmed ? rivalsOf(recipe, around, best.options.checksumKey ?? best.options.key) : [];
  const candidates = [...pinned(recipe), recipe, ...rivals];
  const counts = candidates.map(matching);
  const count = Math.max(...counts);
  const [chosen, ...others] = candidates.filter((_, index) => counts[index] === count);
  const second = tentative && secondDigest(chosen, around, best.options.checksumKey ?? best.options.key);
  const doubts = tentative
    ? [
        ...(others.length && !isConfirmed ? [SEVERAL_FIT] : []),
        ...(second ? [second] : []),
        ...(isInItem(chosen) ? [IN_ITEM] : []),
      ]
    : [];
  const isEncodingOpen =
    tentative &&
    !confirmed.encoding &&
    mayHashAscii(chosen, around) &&
    saves.every(({ document, options }) => coversAscii(chosen, { document, sidecars: options.sidecars }));
  const checksum: Recipe = doubts.length
    ? { ...chosen, tentative }
    : isEncodingOpen
      ? { ...chosen, encoding: "ascii-or-utf8" }
      : chosen;
  const isBuiltIn = chosen === recipe && !tentative;
  return {
    ...lesson(
      isBuiltIn ? {} : { checksum },
      sealed({ ...format, checksum }, best.document, best.options).seal.cause,
      ...(count < saves.length ? [`Only ${count} of the ${saves.length} saves verify under it.`] : []),
      ...doubts,
      ...(checksum.secret ? [`The secret of the ${recipeTitle(checksum)} is not written to the profile.`] : []),
      ...(format.onMismatch ? [] : ['Add "onMismatch" to say whether the game refuses or warns of a wrong checksum.']),
    ),
    isComplete: count === saves.length,
  };
}

const SEVERAL_FIT =
  'Other recipes fit these saves too, so it is marked "tentative": an edit that they sign differently needs consent.';

const IN_ITEM =
  'The digest is in an item of a list, so it is marked "tentative": a save in which other items have one needs consent.';
const isInItem = ({ at }: Recipe): boolean => typeof at === "string" && /.\/\d+(\/|$)/.test(at);

/** The readings that a recipe leaves open, each in full, so that a damaged save is signed as the good ones were. */
function pinned(recipe: Recipe): Recipe[] {
  const [part, ...others] = partsOf(recipe);
  if (others.length || !isReserialised(part) || part.serialiser !== "newtonsoft" || part.layout) return [];
  return (["compact", "indented", "indented-crlf"] as const).flatMap((layout) =>
    (["null", "omit"] as const).map((blank) => ({ ...recipe, covers: { ...part, blank, layout } })),
  );
}

/** The version of the save's layout before that of the game. */
const VERSION_NAMES = [
  /^(schema|format|save(data|file|format)?|data|file)(version|ver)$/,
  /^(version|ver|schema|v)$/,
  /version$/,
];
const [MAX_LEVELS, MAX_KEYS] = [3, 200];

function versionIn({ root, format }: Save): Lesson {
  if (format.version?.at !== undefined) return lesson({}, ...whereVersionIs(format));
  const named = VERSION_NAMES.flatMap((name) => versionFields(root).filter((field) => name.test(field.name)));
  const whole = named.find(({ value }) => isNumber(value) && /^\d{1,9}(\.0)?$/.test(value.text));
  if (whole) {
    const version = { at: whole.at };
    return lesson({ version }, ...whereVersionIs({ version: { ...format.version, ...version } }));
  }
  const [other] = named;
  return lesson(
    {},
    other ? `${other.at} is not a whole number, so it is not used as the version.` : "No version was found.",
  );
}

function whereVersionIs({ version }: Pick<Format, "version">): string[] {
  const advice = 'Add "current" to "version", so that a save from a newer build is noticed.';
  return [`The version is at ${version?.at}.`, ...(version?.current === undefined ? [advice] : [])];
}

/** The values near the top, shallowest first. */
function versionFields(root: Value): { at: string; name: string; value: Value }[] {
  const fields: { at: string; name: string; value: Value }[] = [];
  const queue = [{ value: root, place: Place.ROOT }];
  for (const { value: parent, place } of queue) {
    if (parent.kind !== "dict" || parsePath(place.path).length >= MAX_LEVELS) continue;
    for (let index = 0; index < Math.min(parent.entries.length, MAX_KEYS); index++) {
      const { value } = parent.entries.at(index);
      const child = place.child(parent, index);
      // Some libraries put each value beside its type.
      const name = (child.segment === "value" ? place : child).segment.toLowerCase().replace(/[^a-z]/g, "");
      if (value.kind === "dict") queue.push({ value, place: child });
      else fields.push({ at: child.path, name, value });
    }
  }
  return fields;
}
