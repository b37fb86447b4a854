import type { Severity } from "../problem";
import { shortestFloat } from "./number";
import { BOOL, FLOAT, INT, NULL, STRING, type Type } from "./type";

/** The bytes that a value was read from. A writer of the same notation copies them instead of spelling it again. */
export interface Origin {
  readonly notation: object;
  readonly bytes: Buffer;
  readonly start: number;
  readonly end: number;
}

/** Something about a stored value that the game will not take as it was meant. */
export interface Flaw {
  readonly severity: Severity;
  readonly message: string;
}

interface Node {
  readonly type: Type;
  readonly origin?: Origin;
  readonly flaw?: Flaw;
}

export interface NullValue extends Node {
  readonly kind: "null";
}

export interface BoolValue extends Node {
  readonly kind: "bool";
  readonly value: boolean;
}

/** Held as decimal digits, since ints pass 2^53. */
export interface IntValue extends Node {
  readonly kind: "int";
  readonly text: string;
}

export interface FloatValue extends Node {
  readonly kind: "float";
  readonly value: number;
  /** A JSON number with a point or exponent, or `inf`, `-inf`, `nan`. It may hold more digits than `value`. */
  readonly text: string;
}

export interface TextValue extends Node {
  readonly kind: "text";
  readonly text: string;
}

/** A handle, or other content that is carried along without being understood. */
export interface OpaqueValue extends Node {
  readonly kind: "opaque";
  readonly content: Value;
}

export interface Container extends Node {
  readonly kind: "list" | "dict";
  readonly entries: Entries;
}

/** An immutable tree. Children are built when asked for, so equal nodes need not be the same object. */
export type Value = NullValue | BoolValue | IntValue | FloatValue | TextValue | OpaqueValue | Container;

export interface Entry {
  /** Present in every entry of a dict and in none of a list. */
  readonly key?: Value;
  readonly value: Value;
  /** Which of the stored entries this one stands in for, so that its spacing and comments stay. */
  readonly slot?: number;
}

/** The children of a container as a file has them. */
export interface Stored {
  readonly length: number;
  key(index: number): Value | undefined;
  value(index: number): Value;
}

/** Stored entries from `from` up to `to`, untouched. */
export interface Run {
  readonly from: number;
  readonly to: number;
}

export type Piece = Entry | Run;

export interface Entries extends Iterable<Entry> {
  readonly length: number;
  readonly stored?: Stored;
  readonly pieces: readonly Piece[];
  /** Shared between versions that have the same keys in the same order. */
  readonly keysIdentity: object;
  at(index: number): Entry;
  valueAt(index: number): Value;
  keyAt(index: number): Value | undefined;
  /** How many entries, from these two positions on, are known to be the same without reading them. */
  sharedWith(other: Entries, index: number, otherIndex: number): number;
  withValue(index: number, value: Value): Entries;
  /** Replaces many values in one pass. Returns this object if `change` alters nothing. */
  mapValues(change: (value: Value, index: number) => Value): Entries;
  splice(index: number, removed: number, added?: readonly Entry[]): Entries;
  /** All new entries, among which a number stands for the present one at that index, untouched. */
  rebuilt(entries: readonly (Entry | number)[]): Entries;
}

export const isRun = (piece: object): piece is Run => "from" in piece;
export const isContainer = (value: Value): value is Container => value.kind === "list" || value.kind === "dict";
export const isNumber = (value: Value): value is IntValue | FloatValue =>
  value.kind === "int" || value.kind === "float";

export const nullValue = (origin?: Origin): NullValue => ({ kind: "null", type: NULL, origin });
export const boolValue = (value: boolean, origin?: Origin): BoolValue => ({ kind: "bool", type: BOOL, value, origin });
export const intValue = (text: string, origin?: Origin): IntValue => ({ kind: "int", type: INT, text, origin });

export function floatValue(value: number, text = shortestFloat(value), origin?: Origin): FloatValue {
  return { kind: "float", type: FLOAT, value, text, origin };
}

export function float32Value(wide: number, origin?: Origin): FloatValue {
  const value = Math.fround(wide);
  return floatValue(value, shortestFloat(value, true), origin);
}

export function textValue(text: string, type: Type = STRING, origin?: Origin): TextValue {
  return { kind: "text", type, text, origin };
}

export function opaqueValue(type: Type, content: Value, origin?: Origin): OpaqueValue {
  return { kind: "opaque", type, content, origin };
}

export function containerValue(type: Type, entries: Entries, origin?: Origin): Container {
  return { kind: type.kind === "dict" ? "dict" : "list", type, entries, origin };
}

export function withEntries(container: Container, entries: Entries): Container {
  return entries === container.entries ? container : containerValue(container.type, entries);
}

export function flawed<Kind extends Value>(value: Kind, severity: Severity, message: string): Kind {
  return { ...value, flaw: { severity, message } };
}
