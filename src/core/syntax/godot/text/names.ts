import { BUILT_IN_TYPES, EXT_RESOURCE, RESOURCE, SUB_RESOURCE, type Type } from "../../../value/type";
import { spells } from "../../json/lexer";
import { ANY_OBJECT, type GodotVersion, VARIANT_TYPES } from "../variants";

/** What Godot 3 calls the types that Godot 4 renamed. Godot 4 reads both names. */
const OLD_NAMES: Record<string, string> = {
  Quaternion: "Quat",
  Transform3D: "Transform",
  PackedByteArray: "PoolByteArray",
  PackedInt32Array: "PoolIntArray",
  PackedFloat32Array: "PoolRealArray",
  PackedStringArray: "PoolStringArray",
  PackedVector2Array: "PoolVector2Array",
  PackedVector3Array: "PoolVector3Array",
  PackedColorArray: "PoolColorArray",
};

export const nameIn = (version: GodotVersion, { name }: Type): string => (version === 3 && OLD_NAMES[name]) || name;

/** A word that starts a value. */
export interface Word {
  readonly text: string;
  readonly type: Type;
  /** Present if only one version writes it. */
  readonly version?: GodotVersion;
}

const builtIn = (name: string): Type => BUILT_IN_TYPES.get(name) as Type;
const hasConstructor = (type: Type): boolean =>
  ["list", "dict", "opaque"].includes(type.kind) || type.name === "NodePath";
const isInGodot3Text = (type: Type): boolean =>
  VARIANT_TYPES[3].includes(type) && !OLD_NAMES[type.name] && !["Array", "Dictionary", "RID"].includes(type.name);

const WORDS: Word[] = [
  ...["true", "false"].map((text) => ({ text, type: builtIn("bool") })),
  ...["null", "nil"].map((text) => ({ text, type: builtIn("null") })),
  ...VARIANT_TYPES[4]
    .filter(hasConstructor)
    .map((type): Word => ({ text: type.base, type, version: isInGodot3Text(type) ? undefined : 4 })),
  ...Object.entries(OLD_NAMES).map(([name, text]): Word => ({ text, type: builtIn(name), version: 3 })),
  ...[RESOURCE, EXT_RESOURCE, SUB_RESOURCE].map((type) => ({ text: type.name, type })),
];

const WORDS_BY_LENGTH: Word[][] = [];
for (const word of WORDS) WORDS_BY_LENGTH[word.text.length] = [...(WORDS_BY_LENGTH[word.text.length] ?? []), word];

/** Recognises a word without making a string of it. `Object` has the type `ANY_OBJECT`. */
export function wordAt(bytes: Buffer, start: number, end: number): Word | undefined {
  const candidates = WORDS_BY_LENGTH[end - start];
  if (candidates) for (const word of candidates) if (spells(bytes, start, word.text)) return word;
  return undefined;
}

const constructors = WORDS.filter(({ type }) => type === ANY_OBJECT || hasConstructor(type)).map(({ text }) => text);
/** The start of a value that Godot's text has and JSON does not. */
export const BEYOND_JSON = new RegExp(`^(&"|inf_neg\\b|(Array|Dictionary)\\[|(${constructors.join("|")})\\()`);
