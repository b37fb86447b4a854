import * as fc from "fast-check";
import { expect, test } from "vitest";
import { comparisonOf, describeChange, digestTest, visibleChanges } from "../../src/core/insight/compare";
import { sideBySide } from "../../src/core/insight/side-by-side";
import { applyPatch } from "../../src/core/patch/apply";
import { changesBetween } from "../../src/core/patch/changes";
import { makePatch } from "../../src/core/patch/make";
import { formatPatch, parsePatch } from "../../src/core/patch/operation";
import { revertChange } from "../../src/core/patch/revert";
import { formatJson, inlineJson } from "../../src/core/readable/format";
import { parseJson } from "../../src/core/readable/parse";
import { sameValue } from "../../src/core/value/equal";
import { godotSave } from "../support/corpus";
import { godotDictionaries } from "../support/godot-values";
import { envelopeOf, get, open, patch, set } from "../support/saves";

const linesOf = (before, after, hide = false) => {
  const comparison = comparisonOf(before, after, hide);
  return [...visibleChanges(comparison)].map((change) => describeChange(change, comparison.after));
};
const lines = async (before, after) => linesOf(await open(before), await open(after));
const patchText = (before, after) =>
  formatPatch(makePatch(before.root, after.root, before.document.scope, digestTest(before.seal.path)));

test.each([
  ['{"a":1}', '{"a":1.0}', ["/a: 1 → 1.0 (int to float)"]],
  ['{"a":1.0}', '{ "a": 1.00 }', []],
  ['{"a":1,"b":2}', '{"b":2,"c":3}', ["/c: added 3", "/a: removed 1"]],
  ['{"a":1,"b":2}', '{"b":2,"a":1}', ["/: reordered"]],
  ["[1,2,3,4]", "[1,3,4]", ["/1: removed 2"]],
  ["[0,1,0,0]", "[0,0,1,0]", ["/1: 1 → 0", "/2: 0 → 1"]],
  ['["a","b"]', '["x","a","b"]', ['/0: added "x"']],
  ['[{"id":"a","n":1},{"id":"b","n":1}]', '[{"id":"b","n":2}]', ["/0/n (b): 1 → 2", '/0: removed {"id": "a", "n": 1}']],
  ['[{"id":"a","n":1},{"id":"b","n":1}]', '[{"id":"b","n":1},{"id":"a","n":5}]', ["/1/n (a): 1 → 5", "/: reordered"]],
  ['[{"id":"a"}]', '[{"id":"b"}]', ['/0: added {"id": "b"}', '/0: removed {"id": "a"}']],
])("%s against %s", async (before, after, expected) => {
  expect(await lines(before, after)).toEqual(expected);
});

test("digests and timestamps can be hidden", async () => {
  const before = await open(godotSave("rpg/slot_v3.json"));
  const after = set(set(before, "/body/meta/saved_at", "1767225999").reopened, "/body/gold", "1").reopened;
  expect(linesOf(before, after)).toHaveLength(3);
  expect(linesOf(before, after, true)).toEqual(["/body/gold: 1250 → 1"]);
});

test("an envelope is compared with a bare save by its data", async () => {
  expect(linesOf(await envelopeOf('{"gold": 1}'), await open('{"gold":2}'))).toEqual(["/gold: 1 → 2"]);
});

test("side by side, items line up by id and unchanged ones can be folded", async () => {
  const before = await open('{"bag":[{"id":"a","n":1},{"id":"x"},{"id":"b","n":1}],"same":[1],"z":1}');
  const after = await open('{"bag":[{"id":"b","n":1},{"id":"a","n":5}],"same":[1],"z":2}');
  const [left, right] = sideBySide(comparisonOf(before, after, false), false).map((json) => inlineJson(json));
  expect(left).toBe('{"bag": [{"id": "x"}, {"id": "b", "n": 1}, {"id": "a", "n": 1}], "same": [1], "z": 1}');
  expect(right).toBe(get(after));
  expect(inlineJson(sideBySide(comparisonOf(before, after, false), true)[1])).toBe(
    '{"bag": ["1 unchanged entry", {"id": "a", "n": 5}], "…": "1 unchanged entry", "z": 2}',
  );
});

test("a patch reads as a person would write it", async () => {
  const [before, after] = await Promise.all(
    ['{"a":1,"l":["x","y","z"],"t":1}', '{"new":true,"a":2,"l":["z","x","y","w"],"t":1.5}'].map((text) => open(text)),
  );
  expect(patchText(before, after)).toBe(`[
  {"op": "replace", "path": "/a", "value": 2},
  {"op": "move", "from": "/l/2", "path": "/l/0"},
  {"op": "add", "path": "/l/-", "value": "w"},
  {"op": "replace", "path": "/t", "value": {"$float": 1.5}},
  {"op": "add", "path": "/new", "value": true, "before": "a"}
]
`);
});

/** Few names and values, so that two of them overlap in every way. */
const similar = fc.letrec((tie) => ({
  any: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom("1", "2", "1.0", '"a"', '"b"', "null", '{"$StringName": "a"}'),
    tie("list"),
    tie("dict"),
  ),
  list: fc.array(tie("any"), { maxLength: 6 }).map((items) => `[${items}]`),
  dict: fc
    .uniqueArray(fc.tuple(fc.constantFrom("id", "x", "y", "&z", "$int(7)", "7", "*"), tie("any")), {
      selector: ([key]) => key,
    })
    .map((pairs) => `{${pairs.map(([key, value]) => `"${key}": ${value}`)}}`),
})).dict;

test.each([
  ["similar", similar, 600],
  ["unrelated", godotDictionaries().map(({ json }) => json), 60],
])("the patch between two %s saves turns one into the other", (_, saves, numRuns) =>
  fc.assert(
    fc.property(saves, saves, async (first, second) => {
      const [before, after] = [await envelopeOf(first), await envelopeOf(second)];
      expect(get(patch(before, patchText(before, after)).reopened, "/body")).toBe(get(after, "/body"));
    }),
    { seed: 2, numRuns },
  ),
);

test("reverting changes one by one ends at the saved value", () =>
  fc.assert(
    fc.property(similar, similar, fc.iterator(fc.nat(), { minLength: Infinity }), async (first, second, picks) => {
      const [before, after] = [await envelopeOf(first), await envelopeOf(second)];
      let { root } = applyPatch(before.root, before.document.scope, parsePatch(parseJson(patchText(before, after))));
      for (let step = 0; step < 200 && !sameValue(root, before.root); step++) {
        const changes = [...changesBetween(before.root, root)];
        root = revertChange(root, changes[picks.next().value % changes.length]);
      }
      expect(sameValue(root, before.root)).toBe(true);
    }),
    { seed: 4, numRuns: 300 },
  ));

test.each([
  ["the same", (text) => text],
  ["different in one long string", (text) => text.replace('x"}', 'y"}')],
  ["different everywhere", (text) => text.replaceAll("1", "2")],
])("large saves that are %s give sides that an editor can show", async (_, change) => {
  const text = JSON.stringify({ list: Array(1500).fill("1".repeat(5000)), text: "x".repeat(9e6) });
  const [left, right] = sideBySide(comparisonOf(await open(text), await open(change(text)), false), true).map(
    formatJson,
  );
  expect([left.length + right.length < 9e6, left === right]).toEqual([true, text === change(text)]);
});

test("a reverted removal goes back among its old neighbours", async () => {
  const save = await open('["a","b","c","d"]');
  const { root } = patch(save, '[{"op":"remove","path":"/2"},{"op":"remove","path":"/0"}]').save;
  const removal = [...changesBetween(save.root, root)].find(({ before }) => before.text === "c");
  expect(get({ root: revertChange(root, removal) })).toBe('["b", "c", "d"]');
});

test("thousands of new keys do not make the others look moved", async () => {
  const flags = (step) =>
    JSON.stringify(Object.fromEntries(Array.from({ length: 6000 / step }, (_, at) => [`f${at * step}`, 1])));
  const found = await lines(flags(2), flags(1));
  expect([found.length, found.filter((line) => !line.includes("added"))]).toEqual([3000, []]);
});
