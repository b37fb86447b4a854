import { basename, resolve } from "node:path";
import { withStep } from "../core/migration/declare";
import type { DraftedStep } from "../core/migration/draft";
import { appendTo, EMPTY_PROFILE } from "../core/profile/extend";
import { entryFor, originalName } from "../core/profile/names";

/** A profile's text, which may be empty, with `step` declared for the saves that `file` is one of. */
export async function declareStep(
  profileFile: string,
  text: string,
  file: string,
  step: DraftedStep,
): Promise<{ text: string; offset: number }> {
  const { parseProfile } = await import("../core/profile/parse");
  const start = text.trim() ? text : EMPTY_PROFILE;
  const profile = parseProfile(Buffer.from(start), profileFile);
  const entry = entryFor(profile, resolve(file));
  if (entry) return withStep(start, profile.saves.indexOf(entry), entry, step);
  const added = {
    files: [
      originalName(basename(file))
        .replace(/[[\]{}()!*?]/g, "\\$&")
        .replace(/(?<!\.\w*)\d+/g, "*"),
    ],
  };
  return withStep(appendTo(start, ["saves"], added), profile.saves.length, added, step);
}
