import type { Source } from "./text";

/** A struct with these fields, a constructor that takes them, and named constants. */
function struct(
  name: string,
  type: string,
  fields: string,
  computed: string,
  constants: Record<string, string> = {},
): string {
  const names = fields.split(" ");
  const optional = (field: string): string =>
    field === "a" ? " = 1" : field === "z" && name === "Vector3" ? " = 0" : "";
  return `public struct ${name} {
    ${names.map((field) => `public ${type} ${field}${name.endsWith("Int") ? " { get; set; }" : ";"}`).join(" ")}
    public ${name}(${names.map((field) => `${type} ${field}${optional(field)}`).join(", ")}) { ${names.map((field) => `this.${field} = ${field};`).join(" ")} }
    ${Object.entries(constants)
      .map(([constant, args]) => `public static ${name} ${constant} => new ${name}(${args});`)
      .join(" ")}
    ${computed}
  }`;
}

const native = (type: string, ...names: string[]): string =>
  names.map((name) => `public ${type} ${name} => Native(this);`).join(" ");
const lengths = (squares: string): string =>
  `public float magnitude => (float)Math.Sqrt(${squares}); public ${squares.includes("(") ? "int" : "float"} sqrMagnitude => ${squares};`;

const PLANE = { zero: "0, 0", one: "1, 1", up: "0, 1", down: "0, -1", left: "-1, 0", right: "1, 0" };
const SPACE = {
  ...Object.fromEntries(Object.entries(PLANE).map(([name, args]) => [name, `${args}, ${Number(name === "one")}`])),
  forward: "0, 0, 1",
  back: "0, 0, -1",
};
const COLOURS = {
  white: "1, 1, 1",
  black: "0, 0, 0",
  red: "1, 0, 0",
  green: "0, 1, 0",
  blue: "0, 0, 1",
  clear: "0, 0, 0, 0",
};
const MATHS = [
  struct("Vector2", "float", "x y", native("Vector2", "normalized") + lengths("x * x + y * y"), PLANE),
  struct("Vector3", "float", "x y z", native("Vector3", "normalized") + lengths("x * x + y * y + z * z"), SPACE),
  struct("Vector4", "float", "x y z w", native("Vector4", "normalized") + lengths("x * x + y * y + z * z + w * w"), {
    zero: "0, 0, 0, 0",
    one: "1, 1, 1, 1",
  }),
  struct("Vector2Int", "int", "x y", lengths("(x * x + y * y)"), PLANE),
  struct("Vector3Int", "int", "x y z", lengths("(x * x + y * y + z * z)"), SPACE),
  struct("Quaternion", "float", "x y z w", native("Vector3", "eulerAngles") + native("Quaternion", "normalized"), {
    identity: "0, 0, 0, 1",
  }),
  struct(
    "Color",
    "float",
    "r g b a",
    native("float", "grayscale") + native("Color", "linear", "gamma") + native("float", "maxColorComponent"),
    COLOURS,
  ),
  struct("Color32", "byte", "r g b a", ""),
  struct("Rect", "float", "x y width height", "", { zero: "0, 0, 0, 0" }),
  struct("RectInt", "int", "x y width height", ""),
  struct("Bounds", "Vector3", "center size", ""),
];

function tuple(size: number): string {
  const numbers = Array.from({ length: size }, (_, index) => index + 1);
  const parameters = `<${numbers.map((n) => `T${n}`).join(", ")}>`;
  const body = (name: string, accessor: string): string =>
    `${name}${parameters} { ${numbers.map((n) => `public T${n} Item${n}${accessor}`).join(" ")}
      public ${name}(${numbers.map((n) => `T${n} item${n}`).join(", ")}) { ${numbers.map((n) => `Item${n} = item${n};`).join(" ")} } }`;
  return `public struct ${body("ValueTuple", ";")} public record ${body("Tuple", " { get; }")}`;
}

/** The library types that a save may hold, with the members that matter to a serializer. The game's own come first. */
export const PRELUDE: Source = {
  path: "",
  text: `namespace UnityEngine { ${MATHS.join("\n")} }
    namespace System {
      ${[2, 3, 4, 5, 6, 7].map(tuple).join("\n")}
      public enum DayOfWeek { Sunday, Monday, Tuesday, Wednesday, Thursday, Friday, Saturday }
    }
    namespace System.Collections.Generic {
      public struct KeyValuePair<K, V> {
        public K Key { get; } public V Value { get; }
        public KeyValuePair(K key, V value) { Key = key; Value = value; }
      }
    }`,
};
