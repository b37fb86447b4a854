import type { Severity } from "../problem";
import type { Type } from "./type";
import type { Value } from "./value";

/** Where a new value is going. Both calls add the path. */
export interface Site {
  /** From the top of its own document, which may be inside a string of another. */
  readonly segments: string[];
  refuse(reason: string, remedy: string): never;
  /** Tells the user that the value will be stored differently from how it was typed. */
  note(message: string, severity?: Severity): void;
}

/** What a syntax can hold. Every new value and key passes through here when it is typed, not when it is saved. */
export interface Rules {
  /** The types on offer for a new value. */
  readonly types: readonly Type[];
  /** The reader makes no difference between `2` and `2.0`, so a fraction over a whole number is no change of type. */
  readonly numbersAlike: boolean;
  /** Returns the value that the game will load, given its children have been admitted. `parent` will hold it. */
  admit(value: Value, parent: Type | undefined, site: Site): Value;
  admitKey(key: Value, site: Site): Value;
}

/** The rules in force at one place of a save, and the names under which other rules start. */
export interface Scope {
  readonly rules: Rules;
  readonly inner?: ReadonlyMap<string, Scope>;
}
