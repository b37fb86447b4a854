import { existsSync, statSync } from "node:fs";
import { type Problem, SaveError } from "../core/problem";
import { reportOn } from "../core/save/report";
import type { Save } from "../core/save/save";
import { CHECKSUM_WORDS, GAME_WORDS } from "../core/save/words";
import type { Draft } from "../core/save/write";
import { readIfPresent } from "../disk/read";
import { realPathOf, storeSave } from "../disk/replace";
import { say, tell } from "./terminal";

/** Says what is about to be done, and stops if some of it needs a consent that was not given. */
export function requireConsent(file: string, concerns: readonly Problem[], isGiven: boolean | undefined): void {
  tell(file, concerns);
  if (concerns.length && !isGiven)
    throw new SaveError("nothing was written", "Add --force to write it anyway").inFile(file);
}

/** Writes a draft over its source, or to `output`. */
export async function writeDraft(
  file: string,
  source: Pick<Save, "bytes">,
  draft: Draft,
  output = file,
): Promise<void> {
  // Reading a terminal or a pipe, to keep what it holds, would wait for ever.
  if (existsSync(output) && !statSync(output).isFile())
    throw new SaveError("this is not an ordinary file", "Write to another path").inFile(output);
  const isInPlace = (await realPathOf(output)) === (await realPathOf(file));
  const { bytes } = draft.save;
  await storeSave(output, isInPlace ? source.bytes : readIfPresent(output), draft.save);
  const { checksum, game } = reportOn(draft.reopened);
  const outcome = isInPlace && bytes === source.bytes ? "Unchanged" : "Written";
  const refusal = game.state === "refuses" ? ` ${GAME_WORDS.refuses}. ${game.cause}` : "";
  say(`${output}: ${outcome}. ${CHECKSUM_WORDS[checksum.state]}.${refusal}`);
}
