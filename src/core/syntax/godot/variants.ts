import { accepts, aType, BUILT_IN_TYPES, objectOf, type Type } from "../../value/type";
import { flawed, type Value } from "../../value/value";

export type GodotVersion = 3 | 4;

/** Stands for every class where only the kind of a value matters. */
export const ANY_OBJECT = objectOf("Object");

const typesNamed = (names: string): Type[] => names.split(/\s+/).map((name) => BUILT_IN_TYPES.get(name) ?? ANY_OBJECT);

/** Each version's types, in the order of their ids in binary data. */
export const VARIANT_TYPES: Record<GodotVersion, readonly Type[]> = {
  3: typesNamed(`null bool int float String Vector2 Rect2 Vector3 Transform2D Plane Quaternion AABB Basis Transform3D Color
    NodePath RID Object Dictionary Array PackedByteArray PackedInt32Array PackedFloat32Array PackedStringArray
    PackedVector2Array PackedVector3Array PackedColorArray`),
  4: typesNamed(`null bool int float String Vector2 Vector2i Rect2 Rect2i Vector3 Vector3i Transform2D Vector4 Vector4i Plane
    Quaternion AABB Basis Transform3D Projection Color StringName NodePath RID Object Callable Signal Dictionary Array
    PackedByteArray PackedInt32Array PackedInt64Array PackedFloat32Array PackedFloat64Array PackedStringArray
    PackedVector2Array PackedVector3Array PackedColorArray PackedVector4Array`),
};

/**
 * Where binary data and `var_to_str` store a component, which for a basis is by rows and not by axes.
 * Given a stored position it gives the component, since a transposition undoes itself.
 */
export function storedPosition({ name }: Type, component: number): number {
  const hasBasis = name === "Basis" || name === "Transform3D";
  return hasBasis && component < 9 ? (component % 3) * 3 + Math.floor(component / 3) : component;
}

export const isScriptPath = (className: string): boolean => className.includes("://");

const CONVERTIBLE = [
  ["bool", "int", "float"],
  ["String", "StringName"],
];

/** Whether a typed container that is being loaded keeps a value of `type`, converting it if need be. */
export function survivesIn(slot: Type | undefined, type: Type): boolean {
  return (
    accepts(slot, type) || CONVERTIBLE.some((names) => names.includes(type.name) && names.includes(slot?.name ?? ""))
  );
}

/** A typed container that holds something it cannot keep. */
export function withMisfit(container: Value): Value {
  const message = `Godot may load this empty, because it holds a value that ${aType(container.type)} cannot. Correct or remove that value.`;
  return flawed(container, "error", message);
}
