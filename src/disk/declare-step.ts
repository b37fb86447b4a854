import { basename, resolve } from "node:path";
import { withStep } from "../core/migration/declare";
import type { DraftedStep } from "../core/migration/draft";
import { appendTo, EMPTY_PROFILE } from "../core/profile/extend";
import type { Profile } from "../core/profile/format";
import { entryFor, globFor } from "../core/profile/names";
import { typedText } from "../core/readable/parse";
import { loadProfile } from "./profiles";
import { readIfPresent } from "./read";

/** A profile's text, which may be empty, with `step` declared for the saves that `file` is one of. */
export async function declareStep(
  profileFile: string,
  text: string,
  file: string,
  step: DraftedStep,
): Promise<{ text: string; offset: number }> {
  const { parseUnfinishedProfile } = await import("../core/profile/parse");
  const start = text.trim() ? text : EMPTY_PROFILE;
  const profile = parseUnfinishedProfile(start, profileFile);
  const entry = entryFor(profile, resolve(file));
  if (entry) return withStep(start, profile.saves.indexOf(entry), entry, step);
  const added = { files: [globFor(basename(file))] };
  return withStep(appendTo(start, ["saves"], added), profile.saves.length, added, step);
}

/** The profile to open saves with for drafting. An earlier draft may have left the gap that this one is to fill. */
export async function profileForDrafting(profileFile: string): Promise<Profile | undefined> {
  const bytes = readIfPresent(profileFile);
  if (!bytes || !typedText(bytes).trim()) return undefined;
  const { parseUnfinishedProfile } = await import("../core/profile/parse");
  return loadProfile(profileFile).catch(() => parseUnfinishedProfile(typedText(bytes), profileFile));
}
