import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { attempt, SaveError } from "../../src/core/problem";
import { inlineJson } from "../../src/core/readable/format";
import { parseJson } from "../../src/core/readable/parse";
import { parseLargeJson } from "../../src/core/syntax/json/typed";
import { godotDictionaries } from "../support/godot-values";
import { add, decode, encode, envelope, envelopeOf, get, open, patch, set } from "../support/saves";

const TYPED = `{
  "int": 1, "float": 1.5, "name": {"$StringName": "a"}, "nothing": null, "at": {"$Vector2": [1.0, 2.0]},
  "bytes": {"$PackedByteArray": "AQID"}, "ints": {"$Array[int]": [1]}, "floats": [1.0, 2.0], "path": {"$PackedVector2Array": [[1.0, 2.0]]},
  "stats": {"&hp": 1}, "quests": {"$int(7)": true}, "cells": {"$Dictionary[Vector2i, float]": {"0, 1": 0.5}},
  "bag": [{"id": {"$StringName": "rope"}, "wear": 0.5}], "*": 1
}`;
const messageOf = (action) => {
  const result = attempt(action);
  return result instanceof SaveError ? `${result.position.path}: ${result.message}` : "not refused";
};

describe("a value keeps its type", () => {
  test.each([
    ["/float", "5", "5.0"],
    ["/int", "3.0", "3"],
    ["/int", "1e3", "1000"],
    ["/int", '{"$float": 2.5}', "2.5"],
    ["/float", '{"$float": "-inf"}', '{"$float": "-inf"}'],
    ["/name", '"b"', '{"$StringName": "b"}'],
    ["/nothing", "[1]", "[1]"],
    ["/at", "[3, 0.1]", '{"$Vector2": [3.0, 0.1]}'],
    ["/at/y", "16777217", "16777216.0"],
    ["/bytes", "[255]", '{"$PackedByteArray": "/w=="}'],
    ["/ints", "[2, 3.0]", '{"$Array[int]": [2, 3]}'],
    ["/floats", "[3, 4, 5]", "[3.0, 4.0, 5.0]"],
    ["/stats/hp", "2", "2"],
    ["/quests/7", "false", "false"],
    ["/cells/$Vector2i(0, 1)", "2", "2.0"],
    ["/path/0/x", "9", "9.0"],
    ["/$String(*)", "2", "2"],
  ])("%s = %s gives %s", async (path, json, expected) => {
    expect(get(set(await envelopeOf(TYPED), `/body${path}`, json).reopened, `/body${path}`)).toBe(expected);
  });

  test.each([
    ["/int", "2.5", /^\/body\/int: .*2\.5 is not an int/],
    ["/int", '"1"', /is not an int/],
    ["/int", "null", /is not an int/],
    ["/int", "9223372036854775808", /does not fit a 64-bit int/],
    ["/bytes/0", "300", /^\/body\/bytes\/0: 300 does not fit a byte/],
    ["/bytes", '"!!"', /not Base64/],
    ["/at", "[1]", /2 components, not 1/],
    ["/at/x", "1e39", /32-bit float/],
    ["/at", '{"$Vectr2": [1, 2]}', /Did you mean Vector2\?/],
    ["/ints/0", '{"$String": "x"}', /cannot hold a String/],
    ["/ints", '{"$Array[Strng]": []}', /Did you mean String\?/],
    ["/name", '"a\\u0000"', /cannot hold U\+0000/],
    ["/name", '"\\ud83d"', /surrogate/],
    ["/stats", '{"hp": 1, "&hp": 2}', /given twice/],
    ["/stats", '{"$int": 1, "x": 2}', /looks like a tag/],
    ["/flaot", "1", /Did you mean float\?/],
    ["/floats/2", "1", /has 2 items/],
  ])("%s = %s is refused", async (path, json, message) => {
    const save = await envelopeOf(TYPED);
    expect(messageOf(() => set(save, `/body${path}`, json))).toMatch(message);
  });

  test.each([
    ["/stats/mp", "2", "/stats", '{"&hp": 1, "&mp": 2}'],
    ["/stats/$String(mp)", "2", "/stats", '{"&hp": 1, "mp": 2}'],
    ["/quests/8", "true", "/quests", '{"$int(7)": true, "$int(8)": true}'],
    ["/cells/2, 3", "1", "/cells", '{"$Dictionary[Vector2i, float]": {"0, 1": 0.5, "2, 3": 1.0}}'],
    ["/floats/-", "3", "/floats", "[1.0, 2.0, 3.0]"],
    ["/floats/0", '"x"', "/floats", '["x", 1.0, 2.0]'],
    ["/path/-", "[3, 4]", "/path", '{"$PackedVector2Array": [[1.0, 2.0], [3.0, 4.0]]}'],
    ["/bytes/-", "4", "/bytes", '{"$PackedByteArray": "AQIDBA=="}'],
    ["/bag/-", '{"id": "lamp", "wear": 1}', "/bag/1", '{"id": {"$StringName": "lamp"}, "wear": 1.0}'],
  ])("a new %s takes after its siblings", async (path, json, parent, expected) => {
    expect(get(add(await envelopeOf(TYPED), `/body${path}`, json).reopened, `/body${parent}`)).toBe(expected);
  });

  test("unless it is retyped", async () => {
    expect(get(set(await envelopeOf(TYPED), "/body/float", "5", { retype: true }).reopened, "/body/float")).toBe("5");
  });

  test("in a whole edited text, also when items are removed around it", async () => {
    const save = await envelopeOf('{"speed": 3.0, "row": ["a", 1, 2.0, {"$StringName": "b"}]}');
    const edited = decode(save).replace("3.0", "5").replace('"a", ', "");
    expect(get(encode(edited, save).reopened, "/body")).toBe('{"speed": 5.0, "row": [1, 2.0, {"$StringName": "b"}]}');
    expect(messageOf(() => encode(decode(save).replace("1, 2.0", "1.5, 2.0"), save))).toMatch(
      /^\/body\/row\/1: .*not an int/,
    );
  });

  test("a fraction over a whole number is fine where the reader makes no difference", async () => {
    const godot = await open('{"a":1}', { entry: { files: ["*"], extends: "godot-json" } });
    expect(set(godot, "/a", "2.5").text).toBe('{"a":2.5}');
    const unknown = await open('{"a":1}');
    expect(messageOf(() => set(unknown, "/a", "2.5"))).toMatch(/not an int/);
  });
});

describe("only the edit changes", () => {
  test.each([
    [
      '{"seed":9007199254740993,"gold":1}',
      '{"op":"replace","path":"/gold","value":2}',
      '{"seed":9007199254740993,"gold":2}',
    ],
    ['{"v":1,"f":1.0,"g":0}', '{"op":"replace","path":"/g","value":1}', '{"v":1,"f":1.0,"g":1}'],
    ['{"b":1,"10":2,"2":3}', '{"op":"replace","path":"/b","value":0}', '{"b":0,"10":2,"2":3}'],
    ['\ufeff{"a":1}\r\n', '{"op":"replace","path":"/a","value":2}', '\ufeff{"a":2}\r\n'],
    ['{ "a" : 1, // why\n "b":2,}', '{"op":"replace","path":"/a","value":3}', '{ "a" : 3, // why\n "b":2,}'],
    ['{"a":"\\u00e9","b":1}', '{"op":"move","from":"/a","path":"/c"}', '{"b":1,"c":"\\u00e9"}'],
    [
      '{\r\n\t"a": 1\r\n}',
      '{"op":"add","path":"/b","value":{"c":[1]}}',
      '{\r\n\t"a": 1,\r\n\t"b": {\r\n\t\t"c": [\r\n\t\t\t1\r\n\t\t]\r\n\t}\r\n}',
    ],
    ['{\n  "a": 1,\n  "b": [1, 2],\n  "c": 3\n}', '{"op":"remove","path":"/a"}', '{\n  "b": [1, 2],\n  "c": 3\n}'],
    ['{\n  "a": 1,\n  "b": [1, 2]\n}', '{"op":"add","path":"/b/-","value":3}', '{\n  "a": 1,\n  "b": [1, 2, 3]\n}'],
    ['{"a":[1,]}', '{"op":"remove","path":"/a/0"}', '{"a":[]}'],
    ['{"a":1,"b":2,"a":3}', '{"op":"replace","path":"/a","value":4}', '{"a":1,"b":2,"a":4}'],
    ['{"a":1,"b":2,"a":3}', '{"op":"remove","path":"/a"}', '{"b":2}'],
    ['{"a":1,"b":2,"a":3}', '{"op":"remove","path":"/$Duplicate(1, a)"}', '{"b":2,"a":3}'],
    ['{"a":1,"b":2,"a":3}', '{"op":"move","from":"/a","path":"/c"}', '{"b":2,"c":3}'],
  ])("%j with %s", async (before, operation, after) => {
    expect(patch(await open(before), `[${operation}]`).text).toBe(after);
  });

  test("a value typed as it already is writes nothing new", async () => {
    const save = await open(
      envelope('{"args":["s:at",{"args":[0.100000001490116,1e0],"type":"Vector2"}],"type":"Dictionary"}'),
    );
    expect(set(save, "/body/at", "[0.1, 1]").bytes).toBe(save.bytes);
  });
});

describe("patches", () => {
  const after = async (before, operations, options = {}) => patch(await open(before), `[${operations}]`, options);

  test.each([
    ['{"a":1,"b":2,"c":3}', '{"op":"move","from":"/a","path":"/z","before":"b"}', '{"z":1,"b":2,"c":3}'],
    [
      '{"a":1}',
      '{"op":"default","path":"/a","value":2},{"op":"default","path":"/b","value":2,"before":"a"}',
      '{"b":2,"a":1}',
    ],
    ['{"a":[1,2,3]}', '{"op":"move","from":"/a/0","path":"/a/2"}', '{"a":[2,3,1]}'],
    [
      '{"a":[1],"b":{}}',
      '{"op":"copy","from":"/a","path":"/b/c"},{"op":"add","path":"/a/0","value":0}',
      '{"a":[0,1],"b":{"c":[1]}}',
    ],
    ['{"l":[{"n":1},{"n":2}]}', '{"op":"move","from":"/l/*/n","path":"/l/*/m"}', '{"l":[{"m":1},{"m":2}]}'],
    ['{"a":{"x":1,"y":2},"b":{}}', '{"op":"move","from":"/a/*","path":"/b/*"}', '{"a":{},"b":{"x":1,"y":2}}'],
    ['{"a":[1,2,3],"b":[]}', '{"op":"move","from":"/a/*","path":"/b/*"}', '{"a":[],"b":[1,2,3]}'],
    ['{"l":[{},{"n":2}]}', '{"op":"default","path":"/l/*/n","value":0}', '{"l":[{"n":0},{"n":2}]}'],
    ['{"l":[1,2]}', '{"op":"convert","path":"/l/*","to":"float"}', '{"l":[1.0,2.0]}'],
    [
      '{"a":"12","b":3,"c":1}',
      '{"op":"convert","path":"/a","to":"int"},{"op":"convert","path":"/b","to":"String"},{"op":"convert","path":"/c","to":"bool"}',
      '{"a":12,"b":"3","c":true}',
    ],
    [
      '{"a":{"x":1,"y":2.0}}',
      '{"op":"test","path":"/a","value":{"y":2,"x":1}},{"op":"remove","path":"/a/*"}',
      '{"a":{}}',
    ],
    ['{"a/b":{"~":1}}', '{"op":"replace","path":"/a~1b/~0","value":2}', '{"a/b":{"~":2}}'],
    ['{"a":1,"b":2}', '{"op":"move","from":"/a","path":"/a"}', '{"a":1,"b":2}'],
    ['{"a":{"b":1}}', '{"op":"move","from":"/a/b","path":"/a"}', '{"a":1}'],
  ])("%s with %s", async (before, operations, expected) => {
    expect((await after(before, operations)).text).toBe(expected);
  });

  test.each([
    ['{"op":"test","path":"/a","value":2}', /expects 2 but the save has 1/],
    ['{"op":"remove","path":"/b"}', /no such key/],
    ['{"op":"add","path":"/b/c","value":1}', /no such key/],
    ['{"op":"convert","path":"/f","to":"int"}', /2\.5 is not an int/],
    ['{"op":"add","path":"/v","value":{"$Vector2":[1,2]}}', /JSON cannot hold a Vector2/],
    ['{"op":"repalce","path":"/a","value":1}', /Use replace/],
    ['{"op":"add","path":"a","value":1}', /starts with a slash/],
    ['{"op":"move","from":"/a","path":"/a/b"}', /into itself/],
  ])("%s fails", async (operation, message) => {
    await expect(after('{"a":1,"f":2.5}', operation)).rejects.toThrow(message);
  });

  test("typed containers convert with their content", async () => {
    const operations = [
      ["floats", "PackedFloat32Array"],
      ["at", "Vector2i"],
      ["stats", "Dictionary[String, float]"],
      ["ints", "Array"],
    ];
    const text = JSON.stringify(operations.map(([name, to]) => ({ op: "convert", path: `/body/${name}`, to })));
    const { reopened } = patch(await envelopeOf(TYPED), text);
    expect(operations.map(([name]) => get(reopened, `/body/${name}`))).toEqual([
      '{"$PackedFloat32Array": [1.0, 2.0]}',
      '{"$Vector2i": [1, 2]}',
      '{"$Dictionary[String, float]": {"hp": 1.0}}',
      "[1]",
    ]);
  });

  test("a value that moves between the envelope and its body is respelled", async () => {
    const { reopened } = patch(
      await envelopeOf(TYPED),
      '[{"op":"copy","from":"/version","path":"/body/v"},{"op":"move","from":"/body/floats","path":"/f"},{"op":"copy","from":"/body/at/x","path":"/body/x"}]',
    );
    expect(["/body/v", "/f", "/body/x"].map((path) => get(reopened, path))).toEqual(["3", "[1.0, 2.0]", "1.0"]);
  });

  test("in a migration a missing source is skipped, a loss is reported and a move overwrites nothing", async () => {
    const migration = { migration: true };
    const { text, notes } = await after(
      '{"chest":[1],"old":2}',
      '{"op":"move","from":"/gone","path":"/b"},{"op":"replace","path":"/chest","value":[]},{"op":"remove","path":"/old"}',
      migration,
    );
    expect(text).toBe('{"chest":[]}');
    expect(notes.map(({ path, message }) => `${path} ${message}`)).toEqual([
      "/gone Skipped, since the save has no such value.",
    ]);
    await expect(after('{"a":1,"b":2}', '{"op":"move","from":"/a","path":"/b"}', migration)).rejects.toThrow(
      /would overwrite/,
    );
  });
});

describe("round trips", () => {
  test("any Godot value survives encode, decode and encode into another save", () =>
    fc.assert(
      fc.property(godotDictionaries(), async ({ json }) => {
        const save = await envelopeOf(json);
        expect(encode(decode(save), save).bytes).toBe(save.bytes);
        expect(encode(decode(save), await envelopeOf("{}")).text).toBe(save.bytes.toString());
      }),
      { seed: 1, numRuns: 200 },
    ));

  test("any JSON, however it is spaced, takes edits as JavaScript's own does", () =>
    fc.assert(
      fc.property(
        fc.array(fc.jsonValue({ maxDepth: 3 })),
        fc.constantFrom(0, 2, "\t"),
        fc.array(fc.tuple(fc.nat(), fc.option(fc.integer()))),
        async (items, indent, edits) => {
          const model = JSON.parse(JSON.stringify(items));
          const save = await open(JSON.stringify({ items }, null, indent), { entry: { files: ["*"], syntax: "json" } });
          const operations = edits.map(([pick, value]) => {
            const removes = value === null && model.length > 0;
            const index = pick % (model.length + Number(!removes));
            model.splice(index, Number(removes), ...(removes ? [] : [value]));
            return removes ? { op: "remove", path: `/items/${index}` } : { op: "add", path: `/items/${index}`, value };
          });
          expect(patch(save, JSON.stringify(operations), { retype: true }).text).toBe(
            JSON.stringify({ items: model }, null, indent),
          );
        },
      ),
      { seed: 8, numRuns: 400 },
    ));
});

describe("changes to many entries at once", () => {
  const numbers = Array.from({ length: 500 }, (_, index) => index);
  const keyed = (value) => Object.fromEntries(numbers.map((index) => [`k${index}`, value(index)]));
  const [flags, records] = [keyed((index) => index), keyed((index) => ({ x: index }))];

  test.each([
    ["move", "/a/*", "/b/*", { a: flags, b: { z: 1 } }, { a: {}, b: { z: 1, ...flags } }],
    ["copy", "/a/*", "/b/*", { a: flags, b: { k7: 0 } }, { a: flags, b: { k7: 7, ...flags } }],
    ["move", "/a/*", "/b/*", { a: numbers, b: [-1] }, { a: [], b: [...numbers, -1] }],
    ["move", "/a/*/x", "/b/*", { a: records, b: {} }, { a: keyed(() => ({})), b: flags }],
    ["move", "/a/*", "/b/*/x", { a: flags, b: keyed(() => ({})) }, { a: {}, b: records }],
  ])("%s from %s to %s", async (op, from, path, before, after) => {
    const { text } = patch(await open(JSON.stringify(before)), JSON.stringify([{ op, from, path }]));
    expect(text).toBe(JSON.stringify(after));
  });

  test("replacements take effect in their order", async () => {
    const each = numbers.map((index) => ({ op: "replace", path: `/k${index}/x`, value: -1 }));
    const last = [
      { op: "replace", path: "/k3", value: { y: 1 } },
      { op: "replace", path: "/k3/y", value: 2 },
    ];
    const save = await open(JSON.stringify(records));
    expect(patch(save, JSON.stringify([...each, ...last])).text).toBe(
      JSON.stringify({ ...keyed(() => ({ x: -1 })), k3: { y: 2 } }),
    );
    expect(() => patch(save, JSON.stringify([...each, last[1]]))).toThrow("no such key");
  });

  test("a large save takes edited JSON as a small one does, and keeps the bytes of the rest", async () => {
    const item = (id, hp = "1.50") => `{"id": ${id},  "hp": ${hp}}`;
    const items = Array.from({ length: 4000 }, (_, id) => item(id));
    const save = await open(`{"v": 1, "all": [${items}]}`);
    const json = decode(save);
    expect(encode(json, save).bytes).toBe(save.bytes);
    const edited = json.replace(/("id": (5|3000),\s+"hp": )1.50/g, "$12");
    expect(encode(edited, save).text).toBe(
      `{"v": 1, "all": [${items.with(5, item(5, "2.0")).with(3000, item(3000, "2.0"))}]}`,
    );
  });
});

test("both readers of typed JSON agree, on mistakes too", async () => {
  const read = (parse, text) => {
    const json = attempt(() => parse(text));
    return json instanceof SaveError ? json.problem : inlineJson(json);
  };
  const scrap = fc.constantFrom(
    "",
    ",",
    "//\n",
    "/**/",
    "'",
    "0",
    ".",
    "e",
    "-",
    "\t",
    "\f",
    "\\",
    "\\u0000",
    "\\ud800",
    "\ufeff",
    "é",
  );
  await fc.assert(
    fc.property(fc.json({ stringUnit: "grapheme" }), fc.nat(), scrap, (json, at, extra) => {
      const text = json.slice(0, at % (json.length + 1)) + extra + json.slice(at % (json.length + 1));
      expect(read(parseLargeJson, text)).toEqual(read(parseJson, text));
    }),
    { seed: 1, numRuns: 3000 },
  );
});

test("a container that a patch empties and refills keeps its types", async () => {
  const save = await envelopeOf('{"list": [{"speed": 1.5}], "slots": {"$int(1)": "a"}}');
  const operations = [
    { op: "replace", path: "/body/list", value: [] },
    { op: "add", path: "/body/list/-", value: { speed: 3 } },
    { op: "remove", path: "/body/slots/*" },
    { op: "add", path: "/body/slots/2", value: "z" },
  ];
  const { reopened } = patch(save, JSON.stringify(operations));
  expect(get(reopened, "/body")).toBe('{"list": [{"speed": 3.0}], "slots": {"$int(2)": "z"}}');
});
