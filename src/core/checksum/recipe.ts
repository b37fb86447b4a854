import type { KeyForm } from "../layers/keys";
import type { LayoutName } from "../model/layout";
import type { AlgorithmName } from "./algorithms";
import type { FormName } from "./forms";

/** How a game signs its saves. docs/checksums.md describes each key. */
export interface Recipe extends Method {
  /** The path of the digest, or its place outside the values. */
  at: string | InFrame | InSidecar;
  /** The key that a missing digest is put in front of. */
  before?: string;
  /** Several parts are joined in order. */
  covers: Part | Part[];
  /** It was found by trying, and other recipes may explain the saves as well. */
  tentative?: boolean;
  /** Where the secret is, if it is not the one that opens the save. */
  key?: { env: string };
}

/** So many bytes into the header or trailer of a frame, or back from the header's end. `layer` is for a later frame. */
export type InFrame = ({ header: number } | { trailer: number }) & { layer?: number };

export interface InSidecar {
  /** The file's name, in which {name}, {stem} and {slot} stand for those of the save. */
  sidecar: string;
  offset?: number;
}

/** The way from the covered bytes to the digest as it is stored. */
export interface Method {
  /** One of the two. */
  algorithm?: AlgorithmName;
  script?: string;
  /** The text of `script`, read with the profile. */
  source?: string;
  /** What the secret is for, if there is one. */
  secret?: "hmac" | "salt-before" | "salt-after" | "script";
  keyForm?: KeyForm;
  /** What stands between a salt and the covered bytes. */
  separator?: string;
  encoding?: (typeof ENCODINGS)[number];
  form?: FormName;
  prefix?: string;
  /** How many characters of the digest are kept, or bytes if it is raw. */
  length?: number;
}

/** `ascii-or-utf8` is for a game whose saves have been all ASCII, which does not show which of the two it hashes. */
export const ENCODINGS = ["utf16le", "ascii", "ascii-or-utf8"] as const;

export const BYTE_SOURCES = ["file", "content", "body", "before", "after", "zeroed"] as const;
export type ByteSource = (typeof BYTE_SOURCES)[number];

export type Part =
  | { string: string }
  | { decoded: string }
  | { content: string }
  | { text: string }
  | { bytes: ByteSource; from?: number; to?: number; trim?: boolean }
  | Reserialised;

export const SERIALISERS = ["newtonsoft", "godot", "godot-value", "tokens", "stored"] as const;
export const BLANKS = ["omit", "empty", "null", "zero", "omit-parent"] as const;
export const GODOT_NUMBERS = ["floats", "as-stored", "whole"] as const;

/** The game hashes a value as it serialises it again after loading. A `blank` or `layout` left out is found by trying. */
export interface Reserialised {
  serialiser: (typeof SERIALISERS)[number];
  /** The path of the value; the whole save if left out. */
  of?: string;
  /** What stands in for the digest while hashing. */
  blank?: (typeof BLANKS)[number];
  layout?: LayoutName;
  sortKeys?: boolean;
  numbers?: (typeof GODOT_NUMBERS)[number];
  fullPrecision?: boolean;
}

export const partsOf = ({ covers }: Pick<Recipe, "covers">): Part[] => [covers].flat();
export const isReserialised = (part: Part): part is Reserialised => "serialiser" in part;
export const isTyped = (part: Part): part is Reserialised =>
  isReserialised(part) && (part.serialiser === "newtonsoft" || part.serialiser === "tokens");

/** The game hashes what Godot's parser gave it, in which every number is a float. */
export function loadsAsFloats(recipe: Pick<Recipe, "covers">): boolean {
  return partsOf(recipe).some(
    (part) => isReserialised(part) && part.serialiser.startsWith("godot") && (part.numbers ?? "floats") === "floats",
  );
}

/** Godot's hash of a value is an algorithm and a way of covering in one, so neither goes with any other. */
export function fitTogether({ algorithm, secret, encoding, covers }: Omit<Recipe, "at">): boolean {
  const hashesValue = !Array.isArray(covers) && isReserialised(covers) && covers.serialiser === "godot-value";
  return hashesValue === (algorithm === "godot-value-hash") && !(hashesValue && (secret || encoding));
}

export type Placing = Omit<Recipe, "covers">;
