import { stepLines } from "../core/migration/declare";
import { draftStep } from "../core/migration/draft";
import { about } from "../core/problem";
import { PROFILE_NAME } from "../core/profile/names";
import { typedText } from "../core/readable/parse";
import { declareStep, profileForDrafting } from "../disk/declare-step";
import { findProfile } from "../disk/profiles";
import { readIfPresent } from "../disk/read";
import { replaceText } from "../disk/replace";
import { SaveReader } from "../disk/save-reader";
import { type CommonOptions, EXIT } from "./context";
import { printLine, say } from "./terminal";

export async function draft(
  oldFile: string,
  newFile: string,
  options: CommonOptions & { dryRun?: boolean },
): Promise<number> {
  const profileFile = options.profile ?? findProfile(".") ?? PROFILE_NAME;
  const reader = new SaveReader(await profileForDrafting(profileFile));
  const [old, recent] = [await reader.open(oldFile), await reader.open(newFile)];
  const step = about(newFile, () => draftStep(old, recent));
  stepLines(step).forEach(printLine);
  step.findings.forEach(say);
  if (options.dryRun) return EXIT.fine;
  const before = readIfPresent(profileFile);
  const { text } = await declareStep(profileFile, before ? typedText(before) : "", oldFile, step);
  await replaceText(profileFile, before, text);
  say(`${profileFile}: The step was added. Review it.`);
  return EXIT.fine;
}
