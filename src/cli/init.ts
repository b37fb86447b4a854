import { PROFILE_NAME } from "../core/profile/names";
import { findProfile } from "../disk/profiles";
import { setUpGame } from "../disk/set-up";
import { type CommonOptions, EXIT } from "./context";
import { printLine } from "./terminal";

export async function init(files: string[], options: CommonOptions & { output?: string }): Promise<number> {
  const profileFile = options.output ?? options.profile ?? findProfile(".") ?? PROFILE_NAME;
  const { sentences, isComplete } = await setUpGame({ files, profileFile });
  for (const sentence of sentences) printLine(sentence);
  return isComplete ? EXIT.fine : EXIT.problem;
}
