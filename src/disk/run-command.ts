import { spawn } from "node:child_process";
import { resolve } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { SaveError, UsageError } from "../core/problem";
import { errorCode } from "./errors";

export class CommandFailed extends SaveError {
  constructor(
    reason: string,
    remedy: string,
    /** The last lines that it printed. */
    readonly output: string[],
    /** Left out if it was stopped, or crashed. */
    readonly exitCode?: number,
  ) {
    super(reason, remedy);
  }
}

export interface Invocation {
  program: string;
  args: string[];
  folder: string;
  seconds: number;
  environment: NodeJS.ProcessEnv;
  /** Kept out of the output that is shown. */
  secrets: (string | undefined)[];
  signal?: AbortSignal;
}

/** There a crash is an exit code, from this one up, and not a signal. */
const WINDOWS_CRASHES = 0xc0000000;
const KEPT = { characters: 16_000, lines: 40 };
/** A process that the command left behind may hold its output open for ever. */
const DRAIN_MILLISECONDS = 250;

/** Runs a program without a shell, and gives the last lines of its output. Throws unless it exits with 0 in time. */
export function runCommand({
  program,
  args,
  folder,
  seconds,
  environment,
  secrets,
  signal,
}: Invocation): Promise<string[]> {
  signal?.throwIfAborted();
  if (process.platform === "win32" && /\.(bat|cmd)$/i.test(program))
    throw new UsageError(`${program} needs a shell, and commands run without one`, "Name the .exe that it starts");
  return new Promise((succeed, fail) => {
    // In a group of its own, so that stopping a launcher also stops the engine that it started.
    const hasGroup = process.platform !== "win32";
    const child = spawn(/[\\/]/.test(program) ? resolve(folder, program) : program, args, {
      cwd: folder,
      env: environment,
      stdio: ["ignore", "pipe", "pipe"],
      detached: hasGroup,
      windowsHide: true,
    });
    let [printed, isLate] = ["", false];
    const redacted = (text: string): string =>
      secrets.reduce<string>((rest, secret) => (secret ? rest.replaceAll(secret, "…") : rest), text);
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding("utf8").on("data", (text: string) => {
        printed = redacted(printed + text).slice(-KEPT.characters);
      });
    }
    const stop = (): void => {
      if (child.pid === undefined || child.exitCode !== null || child.signalCode !== null) return;
      if (hasGroup) process.kill(-child.pid, "SIGKILL");
      else spawn("taskkill", ["/pid", String(child.pid), "/t", "/f"]).on("error", () => child.kill());
    };
    const timer = setTimeout(() => {
      isLate = true;
      stop();
    }, seconds * 1000);
    signal?.addEventListener("abort", stop);

    child.on("error", (error) => {
      const cause = errorCode(error) === "ENOENT" ? "was not found" : `cannot be started (${errorCode(error)})`;
      fail(new UsageError(`the program ${program} ${cause}`, "Put it on PATH, or give its path in the profile"));
    });
    child.on("exit", () => {
      clearTimeout(timer);
      setTimeout(() => [child.stdout, child.stderr].map((stream) => stream.destroy()), DRAIN_MILLISECONDS).unref();
    });
    child.on("close", (code, killedBy) => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", stop);
      const output = redacted(stripVTControlCharacters(printed))
        .replaceAll("\t", "  ")
        .split(/[\r\n]+/)
        .filter(Boolean)
        .slice(-KEPT.lines);
      const failure = (cause: string, remedy: string): void =>
        fail(
          new CommandFailed(
            `the command ${program} ${cause}`,
            remedy,
            output,
            code !== null && code < WINDOWS_CRASHES ? code : undefined,
          ),
        );
      if (signal?.aborted) fail(signal.reason);
      else if (isLate) failure(`ran for longer than the limit of ${seconds} s`, 'Make it quit, or raise "timeout"');
      else if (code === 0) succeed(output);
      else
        failure(
          killedBy ? `was ended by ${killedBy}` : `exited with ${code}`,
          output.length ? "See its output" : "It printed nothing",
        );
    });
  });
}
