import { attempt, SaveError } from "../../problem";
import { startOf } from "../start";
import type { Quirk } from "./dialect";
import { scanJson } from "./scan";

/** Whether the bytes start as a JSON object or list does. */
export function startsAsJson(bytes: Buffer): boolean {
  return /^\s*(\{\s*("|\}|$)|\[\s*([[\]{"\d-]|null|true|false|$))/.test(startOf(bytes));
}

/** Where the bytes stop being one JSON value in any dialect; undefined if they never do. */
export function jsonStop(bytes: Buffer): number | undefined {
  const text = attempt(() => scanJson(bytes));
  return text instanceof SaveError ? (text.position.offset ?? 0) : undefined;
}

/** Where JSON text first has `quirk`. */
export function quirkIn(bytes: Buffer, quirk: Quirk): number | undefined {
  return jsonStop(bytes) === undefined ? scanJson(bytes).quirks.get(quirk) : undefined;
}
