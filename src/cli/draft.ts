import { unwrapMarkedText } from "../core/layers/byte-order-mark";
import { stepLines } from "../core/migration/declare";
import { draftStep } from "../core/migration/draft";
import { PROFILE_NAME } from "../core/profile/names";
import { typedText } from "../core/readable/parse";
import { declareStep } from "../disk/declare-step";
import { findProfile } from "../disk/profiles";
import { readIfPresent } from "../disk/read";
import { replaceFile } from "../disk/replace";
import { about, type CommonOptions, EXIT, openFile } from "./context";
import { printLine, say } from "./terminal";

export async function draft(
  oldFile: string,
  newFile: string,
  options: CommonOptions & { dryRun?: boolean },
): Promise<number> {
  const [old, recent] = [await openFile(oldFile, options), await openFile(newFile, options)];
  const step = about(newFile, () => draftStep(old, recent));
  stepLines(step).forEach(printLine);
  step.findings.forEach(say);
  if (options.dryRun) return EXIT.fine;
  const profileFile = options.profile ?? findProfile(".") ?? PROFILE_NAME;
  const before = readIfPresent(profileFile);
  const { text } = await declareStep(profileFile, before ? typedText(before) : "", oldFile, step);
  const bytes = Buffer.from(text);
  await replaceFile(profileFile, before, (before && unwrapMarkedText(before)?.wrap(bytes, bytes)) ?? bytes);
  say(`${profileFile}: The step was added. Review it.`);
  return EXIT.fine;
}
