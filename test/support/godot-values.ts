// Random Godot values, each as readable JSON beside the canonical text from which the referee makes its digest.
import { createHash } from "node:crypto";
import * as fc from "fast-check";

const hex = (text) => Buffer.from(text).toString("hex");
const bits = (number) =>
  Buffer.from(new Float64Array([number]).buffer)
    .reverse()
    .toString("hex");
const spell = (number) =>
  Object.is(number, -0) ? "-0.0" : /[.e]/.test(String(number)) ? String(number) : `${number}.0`;

/** `bare` is the JSON inside a container that gives the type; `scalars` are its parts in a packed array. */
const value = (type, bare, canonical, isTagged = true, scalars = [canonical]) => ({
  type,
  bare,
  json: isTagged ? `{"$${type}": ${bare}}` : bare,
  canonical,
  scalars,
});

const intOf = (min, max) => fc.bigInt({ min, max }).map((int) => value("int", String(int), `i:${int}`, false));
const floatOf = (numbers) => numbers.map((number) => value("float", spell(number), `f:${bits(number)}`, false));
const int32 = intOf(-(2n ** 31n), 2n ** 31n - 1n);
const int64 = fc.oneof(intOf(-1000n, 1000n), intOf(-(2n ** 63n), 2n ** 63n - 1n));
const float32 = floatOf(
  fc.oneof(
    fc.float({ noNaN: true, noDefaultInfinity: true }),
    fc.integer().map((int) => Math.fround(int / 1000)),
  ),
);
const everydayDouble = floatOf(fc.integer().map((int) => int / 1000));

export const texts = fc
  .oneof(
    fc.string({ unit: "binary", maxLength: 6 }),
    fc.string({ maxLength: 8 }),
    fc.constantFrom(
      "\v",
      "a\u0001b",
      "i:3",
      "s:",
      "$type",
      "$Vector2",
      "$int(7)",
      "&x",
      "*",
      "7",
      "__proto__",
      "a/b~c",
      "\\",
      '"',
      "\u2028",
    ),
  )
  .filter((text) => !text.includes("\0"));
const textOf = (type, prefix, source) =>
  source.map((text) => ({ ...value(type, JSON.stringify(text), `${prefix}:${hex(text)}`, type !== "String"), text }));

const TUPLES = {
  Vector2: 2,
  Vector3: 3,
  Vector4: 4,
  Color: 4,
  Rect2: 4,
  Plane: 4,
  Quaternion: 4,
  Transform2D: 6,
  AABB: 6,
  Basis: 9,
  Transform3D: 12,
  Projection: 16,
  Vector2i: 2,
  Vector3i: 3,
  Vector4i: 4,
  Rect2i: 4,
};

const listOf = (type, items) => {
  const scalars = items.flatMap((item) => item.scalars);
  return value(type, `[${items.map(({ bare }) => bare).join(", ")}]`, `${type}(${scalars.join(",")})`, true, scalars);
};
const tupleOf = (type) =>
  fc
    .array(type.endsWith("i") ? int32 : float32, { minLength: TUPLES[type], maxLength: TUPLES[type] })
    .map((parts) => listOf(type, parts));

function keyName(key) {
  if (key.type === "String")
    return /^(&|\$([A-Z]|int|float|bool|null))/.test(key.text) ? `$String(${key.text})` : key.text;
  if (key.type === "StringName") return `&${key.text}`;
  return `$${key.type}(${key.type in TUPLES ? key.bare.slice(1, -1) : key.bare})`;
}

function dictionaryOf(pairs, keyType = "Variant", valueType = "Variant") {
  const members = pairs.map(
    ([key, item]) => `${JSON.stringify(keyName(key))}: ${valueType === "Variant" ? item.json : item.bare}`,
  );
  const canonical = `Dictionary[${keyType},${valueType}](${pairs.map(([key, item]) => `${key.canonical}=${item.canonical}`).join(",")})`;
  const isTyped = keyType !== "Variant" || valueType !== "Variant";
  return value(
    isTyped ? `Dictionary[${keyType}, ${valueType}]` : "Dictionary",
    `{${members.join(", ")}}`,
    canonical,
    isTyped,
  );
}

const NEW_IN_GODOT_4 = /^(StringName|Projection|Packed(Int64|Float64)Array)$|Vector4|\di$/;

/** Dictionaries of every type that `version` has. `doubles` and `strings` replace the defaults for a format that takes more or fewer. */
export function godotDictionaries({ doubles = undefined, strings = texts, version = 4 } = {}) {
  const double = doubles ? floatOf(doubles) : everydayDouble;
  const string = textOf("String", "s", strings);
  const leaves = {
    bool: fc.boolean().map((flag) => value("bool", String(flag), String(flag), false)),
    int: int64,
    float: double,
    String: string,
    StringName: textOf("StringName", "sn", strings),
    NodePath: textOf("NodePath", "np", fc.constantFrom("", "A", "../Door", "/World/Hero:position:x", "%Врата")),
    ...Object.fromEntries(Object.keys(TUPLES).map((type) => [type, tupleOf(type)])),
  };
  const packedItems = {
    Byte: intOf(0n, 255n),
    Int32: int32,
    Int64: int64,
    Float32: float32,
    Float64: double,
    String: string,
  };
  for (const type of ["Vector2", "Vector3", "Vector4", "Color"]) packedItems[type] = leaves[type];
  for (const [name, item] of Object.entries(packedItems)) {
    leaves[`Packed${name}Array`] = fc.array(item, { maxLength: 4 }).map((items) => listOf(`Packed${name}Array`, items));
  }
  const oneOfTypes = (types) => fc.constantFrom(...types.filter((type) => version === 4 || !NEW_IN_GODOT_4.test(type)));
  const leafType = oneOfTypes(Object.keys(leaves));
  const keyType = oneOfTypes(["String", "StringName", "int", "Vector2i", "bool", "NodePath"]);
  const pairsOf = (keys, items) =>
    fc.uniqueArray(fc.tuple(keys, items), { maxLength: 5, selector: ([key]) => key.canonical.replace(/^sn:/, "s:") });
  const anyKey = keyType.chain((type) => leaves[type]);

  const typedContainers = [
    leafType.chain((type) =>
      fc
        .array(leaves[type], { maxLength: 3 })
        .map((items) =>
          value(
            `Array[${type}]`,
            `[${items.map(({ bare }) => bare)}]`,
            `Array[${type}](${items.map(({ canonical }) => canonical)})`,
          ),
        ),
    ),
    fc
      .tuple(keyType, leafType)
      .chain(([key, item]) => pairsOf(leaves[key], leaves[item]).map((pairs) => dictionaryOf(pairs, key, item))),
  ];

  return fc.letrec((tie) => ({
    any: fc.oneof(
      { maxDepth: 3 },
      { weight: 6, arbitrary: leafType.chain((type) => leaves[type]) },
      fc.constant(value("null", "null", "null", false)),
      tie("dictionary"),
      fc
        .array(tie("any"), { maxLength: 4 })
        .map((items) =>
          value(
            "Array",
            `[${items.map(({ json }) => json)}]`,
            `Array[Variant](${items.map(({ canonical }) => canonical)})`,
            false,
          ),
        ),
      ...(version === 4 ? typedContainers : []),
    ),
    dictionary: pairsOf(anyKey, tie("any")).map((pairs) => dictionaryOf(pairs)),
  })).dictionary;
}

/** The referee's `digest_ordered` for a generated value. */
export const digestOf = ({ canonical }) => createHash("sha256").update(canonical).digest("hex");
export const floatBits = bits;
