import type { ChecksumState } from "../checksum/seal";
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
