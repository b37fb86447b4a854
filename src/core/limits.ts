import { type Position, SaveError } from "./problem";

export const MAX_BYTES = 512 * 1024 * 1024;
/** Godot writes up to 1,024 levels. */
export const MAX_DEPTH = 1100;
export const MAX_ZIP_FILES = 10_000;

export function tooLarge(): SaveError {
  return new SaveError("the content is larger than the limit of 512 MB", "Check that this is the right file");
}

export function tooDeep(position: Position): SaveError {
  return new SaveError(
    "values are nested deeper than the limit of 1,100 levels",
    "No game writes that, so restore a backup",
    position,
  );
}

/** For a thread. Reading readable JSON takes several calls for each level, which is more than Node's usual stack holds. */
export const STACK_MEGABYTES = 16;
export const OUT_OF_STACK = /Maximum call stack size/;
