import { expect, test } from "vitest";
import { edit } from "../../src/core/model/edit";
import { formatModel } from "../../src/core/model/file";
import { changedSources } from "../../src/core/model/fingerprint";
import { Model, parseModel } from "../../src/core/model/model";
import { reload } from "../../src/core/model/reload";
import { UsageError } from "../../src/core/problem";
import { learned, parse, typedAt } from "../support/model";

const sourcesFrom = (...texts) => texts.map((text, index) => ({ path: `${index}.cs`, text }));
const learnFrom = (code, save, options) => learned(sourcesFrom(code), [save], options);
const written = (model, save) => reload({ model, runtime: "mono" }, parse(save).root).text().toString();
const gapsOf = ({ unmodelled }) => unmodelled.map(({ at, kind }) => `${at} ${kind}`);

function edited(model, save, pointer, typed) {
  const parsed = parse(save);
  const result = edit({ model, runtime: "mono" }, parsed.root, typedAt(parsed.root, pointer, typed));
  return { ...result, text: parsed.write(result.root).toString() };
}

test.each([
  [
    "constants of other classes",
    "static class K { public const float Half = 1; } class S { public float A = K.Half / 2; public long B = 1L << 40; }",
    '{"A":0.5,"B":1099511627776}',
  ],
  [
    "a constructor that calls a method",
    "class S { public int A; public List<int> B; public S() { Reset(); } void Reset() { A = 3; B = new() { 1 }; B.Add(2); } }",
    '{"A":3,"B":[1,2]}',
  ],
  [
    "a chain of constructors",
    "class B { public int A; protected B(int a) { A = a; } } class S : B { public S() : base(7) {} }",
    '{"A":7}',
  ],
  [
    "a generic base",
    'class B<T> { public T[] A = { }; public T V; } class S : B<float> { public string N = nameof(S) + @"\\"; }',
    '{"N":"S\\\\","A":[],"V":0.0}',
  ],
  [
    "a positional record",
    'record S(int A, [property: JsonProperty("b")] string B) { public bool C { get; init; } = true; }',
    '{"A":0,"b":null,"C":true}',
  ],
  [
    "a data contract",
    '[DataContract] class S { [DataMember(Name = "a", Order = 2)] int A = 1; [DataMember(Order = 1)] public int B; public int C; }',
    '{"B":0,"a":1}',
  ],
  [
    "all fields",
    "[JsonObject(MemberSerialization.Fields)] class S { int a = 1; public int B { get; } = 2; public int C => 3; }",
    '{"a":1,"<B>k__BackingField":2}',
  ],
  [
    "an initialiser of a subclass",
    "class B { public int A; } class D : B { public int E = 2; } class S { public B V = new D { A = 1 }; }",
    '{"V":{"E":2,"A":1}}',
  ],
  [
    "Unity's constants",
    "class S { public Vector3 A = Vector3.up; public Quaternion B = Quaternion.identity; public Vector2 C = new(1, -2.5f); }",
    '{"A":{"x":0.0,"y":1.0,"z":0.0},"B":{"x":0.0,"y":0.0,"z":0.0,"w":1.0},"C":{"x":1.0,"y":-2.5}}',
  ],
  [
    "a file-scoped namespace and regions",
    "namespace A.B;\nclass S {\n#region R\npublic KeyValuePair<string, int> P;\n#endregion\n#if !(UNITY_EDITOR || DEBUG)\npublic byte[] Q = new byte[2];\n#endif\n}",
    '{"P":{"Key":null,"Value":0},"Q":"AAA="}',
  ],
])("an empty save gets the initial values from %s", async (_, code, expected) => {
  const { model, file } = await learnFrom(code, expected, { root: "S" });
  expect([written(model, "{}"), gapsOf(file)]).toEqual([expected, []]);
});

test.each([
  ["class Pin { public int X, Y; }", '[{"X":1,"Y":2}]', "List<Pin>"],
  ["class Pin { public int X, Y; }", '{"home":{"X":1,"Y":2}}', "Dictionary<string, Pin>"],
  [
    "class Box<T> { public string Sum; public T Data; } class A { public int X; } class B { public int Y; } class U { Box<A> a; Box<B> b; }",
    '{"Sum":"","Data":{"Y":1}}',
    "Box<B>",
  ],
])("the root may be a collection or a generic class: %#", async (code, save, root) => {
  expect((await learnFrom(code, save)).file.root).toBe(root);
});

test("a save that no class fits is refused with the remedy", async () => {
  await expect(learnFrom("class S { public int A; }", '{"Other":1}')).rejects.toThrow(/name the root class/);
  await expect(learnFrom("class S { public int A; }", '{"A":1}', { root: "T" })).rejects.toThrow(UsageError);
});

const ODD = `class S {
  public int Gold; public int Gems; public Sprite Icon;
  public int Worth => Prices.Of(Gold, "secret salt");
  public List<int> Ranks = new();
  [OnDeserialized] void Tidy(StreamingContext _) { Ranks.Sort(); }
}`;
const ODD_SAVE = '{"Gold":2,"Gems":1,"Icon":{"id":1.50},"Ranks":[],"Worth":20}';

test("what cannot be modelled is named, keeps its stored value, and casts doubt only on what it involves", async () => {
  const { model, file, outcomes } = await learnFrom(ODD, ODD_SAVE);
  expect([outcomes, gapsOf(file).sort()]).toEqual([
    [{ verifiesOn: "mono" }],
    ["S code", "S.Worth getter", "Sprite type"],
  ]);
  expect(formatModel(file)).not.toContain("secret");
  const doubted = (pointer, typed) => edited(model, ODD_SAVE, pointer, typed).unconfirmed.map(({ path }) => path);
  expect([doubted("/Gems", "5"), doubted("/Gold", "5"), doubted("/Icon/id", "5"), doubted("/Ranks/-", "5")]).toEqual([
    [],
    ["/Worth"],
    ["/Icon"],
    [""],
  ]);
});

test("a rule that a person fills in is followed, and survives learning again", async () => {
  const { file } = await learnFrom(ODD, ODD_SAVE);
  const rules = { getter: "Gold * 10", code: "stored", type: "stored" };
  const previous = { ...file, unmodelled: file.unmodelled.map((gap) => ({ ...gap, rule: rules[gap.kind] })) };
  const { model } = await learnFrom(ODD, ODD_SAVE, { previous });
  const { text, unconfirmed, reloaded } = edited(model, ODD_SAVE, "/Gold", "5");
  expect([text, unconfirmed, reloaded.assumptions]).toEqual([
    ODD_SAVE.replace('"Gold":2', '"Gold":5').replace("20", "50"),
    [],
    [],
  ]);
});

test("a float calculation that depends on how the runtime rounds is not claimed", async () => {
  const save = '{"A":1.0,"B":2.0,"Mix":2.0}';
  const { model } = await learnFrom("class S { public float A, B; public float Mix => A + B - A; }", save);
  expect(edited(model, save, "/B", "4").text).toBe('{"A":1.0,"B":4.0,"Mix":4.0}');
  expect(edited(model, save, "/B", "0.1").unconfirmed).toMatchObject([{ path: "/Mix" }]);
});

test("a setting that neither the source nor the save decides makes only the edits that depend on it unconfirmed", async () => {
  const elsewhere = "class Web { JsonSerializerSettings s = new() { NullValueHandling = NullValueHandling.Ignore }; }";
  const save = '{"Name":"a","Gold":1}';
  const { model } = await learned(
    sourcesFrom(
      "class S { public string Name; public int Gold; string Save() => JsonConvert.SerializeObject(this); }",
      elsewhere,
    ),
    [save],
  );
  expect([
    edited(model, save, "/Gold", "2").unconfirmed.length,
    edited(model, save, "/Name", "null").unconfirmed.length,
  ]).toEqual([0, 1]);
});

test("a vector that a converter writes as a list is seen from the save", async () => {
  const save = '{"At":[1.0,2.0,3.0]}';
  const { model } = await learnFrom("class S { public Vector3 At; }", save);
  expect(edited(model, save, "/At/0", "3725.4167").text).toBe('{"At":[3725.41675,2.0,3.0]}');
});

test("the fingerprint notices a changed class and a new subclass, but not comments or other code", async () => {
  const [save, other] = ["class S { public int A; }", "class Menu { }"];
  const { file } = await learned(sourcesFrom(save, other), ['{"A":1}']);
  expect(changedSources(file, sourcesFrom(`// The save.\n${save}\n`, "class Menu { int b; }"))).toEqual([]);
  expect(changedSources(file, sourcesFrom(save.replace("int", "long"), other))).toEqual(["0.cs"]);
  expect(changedSources(file, sourcesFrom(save, "class T : S { }"))).toEqual(["1.cs"]);
});

test("a faulty model file is refused with the place", async () => {
  const { file } = await learnFrom(ODD, ODD_SAVE);
  const withRule = (kind, rule) => ({
    ...file,
    unmodelled: file.unmodelled.map((gap) => (gap.kind === kind ? { ...gap, rule } : gap)),
  });
  expect(() => parseModel({ ...file, format: 2 })).toThrow(/at \/format/);
  expect(() => new Model({ ...file, root: "Missing" })).toThrow(/does not describe the type Missing/);
  expect(() => new Model(withRule("getter", "Gold *"))).toThrow(/for S.Worth is not understood/);
  expect(() => new Model(withRule("type", "List<Sprite>"))).toThrow(/names that type itself/);
});

test.each([
  ['{"Gold":7,"Twice":14}', "privateSetters"],
  ['{"Gold":0,"Twice":0}', undefined],
])("a contract resolver is seen from the save %s", async (save, resolver) => {
  const { file, outcomes } = await learnFrom(
    "class R : DefaultContractResolver {} class S { public int Gold { get; private set; } public int Twice => Gold * 2; }",
    save,
  );
  expect([file.settings.resolver, outcomes]).toEqual([resolver, [{ verifiesOn: "mono" }]]);
});

test("no edit is confirmed while the file lacks a member that the game makes up", async () => {
  const { model } = await learnFrom(
    "class S { public int Gold; public string Id = Guid.NewGuid().ToString(); }",
    '{"Gold":1,"Id":"a"}',
  );
  expect(edited(model, '{"Gold":1,"Id":"a"}', "/Gold", "2").unconfirmed).toEqual([]);
  expect(edited(model, '{"Gold":1}', "/Gold", "2").unconfirmed).toMatchObject([{ path: "/Id" }]);
});

test.each([
  ["public byte[,] T;", '{"T":[[1,2],[3,4]]}'],
  ["public int? N; public int A; public bool ShouldSerializeN() => N.HasValue;", '{"A":1}'],
  ["[JsonConverter(typeof(UnixDateTimeConverter))] public DateTime? D;", '{"D":null}'],
  ['public string P = "Sol System."; public string Q => "this." + P;', '{"P":"Sol System.","Q":"this.Sol System."}'],
])("a class with %s writes %s back", async (members, save) => {
  const { model, file } = await learnFrom(`class S { ${members} }`, save);
  expect([written(model, save), file.unmodelled.filter(({ rule }) => rule === null)]).toEqual([save, []]);
});

test("a name from outside the source is no constant", async () => {
  const { file } = await learnFrom("class S { public int L = Game.Instance != null ? 5 : 1; }", '{"L":5}');
  expect(gapsOf(file)).toEqual(["S.L initial"]);
});

test("a member that every save has is not taken to be optional", async () => {
  const { file } = await learnFrom("class P { public int A; } class S { public P MainHero; }", '{"MainHero":{"A":1}}');
  expect(file.types.S.members[0].optional).toBeUndefined();
});

test("strings stay out of the model file, but a change to one is noticed", async () => {
  const code = (salt) => `class S { public int G; public string C => $"{Sha(G + "${salt}")}"; }`;
  const save = '{"G":1,"C":"x"}';
  const { file } = await learnFrom(code("s3cret"), save);
  expect(formatModel(file)).not.toContain("s3cret");
  expect(changedSources(file, sourcesFrom(`${code("s3cret")} // note`))).toEqual([]);
  file.unmodelled[0].rule = '"x"';
  const ruleAfter = async (salt) => (await learnFrom(code(salt), save, { previous: file })).file.unmodelled[0].rule;
  expect([await ruleAfter("s3cret"), await ruleAfter("other")]).toEqual(['"x"', null]);
});

test("a space inside a string is a change of the source", async () => {
  const code = (name) => `class S { public string N = "${name}"; }`;
  const { file } = await learnFrom(code("NewGame"), '{"N":"a"}');
  expect(changedSources(file, sourcesFrom(code("New Game")))).toEqual(["0.cs"]);
});

test("a field is not taken for the parameter of the same name", async () => {
  const code =
    "class T { public int hp, max; public T(int hp) { this.hp = hp * 2; max = this.hp; } } class S { public T A = new T(10); }";
  expect(formatModel((await learnFrom(code, '{"A":{"hp":20,"max":20}}')).file)).not.toMatch(/"max": ?10/);
});

const TWO_WAYS = "class I { public int N; public I(int n) { N = n; } public I(int n, int more) { N = n; } }";
const holding = (inner, more = "") => `${inner} class S { public int A; public I V${more}; }`;
const [BEFORE, AFTER] = ['{"N":1}', '{"N":2}'];

test.each([
  ["a class with no usable constructor", holding(TWO_WAYS), BEFORE, "/V", AFTER, ["/V"]],
  ["such a class that the game has made", holding(TWO_WAYS, " = new I(1)"), BEFORE, "/V", AFTER, []],
  [
    "a write-only member",
    'class S { public int A; [JsonProperty("V")] int Old { set { A = value; } } }',
    "1",
    "/V",
    "2",
    ["/V"],
  ],
  [
    "a parameter that is checked",
    holding("class I { public int N; public I(int n) { if (n > 9) n = 9; N = n; } }"),
    BEFORE,
    "/V/N",
    "2",
    ["/V"],
  ],
  [
    "a parameter of a tuple",
    holding("class I { public int N { get; } int m; public I(int n) => (N, m) = (n, n); }"),
    BEFORE,
    "/V/N",
    "2",
    [],
  ],
  [
    "what an extension method may read",
    "class S { public int A; public int V => this.Level(); }",
    "1",
    "/A",
    "2",
    ["/V"],
  ],
  [
    "what a child reads of its parent",
    holding("class I { [JsonIgnore] public S Up; public int N => Up.A; }"),
    BEFORE,
    "/A",
    "2",
    ["/V/N"],
  ],
  [
    "an enum without a name",
    holding("[JsonConverter(typeof(StringEnumConverter))] enum I { X }"),
    '"X"',
    "/V",
    "7",
    ["/V"],
  ],
])("an edit of %s is confirmed only if the model can tell", async (_, code, stored, path, typed, paths) => {
  const save = `{"A":1,"V":${stored}}`;
  const { model } = await learnFrom(code, save, { root: "S" });
  const { unconfirmed, refusals } = edited(model, save, path, typed);
  expect([refusals, unconfirmed.map(({ path }) => path)]).toEqual([[], paths]);
});

test.each([
  ["a private setter", "class S { public int A { get; private set; } }", '{"A":1}', '{"A":0}'],
  [
    "an interface's attribute",
    'interface I { [JsonProperty("a")] int B { get; } } class S : I { public int B { get; set; } }',
    '{"a":1}',
    '{"a":1}',
  ],
])("%s is read as Newtonsoft reads it, and no setting is made up", async (_, code, save, expected) => {
  const { model } = await learnFrom(code, save, { root: "S" });
  expect([model.file.settings, written(model, save)]).toEqual([{}, expected]);
});

test("a class may refuse unknown members", async () => {
  const code = "[JsonObject(MissingMemberHandling = MissingMemberHandling.Error)] class S { public int A; }";
  const { model } = await learnFrom(code, '{"A":1}');
  expect(reload({ model, runtime: "mono" }, parse('{"A":1,"Old":1}').root).readable).toBe(false);
});

const converting = (write, read) =>
  `class C : JsonConverter<Vector3> { void WriteJson(JsonWriter w, Vector3 v) { ${write}; } Vector3 ReadJson(JsonReader r) { return ${read}; } }
   class S { public Vector3 P; public Vector3? N; public List<Vector2Int> Cells; static object c = new C(); }`;
const AS_LIST = converting("new JArray(v.x, v.y, v.z).WriteTo(w)", "new Vector3((float)JArray.Load(r)[0], 0, 0)");
const AS_OBJECT = converting("w.WriteValue(v.x)", "default");
const [LISTED, PLAIN] = ["[1.0,2.0,3.0]", '{"x":1.0,"y":2.0,"z":3.0}'].map((p) => `{"P":${p},"N":null,"Cells":[]}`);
const switched = (symbol) => `class S { public int A;\n#if ${symbol}\npublic byte B;\n#else\npublic int B;\n#endif\n}`;

test.each([
  ["a vector that no save shows", AS_OBJECT, PLAIN, "/Cells/-", '{"x":1,"y":2}', "unconfirmed"],
  ["a vector whose converter passes numbers on", AS_OBJECT, PLAIN, "/P/x", "1.2345", "confirmed"],
  [
    "a vector whose converter rounds",
    converting("w.WriteValue(Math.Round(v.x, 2))", "default"),
    PLAIN,
    "/P/x",
    "1.2345",
    "unconfirmed",
  ],
  ["a vector as a list", AS_LIST, LISTED, "/P/0", "5.5", "confirmed"],
  ["a vector as a shorter list", AS_LIST, LISTED, "/P", "[1.0,2.0]", "unconfirmed"],
  ["a vector as null", AS_LIST, LISTED, "/P", "null", "refused"],
  ["a nullable vector that its converter does not read", AS_LIST, LISTED, "/N", "[1.0,2.0,3.0]", "unconfirmed"],
  [
    "a vector without a converter",
    "class S { public Vector2Int C; }",
    '{"C":{"x":3,"y":4,"magnitude":5.0,"sqrMagnitude":25}}',
    "/C/x",
    "0",
    "confirmed",
  ],
  ["a member that a symbol changes", switched("ENABLE_MONO"), '{"A":1,"B":2}', "/B", "777", "unconfirmed"],
  ["a member beside it", switched("DEMO"), '{"A":1,"B":2}', "/A", "777", "confirmed"],
  ["a member whose symbol the save rules out", switched("DEMO"), '{"A":1,"B":300}', "/B", "777", "confirmed"],
  ["a member whose symbol the save needs", switched("!DEMO"), '{"A":1,"B":300}', "/B", "777", "confirmed"],
  [
    "a hidden member",
    "class B { public int L { get; set; } public int P => L * 2; } class S : B { public new int L { get; set; } }",
    '{"L":0,"P":0}',
    "/L",
    "5",
    "unconfirmed",
  ],
  [
    "a limit that a static constructor changes",
    "class S { static readonly int Cap = 99; static S() { Cap = 2; } int c; public int C { get => c; set => c = Math.Min(value, Cap); } }",
    '{"C":1}',
    "/C",
    "5",
    "unconfirmed",
  ],
])("an edit of %s", async (_, code, save, path, typed, outcome) => {
  const { model, outcomes } = await learnFrom(code, save, { root: "S" });
  const { unconfirmed, refusals } = edited(model, save, path, typed);
  expect(outcomes[0].verifiesOn).toBe("mono");
  expect(refusals.length ? "refused" : unconfirmed.length ? "unconfirmed" : "confirmed").toBe(outcome);
});

test("the files of a partial class are put in the save's order, and one that it does not show is in doubt", async () => {
  const parts = [
    "public int A;",
    "public int B;",
    "[JsonProperty(NullValueHandling = NullValueHandling.Ignore)] public string C;",
  ];
  const save = '{"B":1,"A":2}';
  const { model } = await learned(sourcesFrom(...parts.map((part) => `partial class S { ${part} }`)), [save]);
  expect(edited(model, save, "/A", "3")).toMatchObject({ text: '{"B":1,"A":3}', unconfirmed: [] });
  expect(edited(model, save, "/C", '"x"').unconfirmed).toHaveLength(1);
});

test.each([
  [
    "a constant",
    "using static K; class K { public const NullValueHandling Skip = NullValueHandling.Ignore; } class S { public int A; [JsonProperty(NullValueHandling = Skip)] public string B; }",
    '{"A":0}',
  ],
  [
    "two flags",
    "class S { public int A; [DefaultValue(3), JsonProperty(DefaultValueHandling = DefaultValueHandling.Ignore | DefaultValueHandling.Populate)] public int B; }",
    '{"A":0}',
  ],
  [
    "a backing field",
    '[JsonObject(MemberSerialization.Fields)] class S { [field: NonSerialized] public int T { get; set; } [field: JsonProperty("a")] public int A { get; set; } }',
    '{"a":0}',
  ],
])("an attribute with or on %s is understood", async (_, code, save) => {
  expect(written((await learnFrom(code, save, { root: "S" })).model, save)).toBe(save);
});

test("an editor script's class of the same name is not the game's", async () => {
  const sources = [
    ["Editor/S.cs", "int"],
    ["Scripts/S.cs", "byte"],
  ].map(([path, type]) => ({ path, text: `using UnityEngine; class S { public ${type} N; }` }));
  expect(edited((await learned(sources, ['{"N":1}'])).model, '{"N":1}', "/N", "777").refusals).toHaveLength(1);
});

test("a setting that is added to the serializer is a change of source", async () => {
  const withSettings = (settings) =>
    sourcesFrom(
      "class S { public int A; }",
      `class Disk { string Save(S s) => JsonConvert.SerializeObject(s${settings}); }`,
    );
  const { file } = await learned(withSettings(""), ['{"A":1}']);
  for (const added of ["NullValueHandling = NullValueHandling.Ignore", "Converters = { new Rounding() }"])
    expect(changedSources(file, withSettings(`, new JsonSerializerSettings { ${added} }`))).toEqual(["1.cs"]);
  expect(changedSources(file, withSettings(" "))).toEqual([]);
});

test.each([
  [
    "left out at zero",
    "DefaultValueHandling = DefaultValueHandling.Ignore",
    '{"P":[1.0,0.0,0.0],"L":[1]}',
    '{"L":[1]}',
  ],
  [
    "given no id",
    "PreserveReferencesHandling = PreserveReferencesHandling.All",
    '{"$id":"1","P":[1.0,0.0,0.0],"L":{"$id":"2","$values":[1]}}',
    '{"$id":"1","P":[0.0,0.0,0.0],"L":{"$id":"2","$values":[1]}}',
  ],
])("a vector that is written as a list is a struct, and so %s", async (_, setting, save, atZero) => {
  const code = `class S { public Vector3 P; public List<int> L; string Text => JsonConvert.SerializeObject(this, new() { ${setting} }); }`;
  const { model } = await learnFrom(code, save, { root: "S" });
  expect([written(model, save), written(model, save.replace("1.0", "0.0"))]).toEqual([save, atZero]);
});

test("a symbol that the saves need is reported", async () => {
  expect((await learnFrom(switched("!DEMO"), '{"A":1,"B":300}', { root: "S" })).symbols).toEqual(["DEMO"]);
});
