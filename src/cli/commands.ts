import { describeError } from "../core/problem";
import { exitCodeFor } from "./context";
import { say } from "./terminal";

export { check } from "./check";
export { encode, patch, set, sign } from "./edit";
export { history } from "./history";
export { init } from "./init";
export { diff, size } from "./inspect";
export { migrate } from "./migrate";
export { decode, get } from "./read";
export { repair } from "./repair";

/** Reports what stopped a command, and gives the exit code for it. */
export function failure(error: unknown): number {
  say(describeError(error));
  return exitCodeFor(error);
}
