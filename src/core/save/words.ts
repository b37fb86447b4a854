import type { ChecksumState } from "../checksum/seal";
import type { Fault } from "../problem";
import type { GameState } from "./verdict";

export const CHECKSUM_WORDS: Record<ChecksumState, string> = {
  match: "Checksum matches",
  mismatch: "Checksum does not match",
  absent: "No checksum",
  "needs-key": "Checksum needs a key",
  unknown: "Checksum unknown",
};

export const GAME_WORDS: Record<GameState, string> = {
  loads: "The game loads it",
  warns: "The game loads it with problems",
  refuses: "The game refuses it",
  unknown: "Loading is not confirmed",
};

export const FAULT_WORDS: Record<Fault, string> = {
  empty: "Empty",
  "zero-filled": "Zero-filled",
  mangled: "Mangled by a text tool",
  "utf-16": "Saved as UTF-16",
  "code-page": "Not UTF-8",
  bracket: "Bracket missing",
  cut: "Cut short",
  "extra-bytes": "Extra bytes at the end",
  corrupt: "Damaged bytes",
  key: "Needs the right key",
  "too-new": "Too new",
  changed: "Changed after signing",
  unsigned: "Checksum missing",
};
