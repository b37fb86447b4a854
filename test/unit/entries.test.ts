import * as fc from "fast-check";
import { expect, test } from "vitest";
import { newContainer } from "../../src/core/value/entries";
import { keyIndex, positionOf } from "../../src/core/value/keys";
import { intValue, isRun, textValue, withEntries } from "../../src/core/value/value";
import { open } from "../support/saves";

const SIZE = 600;
const edit = fc.record({ kind: fc.nat(9), at: fc.nat(), name: fc.nat(4 * SIZE) });

// Long enough to pass the sizes at which edits are kept apart and key positions are followed instead of indexed.
test("after any run of edits, entries and key positions are those of a plain array, in every earlier version too", async () => {
  const first = Array.from({ length: SIZE }, (_, index) => [`k${index}`, index]);
  const save = await open(JSON.stringify(Object.fromEntries(first)));
  const property = fc.property(fc.array(edit, { minLength: 1500, maxLength: 1500 }), fc.boolean(), (edits, repeats) => {
    let [{ entries }, plain] = [save.root, first];
    const versions = [];
    for (const [step, { kind, at, name }] of edits.entries()) {
      const [index, key] = [at % plain.length, `k${name}`];
      const position = plain.findLastIndex(([each]) => each === key);
      expect(positionOf(entries, textValue(key)) ?? -1).toBe(position);
      const value = intValue(String(-step - 1));
      const removed = kind < 2 ? 1 + kind : kind === 2 ? 1 : 0;
      if (kind > 6 || (position >= 0 && !repeats)) {
        [entries, plain] = [entries.withValue(index, value), plain.with(index, [plain[index][0], -step - 1])];
      } else if (index + removed <= plain.length) {
        entries = entries.splice(index, removed, kind < 2 ? [] : [{ key: textValue(key), value }]);
        plain = plain.toSpliced(index, removed, ...(kind < 2 ? [] : [[key, -step - 1]]));
      }
      if (step % 97 === 0) versions.push([entries, plain]);
    }
    expect(entries.pieces.filter(isRun).length).toBeGreaterThan(50);
    for (const [each, expected] of versions) {
      expect(expected.map((_, at) => [each.keyAt(at).text, Number(each.valueAt(at).text)])).toEqual(expected);
      const positions = new Map(expected.map(([key], at) => [key, at]));
      for (const [key] of [...first, ...expected]) expect(positionOf(each, textValue(key))).toBe(positions.get(key));
      const written = save.document.write(withEntries(save.root, each)).toString();
      expect(written).toBe(`{${expected.map(([key, value]) => `"${key}":${value}`)}}`);
    }
  });
  await fc.assert(property, { seed: 11, numRuns: 6, endOnFailure: true });
});

const keyed = (name) => ({ key: textValue(name), value: intValue("0") });
const dictOf = async (names) => newContainer((await open("{}")).root.type, names.map(keyed)).entries;

test.each([
  ["before one old key", (step) => 300 + step],
  ["each before the last one added", () => 300],
  ["at the start", () => 0],
  ["at the end", (step) => SIZE + step],
  ["ever deeper between added keys", (step) => 300 + Math.ceil(step / 2)],
])("keys added %s are all found where they went", async (_, placeFor) => {
  const names = Array.from({ length: SIZE }, (_, index) => `k${index}`);
  let entries = await dictOf(names);
  for (let step = 0; step < 400; step++) {
    expect(positionOf(entries, textValue(`new${step}`))).toBeUndefined();
    entries = entries.splice(placeFor(step), 0, [keyed(`new${step}`)]);
    names.splice(placeFor(step), 0, `new${step}`);
  }
  expect(names.map((name) => positionOf(entries, textValue(name)))).toEqual([...names.keys()]);
});

test("two versions that add one key in different places each keep their own", async () => {
  const start = await dictOf(Array.from({ length: SIZE }, (_, index) => `k${index}`));
  keyIndex(start);
  const shared = start.splice(0, 1);
  const versions = [shared, ...[5, 200].map((index) => shared.splice(index, 0, [keyed("new")]))];
  expect(versions.map((each) => positionOf(each, textValue("new")))).toEqual([undefined, 5, 200]);
});

test("of a key that a large dict repeats, the last counts", async () => {
  const entries = await dictOf(Array.from({ length: 3000 }, (_, index) => `k${index % 2999}`));
  expect(positionOf(entries, textValue("k0"))).toBe(2999);
  expect([...keyIndex(entries).shadowed]).toEqual([[0, 1]]);
});
