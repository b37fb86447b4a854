import type { Runtime } from "../core/model/shape";
import { PROFILE_NAME } from "../core/profile/names";
import { findProfile } from "../disk/profiles";
import { setUpGame } from "../disk/set-up";
import { type CommonOptions, EXIT } from "./context";
import { printLine } from "./terminal";

interface InitOptions extends CommonOptions {
  output?: string;
  source?: string;
  runtime?: Runtime;
  root?: string;
  define?: string;
}

export async function init(files: string[], options: InitOptions): Promise<number> {
  const { source, runtime, root, define } = options;
  const profileFile = options.output ?? options.profile ?? findProfile(".") ?? PROFILE_NAME;
  const symbols = define?.split(/[\s,;]+/).filter(Boolean);
  const { sentences, isComplete } = await setUpGame({ files, profileFile, source, runtime, root, symbols });
  for (const sentence of sentences) printLine(sentence);
  return isComplete ? EXIT.fine : EXIT.problem;
}
