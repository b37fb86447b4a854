import type { Document } from "../document/document";
import type { Path } from "../patch/path";
import type { Value } from "../value/value";
import type { Recipe } from "./recipe";
import type { Subject } from "./subject";

/** The digest files beside a save, each known by a pattern in which {name}, {stem} and {slot} stand for the save's. */
export interface Sidecars {
  /** The save's own path, so that a copy of it does not take over its sidecar. */
  readonly owner?: string;
  /** The small files that may belong to the save. `isNamed` if the name alone says that it holds a digest. */
  list(): { pattern: string; isNamed: boolean }[];
  read(pattern: string): Buffer | undefined;
  /** For messages. */
  nameOf?(pattern: string): string;
}

/** The digest file that goes with some bytes of a save. */
export interface Sidecar {
  readonly pattern: string;
  /** Given what the file holds now, since other saves may keep their digests in it too. */
  contentFor(current: Buffer | undefined): Buffer;
}

export interface Signed {
  /** The tree with its new digest. */
  root: Value;
  bytes: Buffer;
  sidecar?: Sidecar;
  /** What had to be assumed, if the saves seen do not settle it. */
  assumption?: string;
}

/** The place of a digest in one save. Digests are strings with one character for each stored byte. */
export interface Slot {
  /** For messages: "at /sha256", "in the header". */
  readonly where: string;
  readonly path?: Path;
  readonly stored?: string;
  /** No digest is at the place, but something else is. */
  readonly isMisplaced?: boolean;
  /** The digest has moved, and may be at any of these. */
  readonly rivals?: Recipe["at"][];
  /** The save as it is stored. */
  readonly subject: Subject;
  readonly sidecar?: Sidecar;
  write(root: Value, digestOf: (subject: Subject) => string): Signed;
}

export interface Surroundings {
  document: Document;
  sidecars?: Sidecars;
}
