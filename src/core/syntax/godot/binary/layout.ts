import { BYTE, COLOR, FLOAT, INT64, type Type } from "../../../value/type";

/** Header flags. `WIDE` means 64-bit numbers, and on an object that only its id is stored. */
export const WIDE = 1 << 16;
export const FIRST_TYPE_SHIFT = 16;
export const SECOND_TYPE_SHIFT = 18;
/** How a typed container names what it holds. */
export const [UNTYPED, BY_ID, BY_CLASS, BY_SCRIPT] = [0, 1, 2, 3];
/** The top bit of a count is a flag. */
export const COUNT_MASK = 0x7fffffff;
/** The class that a container of objects is given when only their ids are stored. */
export const ID_CLASS = "EncodedObjectAsID";

export const padded = (length: number): number => length + (-length & 3);

/** The bytes that one number, vector or other maths value takes, with no header. */
export function bareSize(type: Type): number {
  if (type.fields) return type.fields.length * bareSize(type.item as Type);
  return type === BYTE ? 1 : type === INT64 || type === FLOAT ? 8 : 4;
}

const wideTypes = new Map<Type, Type>();

/** `type` as a double-precision build of the engine stores it: the same, with 64-bit components. */
export function widened(type: Type): Type {
  const tuple = type.packed ? type.item : type;
  if (!tuple?.fields || !tuple.item?.float32 || tuple === COLOR) return type;
  const wide = wideTypes.get(type) ?? { ...type, item: type.packed ? widened(tuple) : FLOAT };
  wideTypes.set(type, wide);
  return wide;
}

export function isWidened(type: Type): boolean {
  const tuple = type.packed ? type.item : type;
  return tuple?.fields !== undefined && tuple.item === FLOAT;
}
