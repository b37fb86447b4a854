import * as fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import { optionsFor } from "../../src/disk/profiles";
import { storeSave } from "../../src/disk/replace";
import { godotScript } from "../support/referees";
import { get, open, patch } from "../support/saves";
import { makeFolder, scratch } from "../support/scratch";

const KEY = "marsh-lantern-01";
const games = godotScript("signing-games.gd");

const written = makeFolder();
beforeAll(() => games("write", written.root));
afterAll(written.remove);

const openGame = (name) => open(written.read(name), optionsFor(written.path(name), undefined, KEY));
const rootOf = (save) => (get(save).includes('"data"') ? "/data" : "");
const operation = (op, path, value) => `{"op": "${op}", "path": "${path}", "value": ${value}}`;

test("every game's recipe is found, and the game accepts an edit but not a stale digest", async () => {
  const folder = scratch();
  const names = written.list().filter((name) => name.endsWith(".sav"));
  const found = [];
  for (const name of names) {
    const save = await openGame(name);
    const edit = patch(save, `[${operation("replace", `${rootOf(save)}/gold`, 77)}]`);
    found.push([name, save.seal.state, edit.concerns]);
    await storeSave(folder.path(name), undefined, edit.save);
  }
  expect(found).toEqual(names.map((name) => [name, "match", []]));
  folder.write("sorted-stale.sav", written.read("sorted.sav").toString().replace("1250", "77"));
  const loaded = games("load", folder.root);
  expect(loaded.filter(({ gold }) => gold !== 77)).toEqual([{ file: "sorted-stale.sav", gold: null }]);
  expect(loaded.length).toBe(14);
});

const finite = { noNaN: true, noDefaultInfinity: true };
const numbers = fc.oneof(
  fc.double(finite),
  fc.double({ ...finite, min: -1000, max: 1000 }),
  fc.float(finite),
  fc.integer().map((whole) => whole / 1024),
  fc.tuple(fc.integer(), fc.integer({ min: -30, max: 30 })).map(([digits, power]) => Number(`${digits}e${power}`)),
  fc.maxSafeInteger(),
);
const texts = fc.string({ unit: fc.oneof(fc.constantFrom(...'\n\t\v\x01\x7f"\\/Ａ😀é'), fc.constantFrom(..."abB10")) });
const { value: values } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    numbers,
    texts,
    fc.boolean(),
    fc.constant(null),
    fc.array(tie("value")),
    fc.dictionary(texts, tie("value")),
  ),
}));

test("whatever is added without a concern, Godot serialises as we did", async () => {
  const folder = scratch();
  const names = ["sorted", "removed", "blanked", "precise", "hashed", "valued"];
  const samples = await fc.sample(fc.array(values, { minLength: 8 }), { seed: 10, numRuns: 40 });
  for (const name of names) {
    const found = await openGame(`${name}.sav`);
    const checksum = { ...found.format.checksum, tentative: false };
    if (name === "precise") checksum.covers = { ...checksum.covers, fullPrecision: true };
    const save = await open(found.bytes, { key: KEY, entry: { files: ["*"], checksum } });
    for (const [index, sample] of samples.entries()) {
      const edit = patch(save, `[${operation("add", `${rootOf(save)}/extra`, JSON.stringify(sample))}]`, {
        retype: true,
      });
      expect(edit.concerns).toEqual([]);
      folder.write(`${name}-${index}.sav`, edit.bytes);
    }
  }
  const loaded = games("load", folder.root);
  expect([loaded.length, loaded.filter(({ gold }) => gold !== 1250)]).toEqual([names.length * samples.length, []]);
});
