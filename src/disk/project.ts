import { mkdir, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { spelledCommand } from "../core/migration/plan";
import type { Project } from "../core/migration/steps";
import { attempt, describeProblem, SaveError, UsageError } from "../core/problem";
import type { CommandLine } from "../core/profile/versions";
import { typedText } from "../core/readable/parse";
import { examine } from "../core/save/open";
import type { Save } from "../core/save/save";
import { readBytes, readIfPresent } from "./read";
import { storeSave } from "./replace";
import { CommandFailed, runCommand } from "./run-command";
import { sidecarsOf } from "./sidecars";

export interface Permission {
  /** The commands that the user has agreed to, or true for any. */
  allowed?: boolean | CommandLine[];
  /** Stops a command that is running. */
  signal?: AbortSignal;
}

const DEFAULT_SECONDS = 60;

/** The scripts and commands of the profile at `profileFile`. */
export class ProjectFolder implements Project {
  private readonly folder: string;
  private readonly scripts = new Map<string, string>();

  constructor(
    profileFile: string | undefined,
    private readonly permission: Permission = {},
  ) {
    this.folder = resolve(dirname(profileFile ?? "."));
  }

  readScript(file: string): string {
    const source = this.scripts.get(file) ?? attempt(() => typedText(readBytes(resolve(this.folder, file))));
    if (source instanceof SaveError)
      throw new UsageError(`the script ${file} fails to load: ${source.reason}`, source.remedy);
    this.scripts.set(file, source);
    return source;
  }

  checkAllowed(commands: CommandLine[]): void {
    const { allowed } = this.permission;
    const refused = commands.find(
      (command) => allowed !== true && !(allowed || []).map(spelledCommand).includes(spelledCommand(command)),
    );
    if (refused)
      throw new UsageError(`the profile would run ${spelledCommand(refused)}`, "If you trust it, add --allow-commands");
  }

  convert(command: CommandLine, save: Save, seconds?: number): Promise<Save> {
    return this.run(command, save, seconds, async (file, output) => {
      const failure = (cause: string, remedy: string): Error =>
        new CommandFailed(`the command ${command[0]} ${cause}`, remedy, output);
      const bytes = readIfPresent(file);
      if (!bytes) throw failure("wrote no save", "Make it write to the path given for {out}");
      const written = await examine(bytes, { ...save.options, sidecars: sidecarsOf(file) });
      if (written.save) return written.save;
      throw failure("wrote a file that cannot be read", describeProblem(written.report.problems[0]));
    });
  }

  load(command: CommandLine, save: Save, seconds?: number): Promise<void> {
    return this.run(command, save, seconds, async () => undefined).catch((error) => {
      if (!(error instanceof CommandFailed)) throw error;
      throw new CommandFailed(`the game does not load the result: ${error.reason}`, error.remedy, error.output);
    });
  }

  /** Runs a command on files that are in place already, with the key of `save`. Gives the last lines of its output. */
  start(command: CommandLine, save: Save, files: Record<string, string>, seconds = DEFAULT_SECONDS): Promise<string[]> {
    const [program, ...args] = command;
    const { key, checksumKey } = save.options;
    return runCommand({
      program,
      args: args.map((argument) => argument.replace(/\{(in|out)\}/g, (whole, which) => files[which] ?? whole)),
      folder: this.folder,
      seconds,
      environment: { ...process.env, ...(key && { [save.format.key?.env ?? "SAVEWRIGHT_KEY"]: key }) },
      secrets: [key, checksumKey],
      signal: this.permission.signal,
    });
  }

  /** `finish` gets the file that the command should have written, which is its input if it takes no {out}. */
  private async run<Result>(
    command: CommandLine,
    save: Save,
    seconds: number | undefined,
    finish: (file: string, output: string[]) => Promise<Result>,
  ): Promise<Result> {
    const temporary = await mkdtemp(join(tmpdir(), "savewright-"));
    try {
      // Games tell slots and formats by their names, so the copies keep the save's.
      const name = basename(save.options.sidecars?.owner ?? "save");
      const files = { in: join(temporary, "in", name), out: join(temporary, "out", name) };
      await Promise.all([storeSave(files.in, undefined, save), mkdir(dirname(files.out))]);
      const output = await this.start(command, save, files, seconds);
      return await finish(command.some((argument) => argument.includes("{out}")) ? files.out : files.in, output);
    } finally {
      await rm(temporary, { recursive: true, force: true, maxRetries: 3 });
    }
  }
}
