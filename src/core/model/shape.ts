import type { ClassEntry, Gap, Initial, MemberEntry, Settings } from "./file";
import type { Collection, IntegerName, ScalarName } from "./library";
import type { Expression } from "./rules/parse";

export const RUNTIMES = { mono: "Mono", dotnet: ".NET" };
export type Runtime = keyof typeof RUNTIMES;
export const otherThan = (runtime: Runtime): Runtime => (runtime === "mono" ? "dotnet" : "mono");

/** A C# type as the serializer treats it, with every setting and attribute applied. */
export type Shape =
  ScalarShape | EnumShape | NullableShape | ClassShape | ListShape | MapShape | TokenShape | TaggedShape | OpaqueShape;

export type PlainShape = Exclude<Shape, NullableShape>;

export interface ScalarShape {
  readonly kind: "scalar";
  readonly name: ScalarName;
}

export interface EnumValue {
  readonly name: string;
  /** As it is written when enums are written by name, and as a dictionary key. */
  readonly written: string;
  readonly key: string;
  readonly value: bigint;
}

export interface EnumShape {
  readonly kind: "enum";
  readonly name: string;
  readonly typeName?: string;
  readonly underlying: IntegerName;
  readonly flags: boolean;
  readonly byName: boolean;
  readonly values: readonly EnumValue[];
}

export interface NullableShape {
  readonly kind: "nullable";
  readonly name: string;
  readonly inner: PlainShape;
}

export interface Member {
  readonly entry: MemberEntry;
  readonly index: number;
  /** Its name in the file. */
  readonly name: string;
  readonly shape: Shape;
  readonly initial: Initial | undefined;
  readonly writable: boolean;
  readonly ignoresNull: boolean;
  readonly ignoresDefault: boolean;
  readonly populates: boolean;
  readonly reuses: boolean;
  readonly typeNames: Settings["typeNames"];
  readonly get?: Expression;
  readonly set?: Expression;
  readonly when?: Expression;
  /** Code that decides the member's value, or whether it is written, and that has no expression. */
  readonly valueGap?: Gap;
  readonly conditionGap?: Gap;
}

export interface ClassShape {
  readonly kind: "class";
  readonly name: string;
  readonly entry: ClassEntry;
  readonly typeName?: string;
  readonly members: readonly Member[];
  /** By name in the file, and by that name in lower case. */
  readonly byName: ReadonlyMap<string, Member>;
  /** It is made by a constructor with parameters, after its members have been read. */
  readonly constructed: boolean;
  readonly hasId: boolean;
  readonly gaps: readonly Gap[];
}

interface CollectionShape extends Collection {
  readonly name: string;
  /** `List`, `[]`, `Dictionary`. */
  readonly base: string;
  /** What `$type` holds, for a class of the game's own. */
  readonly typeName?: string;
  readonly item: Shape;
  readonly itemTypeNames: Settings["typeNames"];
  readonly hasId: boolean;
}

export interface ListShape extends CollectionShape {
  readonly kind: "list";
  /** Its items are the rows of a multidimensional array. */
  readonly rectangular: boolean;
  /** It is such a row or a struct, which is no object of its own and so has no `$id` or `$type`. */
  readonly isRow?: boolean;
  /** It is a struct, which a converter writes as so many items. */
  readonly length?: number;
}

export interface MapShape extends CollectionShape {
  readonly kind: "map";
  readonly key: Shape;
  readonly rename?: (key: string) => string;
}

/** `object`, or one of Newtonsoft's own JSON classes. */
export interface TokenShape {
  readonly kind: "token";
  readonly name: string;
}

export interface TaggedShape {
  readonly kind: "tagged";
  readonly name: string;
  readonly type: string;
  readonly data: string;
  readonly classes: ReadonlyMap<string, Shape>;
  readonly throughJObject: boolean;
}

/** Keeps what is stored. Without a gap, a person has vouched that the game does too. */
export interface OpaqueShape {
  readonly kind: "opaque";
  readonly name: string;
  readonly gap?: Gap;
}

export const withoutNullable = (shape: Shape): PlainShape => (shape.kind === "nullable" ? shape.inner : shape);
export const isStruct = (shape: Shape): boolean => shape.kind === "class" && shape.entry.kind === "struct";

export function canBeNull(shape: Shape): boolean {
  if (shape.kind === "scalar") return shape.name === "string" || shape.name === "byte[]";
  return shape.kind === "list" ? !shape.length : shape.kind !== "enum" && !isStruct(shape);
}

/** Whether loading fills the object that a member already holds, instead of making another. */
export function isFilledInPlace(shape: Shape): boolean {
  return shape.kind === "class" ? !isStruct(shape) : (shape.kind === "list" || shape.kind === "map") && !shape.replaced;
}

export function memberNamed(shape: ClassShape, name: string): Member | undefined {
  return shape.byName.get(name) ?? shape.byName.get(name.toLowerCase());
}

export function declaredMember(shape: ClassShape, name: string): Member | undefined {
  return shape.members.find(({ entry }) => entry.name === name);
}
