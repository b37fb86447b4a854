import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { migrate } from "../../src/core/migration/migrate";
import { notesOn } from "../../src/core/migration/outcome";
import { applyScript } from "../../src/core/migration/script/run";
import { withModules } from "../../src/core/on-demand";
import { godotDictionaries } from "../support/godot-values";
import { entryOf, envelopeOf, get, open } from "../support/saves";
import { bareSaves, openIn } from "../support/syntaxes";

const profile = (timeout) =>
  JSON.stringify({
    saves: [
      { files: ["*"], version: { at: "/version" }, migrations: [{ from: 3, to: 4, script: "step.js", timeout }] },
    ],
  });

async function run(bytes, source, timeout = undefined) {
  const save = await open(bytes, { entry: entryOf(profile(timeout)) });
  const migrated = await migrate(save, "next", { readScript: () => source, checkAllowed() {} });
  const notes = notesOn(migrated).map(({ path, message }) => `${path} ${message.replace("In step 3 to 4: ", "")}`);
  return { save: migrated.draft.reopened, text: migrated.draft.save.bytes.toString(), notes };
}

/** Runs `code` with `body`, in a Godot envelope. */
async function onBody(readable, code) {
  const { save, notes } = await run(
    (await envelopeOf(readable)).bytes,
    `function migrate(save) { let { body } = save; ${code} }`,
  );
  return { body: get(save, "/body"), notes };
}

test.each([
  "export default function (save) { save.gold = save.coins; delete save.coins; }",
  "export function migrate({ coins, ...rest }) { return { ...rest, gold: coins }; }",
  "// export nothing\nfunction migrate(save) { save.gold = save.coins; delete save.coins; return save; }",
  "module.exports = (save) => (save.gold = save.coins, delete save.coins)",
  "'use strict'; exports.migrate = async ({ version, coins }) => ({ version, gold: coins });",
  "const migrate = (save) => { const { coins, ...rest } = JSON.parse(JSON.stringify(save)); return { ...rest, gold: coins } }",
])("a script may be written as %s", async (source) => {
  expect(await run('{"version":3,"coins":5.0}', source)).toMatchObject({ text: '{"version":4,"gold":5.0}', notes: [] });
});

describe("what a script leaves alone", () => {
  const COPIES = [
    "JSON.stringify(save)",
    "return structuredClone(save)",
    "const copy = (v) => Array.isArray(v) ? v.map(copy) : v && typeof v === 'object' ? Object.assign({ ...v }, ...Object.keys(v).map((k) => ({ [k]: copy(v[k]) }))) : v; return copy(save)",
  ];

  test("stays byte for byte in JSON", async () => {
    const text =
      '{ "version": 3, "b": 1.50, "10": 1E3,\r\n "2": [ -0.0, 9007199254740993, "\\u00e9" ], "b": {"__proto__": 1.0} }';
    for (const code of COPIES.slice(0, 2))
      expect((await run(text, `function migrate(save) { ${code} }`)).text).toBe(text.replace("3", "4"));
  });

  test("stays byte for byte in every syntax of the corpus", async () => {
    const saves = bareSaves.filter(
      ({ file, verdict, bytes }) => verdict === "ok" && bytes.length < 20_000 && !file.includes("deep"),
    );
    expect(saves.length).toBeGreaterThan(50);
    for (const { file, syntax, bytes } of saves) {
      const save = await openIn(syntax, bytes);
      const script = { file, source: `function migrate(save) { ${COPIES[2]} }` };
      const { root } = await withModules(() => applyScript(script, save, save.root));
      expect(save.document.write(root).equals(bytes), file).toBe(true);
    }
  });

  test("stays byte for byte in any Godot value, however it is copied", () =>
    fc.assert(
      fc.property(godotDictionaries(), fc.constantFrom(...COPIES), async ({ json }, code) => {
        const { bytes } = await envelopeOf(json);
        fc.pre(!json.includes("__proto__") || !code.includes("assign"));
        const { text } = await run(bytes, `function migrate(save) { ${code} }`);
        expect(text).toBe(bytes.toString().replace('"version":3', '"version":4'));
      }),
      { seed: 1, numRuns: 80 },
    ));
});

test.each([
  [
    '{"coins": 1250}',
    "body.gold = Math.floor(body.coins / 100); body.silver = body.coins % 100; delete body.coins",
    '{"gold": 12, "silver": 50}',
  ],
  ['{"speed": 3.0}', "body.speed *= 2", '{"speed": 6.0}'],
  ['{"speed": 3.0}', "body.top = body.speed", '{"speed": 3.0, "top": 3.0}'],
  ['{"heat": 0.0}', "if (body.heat < 5) save.body = { ...body, silver: 0 }", '{"heat": 0.0, "silver": 0}'],
  [
    '{"x": 0.0, "y": 2.0}',
    "body.at = { x: body.x, y: body.y, z: 0.5 }; delete body.x; delete body.y",
    '{"at": {"x": 0.0, "y": 2.0, "z": 0.5}}',
  ],
  ['{"a": 3, "b": 3.0}', "body.c = [body.a, body.b]", '{"a": 3, "b": 3.0, "c": [3, 3.0]}'],
  [
    '{"seed": 7046029254386353131}',
    "body.next = body.seed + 1n",
    '{"seed": 7046029254386353131, "next": 7046029254386353132}',
  ],
  ['{"seed": 7046029254386353131}', "return JSON.parse(JSON.stringify(save))", '{"seed": 7046029254386353131}'],
  ['{"at": {"$Vector2": [1.0, 0.1]}}', "body.at.x += 1", '{"at": {"$Vector2": [2.0, 0.1]}}'],
  ['{"at": {"$Vector2": [1.0, 0.1]}}', "body.at = [5, 6]", '{"at": {"$Vector2": [5.0, 6.0]}}'],
  [
    '{"at": {"$Vector2": [1.0, 0.1]}}',
    "body.to = { ...body.at, y: 2 }; delete body.at",
    '{"to": {"$Vector2": [1.0, 2.0]}}',
  ],
  [
    "{}",
    'body.a = typed("Vector2i", { y: 2, x: 1 }); body.b = float(1); body.c = { $StringName: "idle" }; body.d = NaN',
    '{"a": {"$Vector2i": [1, 2]}, "b": 1.0, "c": {"$StringName": "idle"}, "d": {"$float": "nan"}}',
  ],
  ['{"stats": {"&str": 9}}', "body.stats.str++; body.stats.wits = 1", '{"stats": {"&str": 10, "&wits": 1}}'],
  [
    '{"m": {"$int(7)": 1.0, "$int(2)": 2.0}}',
    "body.m = { ...body.m, 5: 0.5 }",
    '{"m": {"$int(7)": 1.0, "$int(2)": 2.0, "$int(5)": 0.5}}',
  ],
  [
    '{"s": {"$Array[StringName]": ["a", "b"]}}',
    'body.t = body.s.filter((name) => name !== "a"); body.s.push("c")',
    '{"s": {"$Array[StringName]": ["a", "b", "c"]}, "t": {"$Array[StringName]": ["b"]}}',
  ],
  [
    '{"t": [1.0, 7.0]}',
    "body.t = body.t.map((time) => ({ time, tries: 1 }))",
    '{"t": [{"time": 1.0, "tries": 1}, {"time": 7.0, "tries": 1}]}',
  ],
  [
    '{"m": {"a": 3.0}}',
    "body.b = Object.values(body.m).map((time) => ({ time })); delete body.m",
    '{"b": [{"time": 3.0}]}',
  ],
  ['{"t": [0.0]}', "body.t = body.t.map(() => ({ tries: 0 }))", '{"t": [{"tries": 0}]}'],
  ['{"w": 1.0}', "body.weight = body.w; delete body.w; body.tier = 1", '{"weight": 1.0, "tier": 1}'],
  ['{"s": {"$Array[int]": [1]}}', "body.s = body.s.map((n) => ({ n }))", '{"s": [{"n": 1}]}'],
  [
    '{"bag": [{"id": {"$StringName": "a"}, "n": 1.0}, {"id": {"$StringName": "b"}, "n": 2.0}]}',
    "body.bag = body.bag.slice(1).map(({ n, ...item }) => ({ ...item, count: n }))",
    '{"bag": [{"id": {"$StringName": "b"}, "count": 2.0}]}',
  ],
  [
    '{"bag": [{"id": {"$StringName": "a"}, "n": 1.0}]}',
    'body.bag.push({ id: "c", n: 2 })',
    '{"bag": [{"id": {"$StringName": "a"}, "n": 1.0}, {"id": {"$StringName": "c"}, "n": 2.0}]}',
  ],
  ['{"l": [1, 2.0, "x"]}', "body.l.reverse()", '{"l": ["x", 2.0, 1]}'],
])("on %s, %s keeps types", async (before, code, after) => {
  expect((await onBody(before, code)).body).toBe(after);
});

test("a dropped path and a changed type are reported, and a move is not", async () => {
  const { notes } = await onBody(
    '{"a": 1, "b": [7], "c": {"d": 5, "e": 6}}',
    "body.a /= 2; body.b = []; body.f = { g: body.c.d }; delete body.c",
  );
  expect(notes).toEqual([
    "/body/a Changed from int to float: 1 → 0.5.",
    "/body/b/0 Dropped 7.",
    "/body/c/e Dropped 6.",
  ]);
});

test.each([
  ["body.gold = body.coinz", /left undefined here/],
  ["body.gold = body.coinz * 2", /left NaN here/],
  ["body.self = body", /contains itself/],
  ["body.when = new Date()", /left a Date/],
  ["body.seed = Number(body.seed) + 1", /Compute with BigInt/],
  ["body.ids.push(2 ** 40)", /does not fit a 32-bit int/],
  ["\n\nbody.a.b.c = 1", /In step 3 to 4, the script step.js failed at line 3/],
  ["require('fs')", /'?require'? is not defined/],
])("%s is refused", async (code, message) => {
  await expect(onBody('{"seed": 7046029254386353131, "ids": {"$PackedInt32Array": [1]}}', code)).rejects.toThrow(
    message,
  );
});

test.each([
  ["export default () => { for (;;); }", /longer than the limit of 0.2 s/],
  ["for (;;) try { for (;;); } catch {}", /longer than the limit/],
  ["export default () => new Promise(() => {})", /never comes/],
  ["function migrate(save) { migrate(save) }", /stack overflow/],
  ["import fs from 'fs'; export default () => {}", /could not load module/],
  ["export default function (save) {\n save. }", /line 2/],
  ["const step = 1", /no function to run/],
])("%s is stopped", async (source, message) => {
  await expect(run('{"version":3}', source, 0.2)).rejects.toThrow(message);
});

test("a script that hoards memory is stopped", async () => {
  const hoard = "export default () => { const all = []; for (;;) all.push(new ArrayBuffer(2 ** 24)); }";
  await expect(run('{"version":3}', hoard, 30)).rejects.toThrow(/limit of 256 MB/);
});

test("a number that the script spells is its own, also after a URL or with a sign", async () => {
  const source = 'function migrate(s) { if (s.a + s.b) s.at = { scene: "res://a", visits: 0, target: -1 }; }';
  expect((await run('{"version":3,"a":0.0,"b":-1.0}', source)).text).toContain('"visits":0,"target":-1}');
});

test("records of mixed shapes can be visited in any order, copied and reshaped", async () => {
  const all = Array.from({ length: 300 }, (_, id) =>
    id % 3 ? { id, at: id % 2 ? null : { x: id } } : { tags: [[id]], id },
  );
  const change = (save) => {
    save.all.sort((a, b) => ((a.id * 7) % 300) - ((b.id * 7) % 300));
    save.first = structuredClone(save.all[0]);
    for (const item of save.all) {
      if (item.at) item.at.x += 1;
      else delete item.at;
      if (item.id % 5 === 0) item.level = item.id;
    }
  };
  const expected = { version: 4, all: structuredClone(all) };
  change(expected);
  expect((await run(JSON.stringify({ version: 3, all }), `export default ${change}`)).text).toBe(
    JSON.stringify(expected),
  );
});

test.each([0, 3000])("only a move explains a value that is gone, in a patch with %i more operations", async (more) => {
  const patch = [
    { op: "remove", path: "/gems" },
    { op: "default", path: "/lives", value: 3 },
    { op: "replace", path: "/a", value: {} },
    { op: "replace", path: "/b", value: { lives: 4 } },
    { op: "move", from: "/list/*/hp", path: "/list/*/health" },
    ...Array(more).fill({ op: "test", path: "/lives", value: 3 }),
  ];
  const entry = entryOf(profile().replace('"script":"step.js"', `"patch":${JSON.stringify(patch)}`));
  const save = await open('{"version":3,"gems":3,"a":{"gems":4},"b":{},"list":[{"id":1,"hp":9}]}', { entry });
  const { steps } = await migrate(save, "next", { checkAllowed() {} });
  expect(steps[0].losses.map(({ path }) => path).sort()).toEqual(["/a/gems", "/gems"]);
});

test.each([
  ['{"a": {"$int(1)": "x"}}', "body.b = Object.fromEntries(Object.entries(body.a))", '"b": {"$int(1)": "x"}'],
  ['{"a": {"1": "x"}}', "body.b = Object.fromEntries(Object.entries(body.a))", '"b": {"1": "x"}'],
  ['{"a": {"$float": "nan"}}', "body.b = body.a * 2", '"b": {"$float": "nan"}'],
  ['{"a": 1}', "body.b = NaN", '"b": {"$float": "nan"}'],
])("on %s, %s gives %s", async (before, code, after) => {
  expect((await onBody(before, code)).body).toContain(after);
});

test("a whole number that may have come from a list of floats is pointed out", async () => {
  const { notes } = await onBody('{"t": [7.0]}', "body.b = []; for (const time of body.t) body.b.push({ time })");
  expect(notes).toEqual([expect.stringMatching(/^\/body\/b\/0\/time 7 is stored as an int/)]);
});
