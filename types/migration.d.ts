// Types for a migration script. docs/migration-scripts.md says how values cross into JavaScript and back.

/**
 * The whole save, as `savewright decode` shows it but without tags: dictionaries and vectors are objects, lists are
 * arrays, and an int beyond 2^53 is a BigInt. Pass your own type to `Migration` for completion of its keys.
 */
// biome-ignore lint/suspicious/noExplicitAny: only the game knows what its save holds
type Save = Record<string, any>;

/** Changes `save`, or returns a new one. The version is set and the checksum written afterwards. */
// biome-ignore lint/suspicious/noConfusingVoidType: a function without a return statement returns void
type Migration<Old = Save, New = Save> = (save: Old) => New | void;

/** A value with its type stated. Store it in the save; it is not for computing with. */
type Typed = Readonly<Record<`$${string}`, unknown>>;

/** Stores a number as a float even if it is whole: `float(1)` is `1.0`. */
declare function float(value: number | bigint): Typed;

/** Stores a value as an engine type: `typed("Vector2", [1, 2])`, `typed("Array[int]", [])`. */
declare function typed(
  type:
    | "int"
    | "float"
    | "String"
    | "StringName"
    | "NodePath"
    | "Color"
    | `Vector${2 | 3 | 4}${"" | "i"}`
    | `Packed${"Byte" | "Int32" | "Int64" | "Float32" | "Float64" | "String" | "Vector2" | "Vector3" | "Color"}Array`
    | `Array[${string}]`
    | `Dictionary[${string}, ${string}]`
    | (string & {}),
  content: unknown,
): Typed;

/** A deep copy that keeps every type. */
declare function structuredClone<Value>(value: Value): Value;
