import type { Recipe } from "../checksum/recipe";
import type { Structure } from "../document/document";
import type { ModelSpec, RegistrySpec } from "./model";
import type { SlotRules } from "./slot-rules";
import type { Summary } from "./summary";
import type { Versioning } from "./versions";

/** Everything known about one kind of save. docs/profiles.md describes each key. */
export interface Format extends Structure, Versioning, SlotRules {
  /** The built-in profile that this is or extends, or else its syntax. */
  id: string;
  name?: string;
  /** Null if the game is known to have none. */
  checksum?: Recipe | null;
  /** The recipe was found on opening, and no profile states it. */
  checksumIsFound?: boolean;
  onMismatch?: "refuse" | "warn" | { refuseIf: string };
  /** The types without which the game refuses a save. */
  expect?: Record<string, "Dictionary" | "Array" | "String" | "number" | "number?">;
  allowObjects?: boolean;
  key?: { env: string };
  model?: ModelSpec;
  registry?: RegistrySpec;
  summary?: Summary;
  /** The size in bytes above which a save is reported. */
  budget?: number;
}

/** One item of a profile's `saves`. What it leaves out comes from the built-in profile that it extends. */
export interface ProfileEntry extends Partial<Omit<Format, "id" | "checksumIsFound">> {
  files: string[];
  extends?: string;
}

export interface Profile {
  /** Where it was read from. */
  file: string;
  saves: ProfileEntry[];
}

/** The environment variable that the checksum's secret is looked for in. */
export function checksumKeyName({ checksum, key }: Format): string {
  return checksum?.key?.env ?? key?.env ?? "SAVEWRIGHT_KEY";
}
