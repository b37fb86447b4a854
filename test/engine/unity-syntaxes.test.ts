import { expect, test } from "vitest";
import { unitySave } from "../support/corpus";
import { monoLoads } from "../support/referees";
import { add, decode, encode, patch, set } from "../support/saves";
import { openIn } from "../support/syntaxes";

const values = (format, contents) => monoLoads(format, contents).map(({ value }) => value);

test("an Easy Save file loads with each edit and no other change", async () => {
  const [plain, odd] = await Promise.all(
    ["es3/plain.es3", "es3/not_json.es3"].map((file) => openIn("easy-save", unitySave(file))),
  );
  const text = 'say “hi” "a/b" \\u0041 \u0001\u2028米\n';
  const edits = [
    [plain, set(plain, "/coins/value", "7.0"), (data) => Object.assign(data.coins, { value: 7 })],
    [plain, set(plain, "/health/value", "2.5"), (data) => Object.assign(data.health, { value: 2.5 })],
    [plain, set(plain, "/name/value", JSON.stringify(text)), (data) => Object.assign(data.name, { value: text })],
    [plain, add(plain, "/levels/value/-", "9"), (data) => data.levels.value.push(9)],
    [
      plain,
      add(plain, "/lives", '{"value": 3.0, "__type": "int"}'),
      (data) => Object.assign(data, { lives: { __type: "int", value: 3 } }),
    ],
    [odd, add(odd, "/starsByLevel/value/40", "2"), (data) => Object.assign(data.starsByLevel.value, { 40: 2 })],
    [odd, set(odd, "/speed/value", '{"$float": "-inf"}'), (data) => Object.assign(data.speed, { value: "-Infinity" })],
  ];
  const loaded = values(
    "es3",
    edits.flatMap(([save, { bytes }]) => [save.bytes, bytes]),
  );
  for (const [index, [, { concerns }, change]] of edits.entries()) {
    change(loaded[2 * index]);
    expect([loaded[2 * index + 1], concerns]).toEqual([loaded[2 * index], []]);
  }
});

test("an Easy Save file encoded like another loads the same", async () => {
  const files = ["es3/plain.es3", "es3/not_json.es3", "es3/unicode_escape.es3"].map(unitySave);
  const like = await openIn("easy-save", '{"other":{"__type":"int","value":1}}');
  const encoded = await Promise.all(
    files.map(async (bytes) => encode(decode(await openIn("easy-save", bytes)), like).bytes),
  );
  const loaded = values("es3", [...files, ...encoded]);
  // Floats are written at their shortest, which is the same 32-bit float.
  const narrowed = (data) =>
    JSON.stringify(data, (_, value) => (typeof value === "number" ? Math.fround(value) : value));
  expect(loaded.slice(files.length).map(narrowed)).toEqual(loaded.slice(0, files.length).map(narrowed));
  expect(loaded).not.toContain(null);
});

test("a JsonUtility file loads with an edit and no other change", async () => {
  const save = await openIn("json-utility", unitySave("jsonutility/pretty.json"));
  const [before, after] = values("jsonutility", [save.bytes, set(save, "/health", "7").bytes]);
  expect(after).toEqual({ ...before, health: 7 });
});

test("an edit of a Newtonsoft graph needs consent exactly when the game would fail or lose a reference", async () => {
  const save = await openIn("newtonsoft", unitySave("graph/refs.json"));
  const drafts = [
    '{"op": "replace", "path": "/Stash/0/Damage", "value": 3}',
    '{"op": "remove", "path": "/Stash/1"}',
    '{"op": "remove", "path": "/Stash/0"}',
    '{"op": "move", "from": "/Stash/0/Id", "path": "/Stash/0/Name", "before": "$type"}',
    '{"op": "copy", "from": "/Stash/0", "path": "/Stash/-"}',
    '{"op": "add", "path": "/Heroes/1/Name", "value": "Cy"}',
  ].map((operation) => patch(save, `[${operation}]`));
  const isWhole = monoLoads(
    "refs",
    drafts.map(({ bytes }) => bytes),
  ).map(({ verdict, value }) => verdict === "ok" && value.Heroes[0].Held !== null);
  expect(isWhole).toEqual([true, true, false, false, false, false]);
  expect(drafts.map(({ concerns }) => concerns.length === 0)).toEqual(isWhole);
});
