import { describe, expect, test } from "vitest";
import { godotSave, unitySave } from "../support/corpus";
import { add, decode, encode, get, open, patch, set } from "../support/saves";
import { checkIn, openIn, record, syntaxOf, words } from "../support/syntaxes";

const remove = (save, path) => patch(save, `[{"op": "remove", "path": "${path}"}]`);
const problemsOf = async (syntax, content) => (await checkIn(syntax, content)).problems;
const problem = (severity, path, pattern) =>
  expect.objectContaining({ severity, path, message: expect.stringMatching(pattern) });
const float64 = (...numbers) => Buffer.from(new Float64Array(numbers).buffer);

describe.each([
  ["json-lines", (members) => `{${members}}\n{}\n`, "/0"],
  ["godot-json-lines", (members) => `{${members}}\n`, ""],
  ["godot-text", (members) => `{${members}}`, ""],
  ["godot-config", (members) => `[s]\nk={${members}}\n`, "/s/k"],
  ["godot-resource", (members) => `[gd_resource type="Resource"]\n[resource]\nk = {${members}}\n`, "/resource/k"],
  ["easy-save", (members) => `{"k":{"__type":"A,B","value":{${members}}}}`, "/k/value"],
  ["json-utility", (members) => `{${members}}`, ""],
])("in %s", (syntax, file, at) => {
  test("an edit keeps big integers, 1 against 1.0, key order and a byte order mark", async () => {
    const members = (gold) =>
      `\ufeff${file(`"seed":9007199254740993,"v":1,"f":1.0,"b":1,"10":2,"2":3,"gold":${gold}`)}`;
    const save = await openIn(syntax, members(1));
    expect(set(save, `${at}/gold`, "2").text).toBe(members(2));
    expect((await problemsOf(syntax, members(1)))[0].message).toMatch(/byte order mark/);
  });

  test("a repeated key is reported", async () => {
    expect(await problemsOf(syntax, file('"a":1,"a":2'))).toEqual([
      problem("warning", `${at}/$Duplicate(1, a)`, /repeated/),
    ]);
  });

  test("nesting past the limit is refused by name", async () => {
    await expect(openIn(syntax, file(`"a":${"[".repeat(50_000)}`))).rejects.toThrow(/limit of 1,100/);
  });
});

describe("binary data", () => {
  test("NAN, INF and -INF stay when their neighbour changes", async () => {
    const file = (last) => record(words(28, 4, 0x10003, 1, 0xfff80000, 3, 0x7f800000, 3, 0xff800000, 2, last));
    expect(set(await openIn("godot-store-var", file(1)), "/3", "2").bytes).toEqual(file(2));
  });

  test("a number takes 64 bits only when it needs them", async () => {
    const save = await openIn("godot-bytes", words(28, 2, 2, 1, 3, 0));
    expect(set(save, "", "[2147483648, 0.5]").bytes).toEqual(words(28, 2, 0x10002, 2 ** 31, 0, 3, 0x3f000000));
    expect(set(save, "", "[-2147483648, 0.1]").bytes).toEqual(words(28, 2, 2, 2 ** 31, 0x10003, float64(0.1)));
  });

  test("a double-precision build's vector stays one", async () => {
    const save = await openIn("godot-bytes", words(0x10005, float64(0.1, 2)));
    expect(set(save, "/y", "0.3").bytes).toEqual(words(0x10005, float64(0.1, 0.3)));
  });

  test("bytes after the value stay, inside a record and after it", async () => {
    const inside = (number) => record(words(2, number, "junk"));
    expect(set(await openIn("godot-store-var", inside(1)), "", "2").bytes).toEqual(inside(2));
    const after = set(await openIn("godot-store-var", godotSave("edited/trailing_bytes.dat")), "/gold", "1");
    expect([after.text.slice(-4), after.concerns]).toEqual(["junk", []]);
  });

  test("one record is its value, and none or several are Records", async () => {
    const [one, two] = [record(words(2, 1)), record(words(2, 2))];
    const save = await openIn("godot-store-var", Buffer.concat([one, two]));
    expect(get(save)).toBe('{"$Records": [1, 2]}');
    expect(remove(save, "/0").bytes).toEqual(two);
    expect(get(remove(save, "/*").reopened)).toBe('{"$Records": []}');
    expect(encode('{"$Records": [1, 2]}', await openIn("godot-store-var", one)).bytes).toEqual(save.bytes);
    expect(() => add(save, "/-", '{"$Records": []}')).toThrow(/only the whole file/i);
  });

  test("a later record that is cut short is an error, and the earlier ones are shown", async () => {
    const cut = godotSave("binary/several.dat").subarray(0, -3);
    expect((await checkIn("godot-store-var", cut)).game).toMatchObject({
      state: "refuses",
      cause: expect.stringMatching(/Record \d cannot be read/),
    });
    expect(get(await openIn("godot-store-var", cut))).toMatch(/^\{"\$Records"/);
  });

  test.each([28, 27, 29, 31, 34, 4])("a count of type %i is checked against the bytes left", async (type) => {
    await expect(openIn("godot-bytes", words(type, 0x7ffffff0, 0))).rejects.toThrow(
      /needs [\d,]+ bytes but has only 4 bytes/,
    );
  });

  test("nesting is refused past our limit, and reported past the engine's", async () => {
    const nested = (depth) => Buffer.concat([...Array(depth).fill(words(28, 1)), words(0)]);
    const states = await Promise.all(
      [1024, 1025].map(async (depth) => (await checkIn("godot-bytes", nested(depth))).game.state),
    );
    expect(states).toEqual(["loads", "refuses"]);
    await expect(openIn("godot-bytes", nested(50_000))).rejects.toThrow(/limit of 1,100/);
  });

  test("a typed array with a stranger in it is reported, and cannot be made", async () => {
    expect(await problemsOf("godot-bytes", words(0x1001c, 2, 1, 4, 1, "a"))).toContainEqual(
      problem("error", "", /empty/),
    );
    const save = await openIn("godot-bytes", words(0x1001c, 2, 1, 2, 1));
    expect(() => set(save, "/0", '{"$String": "a"}', { retype: true })).toThrow(/empty/);
  });

  test("objects are inert, and reported unless they are key bindings", async () => {
    const paths = (await problemsOf("godot-store-var", godotSave("binary/objects.dat"))).map(({ path }) => path);
    expect(paths).toEqual(["/item", "/items", "/items/0"]);
    expect(decode(await openIn("godot-store-var", godotSave("binary/object_ids.dat")))).toContain('"$ObjectID"');
  });

  test.each(['{"$Vector2i": [1, 2]}', '{"$StringName": "a"}', '{"$Array[int]": []}', '{"&a": 1}'])(
    "Godot 3 refuses %s",
    async (json) => {
      for (const save of [await openIn("godot3-bytes", words(0)), await openIn("godot-text", "[ 1 ]")]) {
        expect(() => set(save, "", json, { retype: true })).toThrow(/Godot 3's .* cannot hold/);
      }
    },
  );

  test("a NodePath is stored as Godot will tidy it, with a note", async () => {
    const { reopened, notes } = set(await openIn("godot-bytes", words(0)), "", '{"$NodePath": "a//b/:c"}');
    expect([get(reopened), notes.length]).toEqual(['{"$NodePath": "a/b:c"}', 1]);
  });
});

describe("JSON Lines", () => {
  test("records are added and removed with the file's line ends", async () => {
    const save = await openIn("json-lines", '{"a": 1}\r\n{"a": 2}\r\n');
    expect(add(save, "/-", '{"a": 3, "b": [1, 2]}').text).toBe('{"a": 1}\r\n{"a": 2}\r\n{"a": 3, "b": [1, 2]}\r\n');
    expect(remove(save, "/0").text).toBe('{"a": 2}\r\n');
    expect(remove(save, "/*").text).toBe("");
  });

  test("a blank line stays, and stops Godot's reader", async () => {
    expect(set(await openIn("json-lines", "[1]\n\n[2]"), "/1/0", "3").text).toBe("[1]\n\n[3]");
    expect((await checkIn("godot-json-lines", "[1]\n\n[2]")).game.state).toBe("refuses");
  });

  test.each(["[1,\n2]\n", "[1] [2]\n"])("%j is not a value on each line", async (text) => {
    await expect(openIn("json-lines", text)).rejects.toThrow(/line/);
  });
});

describe("var_to_str", () => {
  test("a component changes alone, in the order that the text has", async () => {
    const save = await openIn("godot-text", "[Basis(1, 4, 7, 2, 5, 8, 3, 6, 9), PackedVector2Array(1,2,  3,4)]");
    expect(get(save, "/0")).toBe('{"$Basis": [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0]}');
    expect(set(save, "/0/x.y", "0.1").text).toBe("[Basis(1, 4, 7, 0.1, 5, 8, 3, 6, 9), PackedVector2Array(1,2,  3,4)]");
    expect(set(save, "/1/1/x", "-7").text).toBe("[Basis(1, 4, 7, 2, 5, 8, 3, 6, 9), PackedVector2Array(1,2,  -7,4)]");
  });

  test("a number that Godot misreads is shown as it loads", async () => {
    const text = "[Vector2i(1.9, 2), PackedByteArray(256), 99999999999999999999]";
    expect(get(await openIn("godot-text", text))).toBe(
      '[{"$Vector2i": [1, 2]}, {"$PackedByteArray": [0]}, 9223372036854775807]',
    );
    const errors = (await problemsOf("godot-text", text)).filter(({ severity }) => severity === "error");
    expect(errors.map(({ path }) => path)).toEqual(["/0/x", "/1/0", "/2"]);
  });
});

describe("a ConfigFile", () => {
  const text =
    "; top\r\n[audio] ; loud\r\n\r\n; main\r\nmaster = 0.8 ; was 1\r\nmusic=1\r\n\r\n; screen\r\n[video]\r\n\r\nvsync=true";

  test.each([
    ['"replace", "path": "/audio/master", "value": 1', text.replace("0.8", "1.0")],
    ['"add", "path": "/audio/a b", "value": "x"', text.replace("music=1\r\n", 'music=1\r\n"a b"="x"\r\n')],
    ['"add", "path": "/video/size", "value": {"w": 1}', `${text}\r\nsize={\r\n"w": 1\r\n}\r\n`],
    ['"add", "path": "/game", "value": {"slot": 2}', `${text}\r\n\r\n[game]\r\n\r\nslot=2\r\n`],
    ['"add", "path": "/", "value": {"v": 2}, "before": "audio"', `v=2\r\n${text}`],
    ['"remove", "path": "/audio/master"', text.replace("master = 0.8 ; was 1\r\n", "")],
    ['"remove", "path": "/audio/music"', text.replace("music=1\r\n", "")],
    ['"remove", "path": "/audio"', "; top\r\n\r\n; screen\r\n[video]\r\n\r\nvsync=true"],
    ['"move", "from": "/audio", "path": "/sound", "before": "video"', text.replace("[audio]", "[sound]")],
  ])("keeps its comments, spacing and line ends through %s", async (operation, expected) => {
    expect(patch(await openIn("godot-config", text), `[{"op": ${operation}}]`).text).toBe(expected);
  });

  test("a repeated section is merged, and its parts stay where they are", async () => {
    const save = await openIn("godot-config", godotSave("edited/repeats.cfg"));
    expect(get(save, "/a/x")).toBe("4");
    expect(set(save, "/a/x", "5").text).toBe(save.bytes.toString().replace("x=4", "x=5"));
  });

  test.each([
    ["hash_comment.cfg", problem("error", expect.stringMatching(/#/), /Only ; starts a comment/)],
    ["unquoted_names.cfg", problem("warning", "/game/mykey", /drops the spaces/)],
    ["unquoted_names.cfg", problem("warning", expect.stringMatching(/Ð/), /Latin-1/)],
    ["escapes.cfg", problem("error", "/game/a", /destroys/)],
    ["repeats.cfg", problem("info", "/a/y", /absent/)],
    ["cut_in_key.cfg", expect.objectContaining({ severity: "warning", line: 4 })],
    ["utf8_bom.cfg", expect.objectContaining({ severity: "error", offset: 0 })],
    ["zero_filled.cfg", expect.objectContaining({ severity: "warning", offset: 0 })],
    ["unquoted_string.cfg", expect.objectContaining({ message: expect.stringMatching(/double quotes/) })],
  ])("the trap in %s is reported at its place", async (file, expected) => {
    expect(await problemsOf("godot-config", godotSave(`edited/${file}`))).toContainEqual(expected);
  });

  test("what it cannot hold is refused as it is typed", async () => {
    const save = await openIn("godot-config", text);
    expect(() => add(save, "/loose", "1")).toThrow(/only sections/);
    expect(() => add(save, "/audio/$int(1)", "1")).toThrow(/is a String/);
    expect(() => add(save, "/ padded", "{}")).toThrow(/trims/);
    expect(() => add(save, "/audio/", "1")).toThrow(/empty/);
    expect(() => add(save, "/", '{"a": 1}')).toThrow(/must come first/);
    const grid = await openIn("godot-config", "[a]\nb={Vector2i(0, 0): 1}");
    expect(() => patch(grid, '[{"op": "move", "from": "/a/b", "path": "/c"}]')).toThrow(/is a String/);
  });
});

test("a resource's header fields are edited in the header, and a script inside it is reported", async () => {
  const text =
    '[gd_resource type="Resource" format=3]\n\n[ext_resource type="Script" path="res://a.gd" id="1"]\n\n[resource]\nscript = ExtResource("1")\n';
  expect(set(await openIn("godot-resource", text), "/ext_resource 1/@path", '"res://b.gd"').text).toBe(
    text.replace("a.gd", "b.gd"),
  );
  const scripted = text.replace(
    "[resource]",
    '[sub_resource type="GDScript" id="x"]\nscript/source = "pass"\n\n[resource]',
  );
  expect(await problemsOf("godot-resource", scripted)).toEqual([
    problem("warning", "/sub_resource x", /runs its code/),
  ]);
});

describe("Easy Save", () => {
  const entry = (type, value) => `{"k":{"__type":"${type}","value":${value}}}`;
  const listOf = (type) => `System.Collections.Generic.List\`1[[${type}, mscorlib, Version=4.0.0.0]],mscorlib`;

  test("__type says what a number is", async () => {
    const save = await openIn("easy-save", unitySave("es3/plain.es3"));
    const shown = ["/health/value", "/playtime/value", "/position/value/y", "/coins/value"].map((path) =>
      get(save, path),
    );
    expect(shown).toEqual(["100.0", "3725.4167", "0.0", "250"]);
    expect(set(save, "/health/value", "7").text).toBe(save.bytes.toString().replace('"value" : 100', '"value" : 7'));
    expect(() => set(save, "/coins/value", "2.5")).toThrow(/not an int/);
    expect(() => set(save, "/coins/value", "3000000000")).toThrow(/32-bit/);
    expect(() => add(save, "/new", '{"__type": "int", "value": "a"}', { retype: true })).toThrow(/__type says int/);
  });

  test("the first item of an empty collection takes the declared type", async () => {
    const { text, reopened } = add(await openIn("easy-save", entry(listOf("System.Single"), "[]")), "/k/value/-", "5");
    expect([text, get(reopened, "/k/value")]).toEqual([entry(listOf("System.Single"), "[5]"), "[5.0]"]);
    const map = "System.Collections.Generic.Dictionary`2[[System.Int32, mscorlib],[System.Int32, mscorlib]],mscorlib";
    expect(add(await openIn("easy-save", entry(map, "{}")), "/k/value/7", "2.0").text).toBe(entry(map, "{7:2}"));
  });

  test("a change that contradicts the __type needs consent", async () => {
    const save = await openIn("easy-save", entry("float", "2.5"));
    expect(set(save, "/k/__type", '"int"').concerns).toEqual([problem("error", "/k/value", /__type says int/)]);
  });

  test("a subclass keeps its __type in front, and a decimal has no exponent", async () => {
    const save = await openIn("easy-save", entry("Item[],Game", '[{"__type":"Sword,Game","edge":1,"name":"a"}]'));
    const { concerns } = patch(save, '[{"op": "add", "path": "/k/value/0/id", "value": 1, "before": "__type"}]');
    expect(concerns.map(({ message }) => message)).toEqual([expect.stringMatching(/front of an object/)]);
    const price = await openIn("easy-save", entry("decimal", "1.50"));
    expect(() => set(price, "/k/value", "1e-7")).toThrow(/no exponent/);
  });

  test("text is never given a \\u escape", async () => {
    const { text } = set(await openIn("easy-save", entry("string", '""')), "/k/value", '"\\u0001\\u2028米“/"');
    expect(text).toBe(entry("string", '"\u0001\u2028米\\“\\/"'));
  });

  test("what it reads unlike JSON is reported", async () => {
    expect(await problemsOf("easy-save", unitySave("es3/unicode_escape.es3"))).toEqual([
      expect.objectContaining({ severity: "warning", line: 1 }),
    ]);
    expect((await checkIn("easy-save", entry("string", '"a“b"'))).game.state).toBe("refuses");
  });

  test("a file with a trailing comma opens", async () => {
    for (const syntax of [syntaxOf('{"a":1,}'), "easy-save"])
      expect(get(await openIn(syntax, '{"a":1,}'))).toBe('{"a": 1}');
  });
});

test.each([
  ["graph/type_not_first.json", "/Stash/0/$type"],
  ["graph/ref_before_id.json", "/Heroes/0/Held/$ref"],
])("the fault in %s is reported at its path", async (file, path) => {
  expect(await problemsOf("newtonsoft", unitySave(file))).toEqual([
    expect.objectContaining({ severity: "error", path }),
  ]);
});

test("JsonUtility's bare NaN and Infinity are floats", async () => {
  const save = await openIn("json-utility", '{"a":NaN,"b":1.5}');
  expect(get(save, "/a")).toBe('{"$float": "nan"}');
  expect(set(save, "/b", '{"$float": "-inf"}').text).toBe('{"a":NaN,"b":-Infinity}');
});

test("an Easy Save entry whose __type is no string is shown as it is", async () => {
  expect(get(await openIn("easy-save", '{"a":{"__type":5,"value":1}}'))).toBe('{"a": {"__type": 5, "value": 1}}');
});

describe("Easy Save reads by __type", () => {
  const entry = (type, value) => `{"k":{"__type":${JSON.stringify(type)},"value":${value}}}`;
  const generic = (name, ...args) =>
    `System.Collections.Generic.${name}\`${args.length}[${args.map((arg) => `[${arg}, mscorlib]`)}],mscorlib`;

  test.each([
    ["Vector3", '{"x":1,"y":2,"z":3}', '{"y":2,"x":1,"z":3}'],
    ["Vector3", '{"x":1,"y":2,"z":3}', '{"x":1,"y":2}'],
    ["Vector3", '{"x":1,"y":2,"z":3}', "[1,2,3]"],
    ["Color32", '{"r":1,"g":2,"b":3,"a":4}', '"AAAA"'],
    [generic("List", "System.Int32"), "[1]", '{"a":1}'],
    [generic("List", "System.Byte"), "[1]", '"AAAA"'],
    [generic("Dictionary", "System.String", "System.Int32"), '{"a":1}', "[]"],
    ["System.Byte[],mscorlib", '"AAAA"', '"not base64!"'],
    ["decimal", "79228162514264337593543950335", "1E-07"],
  ])("%s takes %s and not %s", async (type, good, bad) => {
    expect(await problemsOf("easy-save", entry(type, good))).toEqual([]);
    expect(await problemsOf("easy-save", entry(type, bad))).toEqual([problem("error", "/k/value", /cannot read/)]);
  });

  test("a key does not take the type of the values", async () => {
    const type = generic("Dictionary", "Stat", "System.Single");
    expect(add(await openIn("easy-save", entry(type, "{1:0.5}")), "/k/value/3", "2").text).toBe(
      entry(type, "{1:0.5,3:2}"),
    );
  });
});

test.each([
  ["godot-text", '{"a":1.5}'],
  ["json-utility", '{"a":1.5}'],
])("%s says when a number is too large for a float", async (syntax, text) => {
  expect(set(await openIn(syntax, text), "/a", "1e400").notes).toEqual([problem("warning", "/a", /load as inf/)]);
});

test("a renamed section keeps its comments", async () => {
  const file = (first, second) => `; top\n[${first}] ; one\nx=1\n; note\n[${second}] ; why\ny=2\n`;
  const moves = '[{"op":"move","from":"/a","path":"/c","before":"b"},{"op":"move","from":"/b","path":"/d"}]';
  expect(patch(await openIn("godot-config", file("a", "b")), moves).text).toBe(file("c", "d"));
});

test("a ConfigFile inside a string has the rules of one in a file", async () => {
  const entry = { files: [], syntax: "json", embedded: [{ at: "/data", syntax: "godot-config" }] };
  const save = await open(JSON.stringify({ data: "[s]\nk=1\n" }), { entry });
  expect(() => add(save, "/data/s/", "1")).toThrow("key is empty");
  expect(add(save, "/data/s/n", '{"": 1}').concerns).toEqual([]);
});

test("a Godot 3 resource refers to another by number only", async () => {
  const text =
    '[gd_resource type="Resource" format=2]\n[ext_resource path="res://a" type="Texture" id=1]\n[resource]\n';
  const save = await openIn("godot-resource", text);
  expect(() => add(save, "/resource/a", '{"$ExtResource": "1"}')).toThrow('{"$ExtResource": 1}');
});

test("a double-precision vector can be replaced whole", async () => {
  const save = await openIn("godot-bytes", words(28, 1, 0x10005, float64(1, 2)));
  expect(set(save, "/0", '{"$Vector2": [0.1, 2]}').bytes).toEqual(words(28, 1, 0x10005, float64(0.1, 2)));
});

const RESOURCE_FILE = `[gd_resource type="Resource" format=3]

[ext_resource type="Script" path="res://item.gd" id="1"]

[sub_resource type="Resource" id="a"]
script = ExtResource("1")

[resource]
items = Array[ExtResource("1")]([SubResource("a")])
weapon = SubResource("a")
`;

test("a reference can be emptied, and a list of them says what it takes", async () => {
  const save = await open(RESOURCE_FILE);
  expect(set(save, "/resource/weapon", "null").text).toContain("weapon = null");
  expect(() => add(save, "/resource/items/-", "5")).toThrow(/Write \{"\$SubResource"/);
});

test("an object in binary data cannot be named by its script", async () => {
  const save = await open(Buffer.from("0c000000 1c000000 01000000 00000000".replaceAll(" ", ""), "hex"));
  expect(() => add(save, "/-", '{"$Object[res://item.gd]": {}}')).toThrow(/named by its engine class/);
});
