export type Severity = "error" | "warning" | "info";

/** Where in a save something is: a path into its readable JSON, a byte, or both. */
export interface Position {
  path?: string;
  offset?: number;
  line?: number;
  column?: number;
}

/** What has befallen a file as a whole. One that comes earlier explains those after it. */
export const FAULTS = [
  "empty",
  "zero-filled",
  "mangled",
  "utf-16",
  "code-page",
  "bracket",
  "cut",
  "extra-bytes",
  "corrupt",
  "key",
  "too-new",
  "changed",
  "unsigned",
] as const;
export type Fault = (typeof FAULTS)[number];

export interface Problem extends Position {
  severity: Severity;
  fault?: Fault;
  /** Whole sentences: the cause, then the remedy where there is one. */
  message: string;
}

/** A failure that a person can act on. Whoever knows the file's name adds it with `inFile`. */
export class SaveError extends Error {
  file?: string;
  fault?: Fault;

  constructor(
    readonly reason: string,
    readonly remedy: string,
    readonly position: Position = {},
  ) {
    super(`${sentence(reason)} ${sentence(remedy)}`);
  }

  get problem(): Problem {
    return { severity: "error", message: this.message, ...this.position, ...(this.fault && { fault: this.fault }) };
  }

  of(fault: Fault): this {
    this.fault = fault;
    return this;
  }

  inFile(file: string): this {
    this.file ??= file;
    return this;
  }
}

/** Damage that no game could read past, whatever its format: the file is empty, zero-filled or cut short. */
export class Damage extends SaveError {}

/** The request is wrong rather than the save: a bad argument, patch or profile. */
export class UsageError extends SaveError {}

export function sentence(text: string): string {
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}${/[.?]$/.test(text) ? "" : "."}`;
}

export function describePosition({ path, offset, line, column }: Position): string {
  if (path !== undefined) return path === "" ? "the top level" : path;
  const byte = offset === undefined ? "" : `byte ${offset}`;
  if (line === undefined) return byte;
  return `line ${line}, column ${column}${byte && ` (${byte})`}`;
}

export function describeProblem(problem: Problem, file = ""): string {
  const where = [file, describePosition(problem)].filter(Boolean).join(", ");
  return where ? `${where}: ${problem.message}` : problem.message;
}

export function describeError(error: unknown): string {
  if (error instanceof SaveError) return describeProblem(error.problem, error.file);
  return error instanceof Error ? error.message : String(error);
}

/** Runs `action`, and returns its SaveError instead of throwing it. */
export function attempt<Result>(action: () => Result): Result | SaveError {
  try {
    return action();
  } catch (error) {
    if (error instanceof SaveError) return error;
    throw error;
  }
}

/** `error`, which now names `file` if it is a SaveError that named none. */
export const inFile = (file: string, error: unknown): unknown =>
  error instanceof SaveError ? error.inFile(file) : error;

/** Gives the name of `file` to any SaveError from `action` that has none. */
export function about<Result>(file: string, action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    throw inFile(file, error);
  }
}

export function shorten(text: string, length = 60): string {
  return text.length > length ? `${text.slice(0, length - 1).toWellFormed()}…` : text;
}

export function counted(count: number, one: string, several = `${one}s`): string {
  // Not toLocaleString, whose first call takes 20 ms.
  return `${String(count).replace(/\B(?=(\d{3})+$)/g, ",")} ${count === 1 ? one : several}`;
}
