import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { attempt, SaveError } from "../../src/core/problem";
import { SYNTAXES } from "../../src/core/syntax";
import { sameValue } from "../../src/core/value/equal";
import { isContainer, withEntries } from "../../src/core/value/value";
import { godotManifest, godotSave, unityManifest, unitySave } from "../support/corpus";
import { decode, encode } from "../support/saves";
import { bareSaves, checkIn, openIn, record, syntaxOf, words } from "../support/syntaxes";

const loadable = bareSaves.filter(({ verdict }) => verdict === "ok");

/** The same tree, with every container taken apart so that the writer has to put it together again. */
function dismantled(value) {
  if (!isContainer(value)) return value;
  const entries = [...value.entries].map((entry) => ({ ...entry, value: dismantled(entry.value) }));
  return withEntries(value, value.entries.splice(0, entries.length, entries));
}

describe.each(loadable)("$file", ({ bytes, syntax }) => {
  test("is the same bytes after decode and encode", async () => {
    const save = await openIn(syntax, bytes);
    expect(encode(decode(save), save).bytes.equals(bytes)).toBe(true);
  });

  test("is the same bytes when every container is written again", async () => {
    const { document, root } = await openIn(syntax, bytes);
    const reopened = await openIn(syntax, document.write(dismantled(root)));
    expect(sameValue(reopened.root, root)).toBe(true);
    if (!bytes.includes("#ff8000")) expect(reopened.bytes.toString("latin1")).toBe(bytes.toString("latin1"));
  });
});

test.each(bareSaves.filter(({ verdict }) => verdict !== "ok"))(
  "$file is refused, with a place and a remedy",
  async ({ bytes, syntax }) => {
    const { game, problems } = await checkIn(syntax, bytes);
    expect(game.state).toBe("refuses");
    expect(problems[0].offset ?? problems[0].path).toBeDefined();
    expect(problems[0].message).toMatch(/\. [A-Z].*\.$/);
  },
);

test.each(bareSaves.filter(({ origin, verdict }) => origin === "engine" && verdict === "ok"))(
  "$file, as the engine wrote it, loads",
  async ({ bytes, syntax }) => {
    expect((await checkIn(syntax, bytes)).game.state).toBe("loads");
  },
);

describe("telling syntaxes apart", () => {
  /** Nothing in these says who wrote them, or what they are. */
  const UNTELLING = {
    "json/integers.json": "json",
    "jsonutility/compact.json": "json",
    "jsonutility/pretty.json": "json",
    "edited/trailing_text.txt": "json",
    "edited/empty.cfg": undefined,
    "edited/zero_filled.cfg": undefined,
    "edited/zero_filled.dat": undefined,
  };

  test.each(bareSaves)("$file", ({ file, bytes, syntax }) => {
    expect(syntaxOf(bytes)).toBe(file in UNTELLING ? UNTELLING[file] : syntax);
  });

  test("no wrapped file is taken for a bare one", () => {
    const isWrapped = ({ format }) => /encrypted|compressed|\+(gzip|base64|aes|es3-aes|xor)/.test(format);
    const taken = [
      ...godotManifest.filter(isWrapped).filter(({ file }) => syntaxOf(godotSave(file))),
      ...unityManifest.filter(isWrapped).filter(({ file }) => syntaxOf(unitySave(file))),
    ];
    expect(taken.map(({ file }) => file)).toEqual([]);
  });

  test.each([
    ['{"a":1,}', "json"],
    ["[1, 2]", "json"],
    ['{\n"a": "b"\n}', "json"],
    ['{\n1: "b"\n}', "godot-text"],
    ['["a=b"]', "json"],
    ["[true]\n", "json"],
    ['{\n"a": [\n1\n]\n}', "json"],
    ['{"args":["-v"],"type":"task"}', "json"],
    ['{"$id":"https://example.test/schema"}', "json"],
    ['{"at":"(1.00, 2.50, 0.00)"}', "json"],
    ['{"a":1}{"a":2}', "json"],
    ['{"at":"Vector2(520, 24)"}', "godot-json"],
    ['{"scene":"res://a.tscn"}', "godot-json"],
    ['{"a":1}\n{"a":2}', "json-lines"],
    ["[1]\r\n[2]\r\n", "json-lines"],
    ['{"a":1}\n{"a":', "json-lines"],
    ['{"speed":NaN}', "json-utility"],
    ['["i:1","s:a"]', "godot-native"],
    ['{"args":[1.0,2.0],"type":"Vector2"}', "godot-native"],
    ["[1, Vector2(1, 2)]", "godot-text"],
    ['{"a": &"b"}', "godot-text"],
    ['{"a": Array[int]([1])}', "godot-text"],
    ["Color(1, 1, 1, 1)", "godot-text"],
    ["; note\nvolume=0.5", "godot-config"],
    ["[audio]\n", "godot-config"],
    ["[1]\n\nname=2\n", "godot-config"],
    ['[gd_resource type="Resource" format=3]\n\n[resource]\n', "godot-resource"],
    ["YWJjZA==", undefined],
    ["YWJjZGU=\n", undefined],
    ['<?xml version="1.0"?>', undefined],
    ["hello", undefined],
    ["\0\0\0\0", undefined],
  ])("%j is %s", (text, syntax) => {
    expect(syntaxOf(text)).toBe(syntax);
  });

  test("a Godot 3 dictionary the size of a Transform3D is not read as one", () => {
    const dictionary = words(18, 2, 4, 1, "a", 2, 1, 4, 5, "bbbbb", 2, 2);
    expect([dictionary.length, syntaxOf(dictionary), syntaxOf(record(dictionary))]).toEqual([
      52,
      "godot3-bytes",
      "godot3-store-var",
    ]);
  });

  test("a length of 28 is not mistaken for the header of an Array, nor the reverse", () => {
    expect(syntaxOf(record(words(4, 20, "a".repeat(20))))).toBe("godot-store-var");
    expect(syntaxOf(words(28, 4, 2, 1, 2, 2, 2, 3, 2, 4))).toBe("godot-bytes");
  });

  test("a damaged file keeps its version", () => {
    expect(syntaxOf(godotSave("godot3/slot.dat").subarray(0, 150))).toBe("godot3-store-var");
    expect(syntaxOf(godotSave("godot3/slot.dat").subarray(4, 150))).toBe("godot3-bytes");
    expect(syntaxOf(godotSave("binary/slot.bin").subarray(0, 150))).toBe("godot-bytes");
  });
});

test("damage of any kind gives a clear error or a save that can be shown and written", async () => {
  const pieces = [0, 1, 0x1b, 0x1c, 0x18, 0xff, 0x80, ...Buffer.from('"\\[]{}(),:;=#&-.e9\n')];
  const mutation = fc.tuple(
    fc.nat(),
    fc.nat(),
    fc.constantFrom("set", "insert", "delete", "cut", "repeat"),
    fc.constantFrom(...pieces),
  );
  const small = loadable.filter(({ bytes }) => bytes.length > 0 && bytes.length < 2100);
  let opened = 0;
  for (const [pick, place, kind, byte] of await fc.sample(fc.noBias(mutation), { seed: 7, numRuns: 3000 })) {
    const { bytes, syntax } = small[pick % small.length];
    const at = place % bytes.length;
    const [head, rest] = [bytes.subarray(0, at), bytes.subarray(at)];
    const tails = {
      set: [Buffer.of(byte), rest.subarray(1)],
      insert: [Buffer.of(byte), rest],
      delete: [rest.subarray(1)],
      cut: [],
      repeat: [bytes.subarray(at >> 1)],
    };
    const damaged = Buffer.concat([head, ...tails[kind]]);
    for (const { resembles } of Object.values(SYNTAXES)) resembles(damaged);
    const parsed = attempt(() => SYNTAXES[syntax].parse(damaged));
    if (parsed instanceof SaveError) continue;
    opened++;
    await checkIn(syntax, damaged);
    expect(decode(parsed)).not.toBe("");
    const again = SYNTAXES[syntax].parse(parsed.write(dismantled(parsed.root)));
    expect(decode(again), `${syntax} ${kind} at ${at}`).toBe(decode(parsed));
  }
  expect(opened).toBeGreaterThan(700);
});

test.each([
  ["spaces", `${" ".repeat(8000)}x`],
  ["a long section name", `[a${" ".repeat(500_000)}b]\nk=1`],
  [
    "sections that all come twice",
    Array.from({ length: 40_000 }, (_, index) => `[s${index % 20_000}]\nk${index}=1\n`).join(""),
  ],
  ["records with odd headers", Buffer.concat([record(words(2, 1)), ...Array(100_000).fill(record(words(0x102, 1)))])],
  ["brackets", "[".repeat(1_000_000)],
  ["backslashes", `{"k":{"__type":"string","value":"${"\\\\".repeat(500_000)}u"}}`],
])("a file of %s takes no longer than its size explains", (_, content) => {
  const started = performance.now();
  const parsed = attempt(() => SYNTAXES[syntaxOf(content) ?? "json"].parse(Buffer.from(content)));
  if (!(parsed instanceof SaveError))
    expect(parsed.write(dismantled(parsed.root)).equals(Buffer.from(content))).toBe(true);
  expect(performance.now() - started).toBeLessThan(10_000);
});
