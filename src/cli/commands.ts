import { spawnSync } from "node:child_process";
import { OUT_OF_STACK } from "../core/limits";
import { describeError } from "../core/problem";
import { EXIT, exitCodeFor, standardInput } from "./context";
import { say } from "./terminal";

export { check } from "./check";
export { draft } from "./draft";
export { drill } from "./drill";
export { encode, patch, resign, set, sign } from "./edit";
export { convert, entities, reset } from "./entities";
export { history } from "./history";
export { init } from "./init";
export { diff, size } from "./inspect";
export { migrate } from "./migrate";
export { decode, get } from "./read";
export { conflict, recover } from "./recover";
export { repair } from "./repair";

/** In kilobytes: enough for the 1,100 levels that a save may have. */
const DEEP_STACK = "--stack-size=4000";

/** Reports what stopped a command, and gives the exit code for it. */
export function failure(error: unknown): number {
  // A running process cannot enlarge its stack.
  if (error instanceof RangeError && OUT_OF_STACK.test(error.message) && !process.execArgv.includes(DEEP_STACK)) {
    const { bytes: input } = standardInput;
    return (
      spawnSync(process.execPath, [DEEP_STACK, ...process.argv.slice(1)], {
        input,
        stdio: [input ? "pipe" : "inherit", "inherit", "inherit"],
      }).status ?? EXIT.problem
    );
  }
  if ((error as Error | undefined)?.name === "AbortError") return EXIT.interrupted;
  say(describeError(error));
  return exitCodeFor(error);
}
