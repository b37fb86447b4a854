import type { Operation } from "../patch/operation";

export type Version = number;

export interface Migration {
  from: Version;
  to: Version;
  patch: Operation[];
}

/** What a profile says about versions and the way from one to the next. */
export interface Versioning {
  version?: { at?: string; default?: Version; current?: Version };
  migrations?: Migration[];
}
