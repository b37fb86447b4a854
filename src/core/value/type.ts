export type Kind = "null" | "bool" | "int" | "float" | "text" | "opaque" | "list" | "dict";

export interface Type {
  /** As readable JSON spells it after the `$`: `int`, `Array[int]`, `Object[InputEventKey]`. */
  readonly name: string;
  /** The name without its brackets. */
  readonly base: string;
  readonly kind: Kind;
  /** What a container demands of its values and keys. */
  readonly item?: Type;
  readonly key?: Type;
  /** The components of a maths type, which has exactly these. */
  readonly fields?: readonly string[];
  readonly packed?: boolean;
  /** An object's class, or the class or script that a container demands. */
  readonly className?: string;
  readonly range?: { readonly min: bigint; readonly max: bigint; readonly label: string };
  readonly float32?: boolean;
  /** Stands for an object that is stored elsewhere. */
  readonly reference?: boolean;
}

/** Every type has every property, since code that meets objects of one layout runs faster. */
function simple(name: string, kind: Kind, rest: Partial<Type> = {}): Type {
  const { base = name, item, key, fields, packed, className, range, float32, reference } = rest;
  return { name, base, kind, item, key, fields, packed, className, range, float32, reference };
}

const ranged = (label: string, min: bigint, max: bigint): Type => simple("int", "int", { range: { min, max, label } });

export const NULL = simple("null", "null");
export const BOOL = simple("bool", "bool");
export const INT = simple("int", "int");
export const FLOAT = simple("float", "float");
export const STRING = simple("String", "text");
export const STRING_NAME = simple("StringName", "text");
export const NODE_PATH = simple("NodePath", "text");
export const ARRAY = simple("Array", "list");
export const DICTIONARY = simple("Dictionary", "dict");
/** Text that the game cannot turn into a value. It can be kept or replaced, but not written anew. */
export const INVALID = simple("Invalid", "opaque");

/** The top level of a file that holds no value, or several in a row. */
export const RECORDS = simple("Records", "list");
export const OBJECT_ID = simple("ObjectID", "opaque", { reference: true });
export const RESOURCE = simple("Resource", "opaque", { reference: true });
export const EXT_RESOURCE = simple("ExtResource", "opaque", { reference: true });
export const SUB_RESOURCE = simple("SubResource", "opaque", { reference: true });
/** Types that only some files have, and that no container can demand. */
const FILE_TYPES = [RECORDS, OBJECT_ID, RESOURCE, EXT_RESOURCE, SUB_RESOURCE];

export const BYTE = ranged("a byte", 0n, 255n);
export const INT32 = ranged("a 32-bit int", -(2n ** 31n), 2n ** 31n - 1n);
export const INT64 = ranged("a 64-bit int", -(2n ** 63n), 2n ** 63n - 1n);
export const FLOAT32 = simple("float", "float", { float32: true });

const tuple = (name: string, item: Type, fields: string): Type =>
  simple(name, "list", { item, fields: fields.split(" ") });
const packed = (name: string, item: Type): Type => simple(`Packed${name}Array`, "list", { item, packed: true });

const BASIS_FIELDS = "x.x x.y x.z y.x y.y y.z z.x z.y z.z";
const VECTOR2 = tuple("Vector2", FLOAT32, "x y");
const VECTOR3 = tuple("Vector3", FLOAT32, "x y z");
const VECTOR4 = tuple("Vector4", FLOAT32, "x y z w");
export const COLOR = tuple("Color", FLOAT32, "r g b a");
export const BYTES = packed("Byte", BYTE);

export const BUILT_IN_TYPES: ReadonlyMap<string, Type> = new Map(
  [
    ...[NULL, BOOL, INT, FLOAT, STRING, STRING_NAME, NODE_PATH, ARRAY, DICTIONARY],
    VECTOR2,
    tuple("Vector2i", INT32, "x y"),
    VECTOR3,
    tuple("Vector3i", INT32, "x y z"),
    VECTOR4,
    tuple("Vector4i", INT32, "x y z w"),
    COLOR,
    tuple("Rect2", FLOAT32, "x y width height"),
    tuple("Rect2i", INT32, "x y width height"),
    tuple("Transform2D", FLOAT32, "x.x x.y y.x y.y origin.x origin.y"),
    tuple("Plane", FLOAT32, "x y z d"),
    tuple("Quaternion", FLOAT32, "x y z w"),
    tuple("AABB", FLOAT32, "x y z width height depth"),
    tuple("Basis", FLOAT32, BASIS_FIELDS),
    tuple("Transform3D", FLOAT32, `${BASIS_FIELDS} origin.x origin.y origin.z`),
    tuple("Projection", FLOAT32, "x.x x.y x.z x.w y.x y.y y.z y.w z.x z.y z.z z.w w.x w.y w.z w.w"),
    BYTES,
    packed("Int32", INT32),
    packed("Int64", INT64),
    packed("Float32", FLOAT32),
    packed("Float64", FLOAT),
    packed("String", STRING),
    packed("Vector2", VECTOR2),
    packed("Vector3", VECTOR3),
    packed("Vector4", VECTOR4),
    packed("Color", COLOR),
    ...["RID", "Callable", "Signal"].map((name) => simple(name, "opaque")),
    INVALID,
  ].map((type) => [type.name, type]),
);

export function arrayOf(item: Type | undefined): Type {
  return item ? simple(`Array[${item.name}]`, "list", { base: "Array", item }) : ARRAY;
}

export function dictionaryOf(key: Type | undefined, item: Type | undefined): Type {
  if (!key && !item) return DICTIONARY;
  const name = `Dictionary[${key?.name ?? "Variant"}, ${item?.name ?? "Variant"}]`;
  return simple(name, "dict", { base: "Dictionary", key, item });
}

export function objectOf(className: string): Type {
  return simple(`Object[${className}]`, "dict", { base: "Object", key: STRING, className });
}

const ELEMENT_TYPES_NOT_CLASSES = new Set(["Variant", "Nil"]);

/** What a typed container means by `name`: anything, a built-in type, or else a class or script. */
export function elementType(name: string): Type | undefined {
  if (ELEMENT_TYPES_NOT_CLASSES.has(name)) return undefined;
  const builtIn = BUILT_IN_TYPES.get(name);
  return builtIn && builtIn !== NULL && builtIn.kind !== "opaque" ? builtIn : (HANDLES.get(name) ?? classType(name));
}

const HANDLES = new Map(["RID", "Callable", "Signal"].map((name) => [name, BUILT_IN_TYPES.get(name)]));

function classType(className: string): Type {
  return simple(className, "dict", { base: "Object", className });
}

export function typeNamed(name: string): Type | undefined {
  const known = BUILT_IN_TYPES.get(name) ?? FILE_TYPES.find((type) => type.name === name);
  if (known) return known;
  const [, base, inside] = /^(\w+)\[\s*(.+?)\s*\]$/s.exec(name) ?? [];
  if (base === "Array") return arrayOf(elementType(inside));
  if (base === "Object") return objectOf(inside);
  const pair = base === "Dictionary" ? /^(.+?)\s*,\s*(.+)$/s.exec(inside) : null;
  return pair ? dictionaryOf(elementType(pair[1]), elementType(pair[2])) : undefined;
}

/** Whether a container that demands `slot` may hold a value of `type`. Class hierarchies are not known. */
export function accepts(slot: Type | undefined, type: Type): boolean {
  if (!slot) return true;
  return slot.base === type.base || (slot.className !== undefined && (type === NULL || type.reference === true));
}

/** The class or script that a value of `type` is, or that it demands. */
export const classIn = (type: Type): string | undefined =>
  type.className ?? type.item?.className ?? type.key?.className;

/** Whether the whole number that `digits` spell is one that `type` can hold. */
export function isInRange(digits: string, { range }: Type): boolean {
  return !range || (BigInt(digits) >= range.min && BigInt(digits) <= range.max);
}

/** "an int", "a Vector2": for messages. */
export function aType(type: Type): string {
  if (type === NULL) return "null";
  return `${/^[aeio]/i.test(type.name) ? "an" : "a"} ${type.name}`;
}
