import { writeSync } from "node:fs";
import { describeProblem, type Problem } from "../core/problem";
import { printable } from "../core/readable/format";
import { errorCode } from "../disk/errors";

const STDOUT = 1;
const pause = new Int32Array(new SharedArrayBuffer(4));

/**
 * Writes results as they come and waits for a slow reader, so that a large save is never held as text.
 * False if the reader has gone, as `head` does. The work goes on, since the exit code still counts.
 */
export function print(text: string): boolean {
  // A Windows console would take raw bytes in its own code page.
  if (process.platform === "win32" && process.stdout.isTTY) return process.stdout.write(text) || true;
  const bytes = Buffer.from(text);
  for (let written = 0; written < bytes.length;) {
    try {
      written += writeSync(STDOUT, bytes, written);
    } catch (error) {
      if (errorCode(error) === "EPIPE" || errorCode(error) === "EOF") return false;
      if (errorCode(error) !== "EAGAIN") throw error;
      Atomics.wait(pause, 0, 0, 1);
    }
  }
  return true;
}

/** One line of results for people. */
export function printLine(line: string): void {
  print(`${printable(line)}\n`);
}

/** One line of messages. */
export function say(line: string): void {
  process.stderr.write(`${printable(line)}\n`);
}

const MAX_TOLD = 50;

export function tell(file: string, problems: readonly Problem[]): void {
  for (const problem of problems.slice(0, MAX_TOLD)) say(describeProblem(problem, file));
  if (problems.length > MAX_TOLD) say(`${file}: ${problems.length - MAX_TOLD} more messages are not shown.`);
}

/** One line of results for programs. */
export function printJsonLine(value: object): void {
  printLine(JSON.stringify(value));
}
