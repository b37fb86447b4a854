// What the webview sees of a save. Messages cross as JSON, which has no int64, NaN or -0, so values travel as text.
import type { Card } from "../core/insight/card";
import type { Size } from "../core/insight/sizes";
import type { Problem, Severity } from "../core/problem";
import type { Form, Origin } from "../core/save/entities";

export type { Card, Problem, Severity };

export interface SizeRow extends Size {
  /** The figures as words. */
  shown: { bytes: string; growth: string; holds: string };
  children: SizeRow[];
}

export type Tone = "good" | "warning" | "bad" | "neutral";

export interface Answer {
  tone: Tone;
  words: string;
  cause: string;
}

export interface Status {
  /** Goes up whenever the rows may have changed. */
  revision: number;
  isOpen: boolean;
  /** Why the file could not be opened. */
  failure?: { place: string; reason: string; remedy: string };
  format?: string;
  version?: string;
  size: string;
  checksum: Answer;
  game: Answer;
  problems: (Problem & { place: string })[];
  card?: Card;
  changeCount: number;
  isDirty: boolean;
  /** The file on disk is no longer the one that is shown. */
  conflict?: "changed" | "deleted";
  needsKey: boolean;
  keyMayHelp: boolean;
  canMigrate: boolean;
  canSign: boolean;
  /** A profile or a model would let more be said about it. */
  canSetUp: boolean;
  /** Its checksum is, or may be, in another file. */
  hasSidecar: boolean;
  isEncrypted: boolean;
  /** What the game makes of the save together with its backups, if that is worth saying. */
  findings: string[];
  /** The name of the copy that recovering would restore. */
  recoverFrom?: string;
  canSalvage: boolean;
  /** What a repair would do, if one is on offer. */
  repair?: string;
  /** Set for a save of entities whose initial state is known. `otherForm` is what it can be converted to. */
  entities?: { otherForm?: Form };
  /** Its checksum takes a key, so it can be signed for another build. */
  isKeyed: boolean;
}

export type Ability = "edit" | "add" | "rename" | "remove" | "duplicate" | "reorder" | "retype" | "revert" | "copy";

export interface Row {
  /** The path, and for a range also its bounds. */
  id: string;
  parentId?: string;
  path: string;
  depth: number;
  /** Among its siblings, from 1. */
  position: number;
  siblings: number;
  name: string;
  /** The id or name of a list item. */
  label?: string;
  type: string;
  /** How the value is shown and edited. */
  look: "bool" | "number" | "text" | "null" | "parts" | "branch" | "range";
  /** The value, or a preview of it. */
  text: string;
  /** Undefined if the row cannot be expanded. */
  expanded?: boolean;
  parts?: { name: string; text: string }[];
  /** As `#rrggbb`, with the opacity from 0 to 1. */
  color?: { hex: string; alpha: number };
  /** A readable time, a count or the like. */
  hint?: string;
  hasPicture?: boolean;
  change?: { kind: "replaced" | "added" | "removed" | "reordered" | "inside"; old?: string };
  /** For a row in an entity: which one, and this value in each state. */
  entity?: { id: string; initial?: string; saved: string; current: string };
  problem?: { severity: Severity; message: string };
  can: Ability[];
}

export interface Page {
  revision: number;
  total: number;
  first: number;
  rows: Row[];
}

/** What editing one value takes, which is too much to send with every row. */
export interface Detail {
  /** `line` and `lines` are the string itself; `json` is readable JSON. */
  editor: "line" | "lines" | "json";
  /** Left out if it is too long to edit here. */
  text?: string;
  choices?: string[];
  picture?: string;
}

/** What can be added to a container. */
export interface Additions {
  needsName: boolean;
  /** The likeliest first. One that `isDeclared` is the game's own, and is not a type to ask for. */
  types: { name: string; isText: boolean; isDeclared?: boolean; initial: string }[];
  /** Members that the container is known to lack. */
  members: { name: string; json: string }[];
}

export type Edit =
  | { kind: "set"; path: string; editor: Detail["editor"]; text: string }
  | { kind: "part"; path: string; index: number; text: string }
  | { kind: "color"; path: string; hex: string }
  | { kind: "picture"; path: string; base64: string }
  | { kind: "add"; path: string; name?: string; type?: string; text: string }
  | { kind: "paste"; path: string; text: string }
  | { kind: "rename"; path: string; name: string }
  | { kind: "reorder"; path: string; by: -1 | 1 }
  | { kind: "retype"; path: string; type: string }
  | { kind: "remove" | "duplicate"; path: string }
  | { kind: "revert"; path: string; removed?: boolean }
  /** The entity around `path`, or without one all of them. */
  | { kind: "reset"; to: Origin; path?: string }
  | { kind: "patch"; text: string };

export interface EditResult {
  /** The row that the user's attention goes to. */
  path?: string;
  notes: string[];
}

export interface Matches {
  count: number;
  /** How many of them can be stepped through. */
  listed: number;
}

/** The calls that the host passes from the webview to the document's worker as they are. */
export interface Browsing {
  rows(first: number, count: number): Page;
  /** Restores what was expanded and filtered before the view was hidden. */
  restore(expanded: string[] | undefined, onlyChanges: boolean): string[];
  /** Returns the ids of all expanded rows. */
  expand(id: string, expanded: boolean): string[];
  /** Expands whatever hides the row at `path`, or the nearest one above it that exists. */
  reveal(path: string): { id: string; index: number; expanded: string[] };
  detail(path: string): Detail;
  /** The whole name of a key, which a row may show cut short. */
  keyName(path: string): string;
  additions(path: string): Additions;
  /** Undefined if a newer search has taken over. */
  search(query: string): Promise<Matches | undefined>;
  matchPath(index: number): string;
  /** Undefined if an edit or a newer request has overtaken it. */
  sizes(pattern: string): Promise<SizeRow | undefined>;
}

export const BROWSING_METHODS = [
  "rows",
  "restore",
  "expand",
  "reveal",
  "detail",
  "keyName",
  "additions",
  "search",
  "matchPath",
  "sizes",
] as const satisfies (keyof Browsing)[];
