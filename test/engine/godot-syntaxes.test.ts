import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { godotSave } from "../support/corpus";
import { digestOf, floatBits, godotDictionaries } from "../support/godot-values";
import { godotLoads, referee } from "../support/referees";
import { add, decode, encode, get, patch, set } from "../support/saves";
import { scratch } from "../support/scratch";
import { bareGodotSaves, checkIn, openIn, record, words } from "../support/syntaxes";

const loadable = bareGodotSaves.filter(({ verdict }) => verdict === "ok");
const hex = (text) => Buffer.from(text).toString("hex");
const digests = (format, contents) =>
  godotLoads(format, contents, "--objects", "--no-value").map(({ digest_ordered }) => digest_ordered);

/** For each syntax: a file of its own, and the referee's format. Godot 3 judges `var2bytes` as the record of a file. */
const TARGETS = [
  { syntax: "godot-store-var", format: "store_var", like: record(words(0)) },
  { syntax: "godot-bytes", format: "bytes", like: words(0) },
  { syntax: "godot-text", format: "text", like: "null" },
  { syntax: "godot-native", format: "native", like: "null" },
  { syntax: "godot-config", format: "config", like: "[a]\nb=null\n", at: "/a/b" },
  { syntax: "godot3-store-var", format: "godot3+store_var", like: record(words(0)), version: 3 },
  { syntax: "godot3-bytes", format: "godot3+store_var", like: words(0), version: 3, frame: record },
  { syntax: "godot-text", format: "godot3+text", like: "[  ]", version: 3 },
  { syntax: "godot-config", format: "godot3+config", like: "[a]\nb=[  ]\n", at: "/a/b", version: 3 },
];

const DOUBLES = [
  ...(await fc.sample(fc.double({ noNaN: true, noDefaultInfinity: true }), { seed: 9, numRuns: 200 })),
  1e-20,
  2 ** 53,
  0.1,
];
const AWKWARD = [
  ...DOUBLES.map((double) => ({
    json: Object.is(double, -0) ? "-0.0" : double.toExponential(),
    canonical: `f:${floatBits(double)}`,
  })),
  { json: '{"$float": "inf"}', canonical: `f:${floatBits(Infinity)}` },
  { json: '{"$float": "-inf"}', canonical: `f:${floatBits(-Infinity)}` },
  { json: '{"$float": "nan"}', canonical: "f:nan" },
  { json: JSON.stringify("\ufeff\x07\v\r\n'"), canonical: `s:${hex("\ufeff\x07\v\r\n'")}` },
];
const randomIn = (version) => fc.sample(godotDictionaries({ version }), { seed: 23, numRuns: 300 });
const RANDOM = { 3: await randomIn(3), 4: await randomIn(4) };

test.each(TARGETS)(
  "random values of every type in $syntax load in $format as they were typed, or as the user was told they would",
  async ({ syntax, format, like, at = "", version = 4, frame = (bytes) => bytes }) => {
    const samples = [...AWKWARD, ...RANDOM[version]];
    const { bytes, notes } = set(await openIn(syntax, like), at, `[${samples.map(({ json }) => json)}]`, {
      retype: true,
    });
    const promised = samples.map(({ canonical }) => canonical);
    const warnings = notes.filter(({ severity }) => severity !== "info");
    for (const { path, message } of warnings)
      promised[Number(path.slice(at.length + 1))] = `f:${floatBits(Number(/load as (.*)\.$/.exec(message)[1]))}`;
    const inSection = (name, inner) => `Dictionary[Variant,Variant](s:${hex(name)}=${inner})`;
    const list = `Array[Variant](${promised})`;
    expect(digests(format, [frame(bytes)])).toEqual([
      digestOf({ canonical: at ? inSection("a", inSection("b", list)) : list }),
    ]);
    expect(warnings.length).toBeLessThan(DOUBLES.length / 2);
  },
);

describe("a save encoded like another file", () => {
  const isValue = ({ format }) => /(store_var|bytes|text|native)$/.test(format);

  test.each([
    ["binary/pocket.dat", isValue],
    ["binary/slot.bin", isValue],
    ["text/integers.txt", isValue],
    ["config/slot.cfg", ({ format }) => format === "config"],
    ["json/pocket.json", ({ format }) => format === "json"],
    ["binary/slot.dat", ({ format }) => format === "store_vars", "store_vars"],
  ])("keeps its digest, like %s", async (likeFile, isComparable, judgedAs = undefined) => {
    const { syntax, format, bytes } = loadable.find(({ file }) => file === likeFile);
    const like = await openIn(syntax, bytes);
    // Godot 3's objects have other properties, only binary data has object ids and live handles, and a mark costs a section.
    const unlike = /godot3\/objects|object_ids|binary\/handles|utf8_bom/;
    const sources = loadable.filter((save) => isComparable(save) && save.file !== likeFile && !unlike.test(save.file));
    const results = await Promise.all(
      sources.map(async (save) => encode(decode(await openIn(save.syntax, save.bytes)), like, true)),
    );
    const loaded = digests(
      judgedAs ?? format,
      results.map(({ bytes }) => bytes),
    );
    const isWarned = ({ notes }) => notes.some(({ message }) => /will load as/.test(message));
    const changed = sources.flatMap(({ file, digest_ordered }, index) =>
      loaded[index] === digest_ordered ? [] : [{ file, ...results[index] }],
    );
    expect(changed.filter((each) => !isWarned(each)).map(({ file }) => file)).toEqual([]);
    expect(changed.length).toBeLessThanOrEqual(2);
  });

  test("keeps its digest in Godot 3", async () => {
    const [binary, text] = ["godot3/all_types.dat", "godot3/all_types.txt"].map((name) =>
      loadable.find(({ file }) => file === name),
    );
    const [fromBinary, fromText] = await Promise.all(
      [binary, text].map(async ({ syntax, bytes }) => decode(await openIn(syntax, bytes))),
    );
    const asText = encode(fromBinary, await openIn("godot-text", "[  ]"), true);
    const asBinary = encode(fromText, await openIn(binary.syntax, godotSave("godot3/slot.dat")), true);
    expect(asText.text).toContain("PoolIntArray( 1, -2 )");
    expect([...digests(text.format, [asText.bytes]), ...digests(binary.format, [asBinary.bytes])]).toEqual([
      binary.digest_ordered,
      text.digest_ordered,
    ]);
  });
});

test("our binary data is the engine's, byte for byte", async () => {
  const sources = loadable.filter(({ syntax, origin }) => /store-var/.test(syntax) && origin === "engine");
  const differing = [];
  for (const { file, syntax, bytes } of sources) {
    const encoded = encode(decode(await openIn(syntax, bytes)), await openIn(syntax, record(words(0))), true);
    if (!encoded.bytes.equals(bytes)) differing.push(file);
  }
  // A string there starts with a byte order mark that the engine drops.
  expect(differing).toEqual(["binary/strings.dat"]);
});

test.each([...new Set(loadable.map(({ format }) => format))])(
  "an edit of a %s file loads, and changes nothing else",
  async (format) => {
    const saves = loadable.filter(
      (save) => save.format === format && !/empty|zero_filled|utf8_bom|object_ids/.test(save.file),
    );
    const edited = [];
    for (const { syntax, bytes } of saves) {
      const save = await openIn(syntax, bytes);
      const holder = /config/.test(format) ? `/${save.root.entries.keyAt(0).text}` : "";
      edited.push(
        add(save, save.root.kind === "list" ? "/-" : `${holder}/$String(zz)`, '"née \\"x\\""', { retype: true }).bytes,
      );
    }
    const values = godotLoads(format, [...saves.map(({ bytes }) => bytes), ...edited], "--objects").map(
      ({ value }) => value,
    );
    const addition = /,\s("zz": )?"née \\"x\\""/;
    for (const [index, { file }] of saves.entries()) {
      expect(values[saves.length + index], file).toMatch(addition);
      expect(values[saves.length + index].replace(addition, ""), file).toBe(values[index]);
    }
  },
);

test("we read odd text as the engine does, and never say that it loads when the engine refuses it", async () => {
  const values = `1. .5 +1 1e 1E+2 -0 007 - -inf inf_neg -nan True nil 'a' ^"a" @"a" 9223372036854775807 #f80 #ff800080
    "\\u0041" "\\U01F600" "\\ud83d\\ude00" "\\ud83d" "\\u12" "\\q" [1,] [,] [1,,] {1:2,} {1} {1:} Vector2(1,2,) Vector2(1) Vector2(1,2,3) Vector2(-inf,nan)
    Vector2("1",2) Color(1,1,1) Vector2i(-1,2e1) PackedInt64Array(9007199254740993) PackedByteArray("AQ==") PackedByteArray("!") PackedByteArray(1,)
    PackedStringArray("a",) PackedStringArray(1) PackedStringArray(&"a") PackedVector2Array(1,2,3) PackedByteArray(256,-1) Vector2i(1.9,4294967297) Array[int]([1,"a"]) Array[int](1)
    Array[Variant]([1]) Dictionary[int,String]({1:"a"}) NodePath() RID(0) Callable(1) Signal() Object(Resource) ExtResource("1") Quat(0,0,0,1) [1;x\\n,2]`
    .split(/\s+/)
    .map((value) => `[${value.replace("\\n", "\n")}]`);
  const theirs = godotLoads("text", values);
  const disagreements = [];
  const rewritten = [];
  for (const [index, text] of values.entries()) {
    const { state } = (await checkIn("godot-text", text)).game;
    if ((theirs[index].verdict === "ok") !== (state === "loads" || state === "warns"))
      disagreements.push(`${text} ${state}`);
    else if (state === "loads")
      rewritten.push([
        index,
        encode(decode(await openIn("godot-text", text)), await openIn("godot-bytes", words(0))).bytes,
      ]);
  }
  const loaded = digests(
    "bytes",
    rewritten.map(([, bytes]) => bytes),
  );
  const misread = rewritten
    .filter(([index], at) => loaded[at] !== theirs[index].digest_ordered)
    .map(([index]) => values[index]);
  expect({ disagreements, misread }).toEqual({ disagreements: [], misread: [] });
});

test.each([
  "binary/slot.dat",
  "binary/containers.dat",
  "binary/pocket.dat",
  "text/slot.txt",
  "config/slot.cfg",
  "json/savegame.save",
])("when a damaged %s is said to load, the engine loads what we show", async (name) => {
  const { syntax, ...listed } = loadable.find(({ file }) => file === name);
  const [format, bytes] =
    name === "binary/pocket.dat"
      ? ["store_vars", Buffer.concat(Array(3).fill(listed.bytes))]
      : [listed.format, listed.bytes];
  const changes = await fc.sample(
    fc.noBias(
      fc.tuple(
        fc.nat(bytes.length - 1),
        fc.constantFrom(1, 2, 4, 5, 0x1c, 0xc3, ...Buffer.from('"\\[]{}(),:;=#&-.e9 \n')),
      ),
    ),
    { seed: 4, numRuns: 150 },
  );
  const like = await openIn(syntax, /text/.test(syntax) ? "null" : "");
  const said = [];
  for (const [offset, byte] of changes) {
    const damaged = Buffer.from(bytes).fill(byte, offset, offset + 1);
    const { game, problems } = await checkIn(syntax, damaged);
    if (game.state !== "loads") continue;
    const shown = problems.length ? damaged : encode(decode(await openIn(syntax, damaged)), like, true).bytes;
    said.push({ change: `${byte} at ${offset}`, damaged, shown });
  }
  const loaded = digests(
    format,
    said.flatMap(({ damaged, shown }) => [damaged, shown]),
  );
  expect(said.length).toBeGreaterThan(20);
  expect(
    said
      .filter((_, index) => !loaded[2 * index] || loaded[2 * index] !== loaded[2 * index + 1])
      .map(({ change }) => change),
  ).toEqual([]);
});

test("sections and keys with any name load under that name", async () => {
  const names = ["a b", "a=b", "a;b", 'a"b', "[a]", "a]", "a\\", "a\\]", "#a", "език", "a\nb", "@a"];
  const json = JSON.stringify(Object.fromEntries(names.map((name) => [name, { [name]: 1 }])));
  const { bytes } = encode(json, await openIn("godot-config", ""));
  expect(JSON.stringify(JSON.parse(godotLoads("config", [bytes])[0].value))).toBe(json);
});

describe("a text resource", () => {
  async function sample() {
    const folder = scratch();
    const [{ value }] = referee("godot", "resource", folder.path("save.tres"));
    const save = await openIn("godot-resource", folder.read("save.tres"));
    return { value, save, held: `sub_resource ${JSON.parse(get(save, "/resource/metadata~1held")).$SubResource}` };
  }

  test("loads with each edit and no other change", async () => {
    const { value, save, held } = await sample();
    const edits = [
      [set(save, "/resource/metadata~1gold", "7"), value.replace("1250", "7")],
      [set(save, `/${held}/title`, '"Въже"'), value.replaceAll("Rope", "Въже")],
      [set(save, "/resource/metadata~1fog/0", "200"), value.replace("(0, 1, 2", "(200, 1, 2")],
      [set(save, "/resource/metadata~1stats/at/y", "0.25"), value.replace(/\(1\.5, -2(\.0)?\)/, "(1.5, 0.25)")],
      [
        encode(
          decode(save),
          await openIn("godot-resource", '[gd_resource type="Resource" format=3]\n[resource]\n'),
          true,
        ),
        value,
      ],
    ];
    expect(edits.flatMap(([{ concerns }]) => concerns)).toEqual([]);
    expect(
      godotLoads(
        "resource",
        edits.map(([{ bytes }]) => bytes),
      ).map((loaded) => loaded.value),
    ).toEqual(edits.map(([, expected]) => expected));
  });

  test("asks for consent to a property before the script, which the engine ignores", async () => {
    const { value, save } = await sample();
    const { concerns, bytes } = patch(
      save,
      '[{"op":"move","from":"/resource/title","path":"/resource/title","before":"script"}]',
    );
    expect(concerns).toMatchObject([{ path: "/resource/title" }]);
    expect([value, godotLoads("resource", [bytes])[0].value].map((text) => text.includes("Chest"))).toEqual([
      true,
      false,
    ]);
  });

  test("asks for consent to exactly the edits that make the engine refuse it", async () => {
    const { save, held } = await sample();
    const drafts = [
      `{"op": "remove", "path": "/${held}"}`,
      `{"op": "remove", "path": "/${held}/@type"}`,
      '{"op": "remove", "path": "/resource"}',
      '{"op": "replace", "path": "/gd_resource/@format", "value": 9}',
      '{"op": "add", "path": "/gd_resource/gold", "value": 9}',
      '{"op": "add", "path": "/sub_resource late", "value": {"@type": "Resource"}}',
      '{"op": "add", "path": "/sub_resource early", "value": {"@type": "Resource"}, "before": "resource"}',
      '{"op": "remove", "path": "/resource/title"}',
    ].map((operation) => patch(save, `[${operation}]`));
    const loaded = godotLoads(
      "resource",
      drafts.map(({ bytes }) => bytes),
      "--no-value",
    );
    expect(drafts.map(({ concerns }) => concerns.length === 0)).toEqual(loaded.map(({ verdict }) => verdict === "ok"));
  });

  test("is written as Godot 3 spells it", async () => {
    const save = await openIn(
      "godot-resource",
      '[gd_resource type="Resource" format=2]\n\n[resource]\n__meta__ = {\n"gold": 1\n}\n',
    );
    const { bytes, text } = patch(
      save,
      `[{"op": "add", "path": "/sub_resource 1", "value": {"@type": "Resource", "resource_name": "Rope"}, "before": "resource"},
        {"op": "add", "path": "/resource/__meta__/held", "value": {"$SubResource": 1}},
        {"op": "add", "path": "/resource/__meta__/ids", "value": {"$PackedInt32Array": [1, 2]}}]`,
    );
    expect(text).toContain('"held": SubResource( 1 ),\n"ids": PoolIntArray( 1, 2 )');
    expect(godotLoads("godot3+resource", [bytes])[0].value).toMatch(/"resource_name":"Rope".*PoolIntArray\( 1, 2 \)/s);
  });
});
