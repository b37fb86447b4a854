import { basename } from "node:path";
import { unwrapMarkedText } from "../core/layers/byte-order-mark";
import { SaveError } from "../core/problem";
import { appendTo, EMPTY_PROFILE } from "../core/profile/extend";
import type { Profile, ProfileEntry } from "../core/profile/format";
import { originalName } from "../core/profile/names";
import { typedText } from "../core/readable/parse";
import { type Lesson, learnFrom } from "../core/save/learn";
import { openSave } from "../core/save/open";
import type { OpenOptions, Save } from "../core/save/save";
import { unmetExpectations } from "../core/save/verdict";
import { loadProfile, optionsFor } from "./profiles";
import { readBytes, readIfPresent } from "./read";
import { replaceFile } from "./replace";

export interface SetUp {
  /** Saves that the game wrote. */
  files: readonly string[];
  /** The savewright.json to write or add to. */
  profileFile: string;
  key?: string;
}

export interface Learned {
  /** What was found and done, for the user. */
  sentences: string[];
  /** False if a digest is left unexplained or unchecked. */
  isComplete: boolean;
}

/** Saves that share an entry, or will. */
interface Kind {
  pattern: string;
  entry?: ProfileEntry;
  saves: Save[];
}

/** Learns a game's format, checksum and version from its saves. What the profile says already stays, with its comments. */
export async function setUpGame({ files, profileFile, key }: SetUp): Promise<Learned> {
  const old = readIfPresent(profileFile);
  const hasText = old && typedText(old).trim() !== "";
  const profile = hasText ? await loadProfile(profileFile) : undefined;
  const before = hasText ? typedText(old) : EMPTY_PROFILE;
  const learned: Learned = { sentences: [], isComplete: true };
  let text = before;
  for (const { pattern, entry, saves } of await kindsOf(files, profile, key)) {
    const lesson = learnFrom(saves);
    text =
      entry && profile
        ? completed(text, profile.saves.indexOf(entry), entry, lesson.entry)
        : appendTo(text, ["saves"], { files: [pattern], ...lesson.entry });
    learned.sentences.push(
      `${entry?.files.join(", ") ?? pattern}: ${lesson.sentences[0]}`,
      ...lesson.sentences.slice(1),
    );
    learned.isComplete &&= lesson.isComplete;
  }
  const bytes = Buffer.from(text);
  if (text !== before) await replaceFile(profileFile, old, (old && unwrapMarkedText(old)?.wrap(bytes, bytes)) ?? bytes);
  const outcome = text === before ? "says all of this already" : hasText ? "was added to" : "was written";
  learned.sentences.push(`${profileFile} ${outcome}.`);
  return learned;
}

async function kindsOf(files: readonly string[], profile: Profile | undefined, key?: string): Promise<Kind[]> {
  const kinds: Kind[] = [];
  for (const file of files) {
    const options = optionsFor(file, profile, key);
    const save = await openGoodSave(file, options);
    const [{ entry }, pattern] = [options, patternFor(file, save)];
    const kind = kinds.find((each) => (entry ? each.entry === entry : !each.entry && each.pattern === pattern));
    if (kind) kind.saves.push(save);
    else kinds.push({ pattern, entry, saves: [save] });
  }
  return kinds;
}

/** The game wrote it, so a built-in profile that was only guessed and does not fit it is the wrong one. */
async function openGoodSave(file: string, options: OpenOptions): Promise<Save> {
  const { entry } = options;
  try {
    const save = await openSave(readBytes(file), options);
    const isMisjudged = entry && !entry.extends && !entry.expect && unmetExpectations(save).length > 0;
    return isMisjudged ? await openSave(save.bytes, { ...options, entry: undefined }) : save;
  } catch (error) {
    throw error instanceof SaveError ? error.inFile(file) : error;
  }
}

/** Numbers stand for any slot, unless the digest has a place of its own in a file that the slots share. */
function patternFor(file: string, { format: { checksum } }: Save): string {
  const name = originalName(basename(file)).replace(/[[\]{}()!*?]/g, "\\$&");
  const at = checksum?.at;
  if (typeof at === "object" && "sidecar" in at && !at.sidecar.includes("{")) return name;
  return name.replace(/(?<!\.\w*)\d+/g, "*");
}

function completed(text: string, index: number, stated: ProfileEntry, found: Lesson["entry"]): string {
  const statesStructure = stated.extends ?? stated.syntax;
  let result = text;
  for (const [name, value] of Object.entries(found)) {
    if (name in stated || (statesStructure && (name === "extends" || name === "syntax"))) continue;
    result = appendTo(result, ["saves", index], value, name);
  }
  const lacksPlace = stated.version && stated.version.at === undefined && found.version;
  return lacksPlace ? appendTo(result, ["saves", index, "version"], found.version?.at, "at") : result;
}
