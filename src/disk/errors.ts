import { SaveError } from "../core/problem";

const CAUSES: Record<string, [cause: string, remedy: string]> = {
  ENOENT: ["there is no such file or folder", "Check the path"],
  ENOTDIR: ["part of the path is a zip or another file, and not a folder", "Use a path in a real folder"],
  EISDIR: ["this is a folder", "Name a file in it"],
  EACCES: ["permission is denied", "Check that the file and its folder are not read-only"],
  EPERM: ["the file is locked or read-only", "Close the game or whatever has it open, and try again"],
  EBUSY: ["the file is in use", "Close the game or whatever has it open, and try again"],
  EROFS: ["the disk is read-only", "Save a copy somewhere else"],
  ENOSPC: ["the disk is full", "Free some space and try again"],
  EDQUOT: ["the disk quota is used up", "Free some space and try again"],
  EFBIG: ["the file would be larger than the system allows", "Save it on another disk"],
  ELOOP: ["the path is a loop of links", "Check the path"],
};

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** A system error as a message for people; `doing` is, for example, "it cannot be read". Other errors pass through. */
export function diskError(error: unknown, file: string, doing: string): unknown {
  const code = errorCode(error);
  if (error instanceof SaveError) return error.inFile(file);
  if (!code) return error;
  const [cause, remedy] = CAUSES[code] ?? [`the system reports ${code}`, "Check the disk and try again"];
  return new SaveError(`${doing}: ${cause}`, remedy).inFile(file);
}

/** Resolves to undefined if the file is not there. */
export async function ifPresent<Result>(action: Promise<Result>): Promise<Result | undefined> {
  try {
    return await action;
  } catch (error) {
    if (errorCode(error) === "ENOENT" || errorCode(error) === "ENOTDIR") return undefined;
    throw error;
  }
}
