import { expect, test } from "vitest";
import { changesBetween } from "../../src/core/patch/changes";
import { SaveError } from "../../src/core/problem";
import { salvage } from "../../src/core/recovery/salvage";
import { sameValue } from "../../src/core/value/equal";
import { ProjectFolder } from "../../src/disk/project";
import { GODOT_PROFILE, godotManifest, godotSave, UNITY_KEY, unityManifest, unitySave } from "../support/corpus";
import { entryOf, envelopeOf, get, open } from "../support/saves";

const project = new ProjectFolder(undefined);
const salvaged = (bytes, options = {}, how = {}) => salvage(bytes, options, { project, ...how });
const orNothing = (error) => (error instanceof SaveError ? undefined : Promise.reject(error));

const godot = (file) => [file, godotSave(file), godotManifest.find((each) => each.file === file).password];
const unity = (file) => [
  file,
  unitySave(file),
  (unityManifest.files ?? unityManifest).find((each) => each.file === file).key ?? UNITY_KEY,
];
const SAVES = [
  ...[
    "rpg/slot_v3.json",
    "native/containers.json",
    "native/packed.json",
    "json/indented.json",
    "json/savegame.save",
  ].map(godot),
  ...["binary/slot.dat", "binary/slot.bin", "binary/packed.dat", "binary/several.dat", "godot3/slot.dat"].map(godot),
  ...[
    "text/slot.txt",
    "text/containers.txt",
    "config/slot.cfg",
    "compressed/gzip.sav",
    "encrypted/slot_envelope.sav",
  ].map(godot),
  ...[
    "saves/slot_0.json",
    "wrapped/gzip_base64.sav",
    "wrapped/aes_base64.sav",
    "wrapped/xor_bytes.sav",
    "es3/gzip_aes.es3",
  ].map(unity),
];
const CUTS = 24;
/** Spread over the last four fifths, by a step that meets every kind of token. */
const cutsOf = ({ length }) =>
  Array.from({ length: CUTS }, (_, index) => length - 1 - (((index + 1) * 7919) % Math.floor(length * 0.8)));

test.each(SAVES)("a cut %s, filled from itself, is itself", async (_, bytes, key) => {
  const older = await open(bytes, { key });
  const results = [];
  for (const length of cutsOf(bytes)) {
    const result = await salvaged(bytes.subarray(0, length), { key }, { older, fills: true }).catch(orNothing);
    results.push([length, result && sameValue(result.draft.reopened.root, older.root)]);
  }
  expect(results.filter(([, isSame]) => isSame === false)).toEqual([]);
  expect(results.filter(([, isSame]) => isSame).length).toBeGreaterThan(CUTS * 0.8);
});

test.each(SAVES)("a cut %s alone gives only values that it held", async (_, bytes, key) => {
  const whole = await open(bytes, { key });
  let count = 0;
  for (const length of cutsOf(bytes)) {
    const result = await salvaged(bytes.subarray(0, length), { key }).catch(orNothing);
    // Of a file of records, one that is left stands alone.
    if (!result || result.draft.reopened.root.type.base !== whole.root.type.base) continue;
    const excused = [
      ...[...result.notes, result.gaps[0] ?? {}].map(({ path }) => path),
      `/${whole.seal.path?.join("/")}`,
    ];
    const invented = [...changesBetween(whole.root, result.draft.reopened.root)].filter(
      ({ kind, place }) => kind !== "removed" && kind !== "reordered" && !excused.includes(place.path),
    );
    expect(invented.map(({ place }) => `${length}: ${place.path}`)).toEqual([]);
    count++;
  }
  expect(count).toBeGreaterThan(CUTS / 3);
});

const cutAt = (text, marker) => Buffer.from(text.slice(0, text.lastIndexOf(marker) + marker.length));

test("a number at the cut is dropped, since digits may be missing", async () => {
  const { draft, gaps } = await salvaged(Buffer.from('{"name": "Ada", "bag": [10, 20, 12'));
  expect(draft.save.bytes.toString()).toBe('{"name": "Ada", "bag": [10, 20]}');
  expect(gaps.map(({ path, message }) => `${path}: ${message}`)).toEqual([
    "/bag: Whatever came after the first 2 items is missing.",
    ': Whatever came after "bag" is missing.',
  ]);
});

test("what was spent before the cut does not come back from the older copy", async () => {
  const older = await open(
    '{"key": 1, "bag": [{"id": "a", "n": 1}, {"id": "b", "n": 2}, {"id": "c", "n": 3}], "hp": 5}',
  );
  const { draft } = await salvaged(
    Buffer.from('{"bag": [{"id": "new", "n": 7}, {"id": "b", "n'),
    {},
    { older, fills: true },
  );
  expect(get(draft.reopened)).toBe(
    '{"bag": [{"id": "new", "n": 7}, {"id": "b", "n": 2}, {"id": "c", "n": 3}], "hp": 5}',
  );
});

test("an older copy at an older version is migrated before it fills anything", async () => {
  const options = { entry: entryOf(GODOT_PROFILE) };
  const recent = (await envelopeOf('{"gold": 50, "name": "Ada", "silver": 9}')).bytes.toString();
  const old = (await envelopeOf('{"name": "Ada", "hp": 3, "coins": 10}')).bytes
    .toString()
    .replace('"version":3', '"version":1');
  const { draft } = await salvaged(cutAt(recent, "s:sil"), options, { older: await open(old, options), fills: true });
  expect([get(draft.reopened, "/body"), get(draft.reopened, "/version")]).toEqual([
    '{"gold": 50, "name": "Ada", "hp": 3, "silver": 0}',
    "3",
  ]);
});

test("zeros in place of the end are a cut too", async () => {
  const bytes = godotSave("rpg/slot_v3.json");
  const { draft } = await salvaged(Buffer.concat([bytes.subarray(0, 900)], bytes.length));
  expect(draft.reopened.seal.state).toBe("match");
});

test("a Steel Soul save that the game would refuse without its missing members needs consent", async () => {
  const bytes = unitySave("versions/v3_steel.json");
  const { draft } = await salvaged(bytes.subarray(0, 900), { key: UNITY_KEY });
  expect(draft.concerns.map(({ message }) => message).join()).toMatch(/so it will refuse it/);
});

/** Saves in which ids follow the order of `items`, and `weapon` refers to the sword. */
const LINKED = {
  Newtonsoft: (items, wear) =>
    JSON.stringify({
      $id: "1",
      items: items.map((name, at) => ({ $id: `${at + 2}`, name, wear })),
      gold: 1,
      weapon: { $ref: `${items.indexOf("sword") + 2}` },
      pet: { $id: `${items.length + 2}`, name: "cat" },
    }),
  ...Object.fromEntries(
    ["Sub", "Ext"].map((kind) => {
      const section = (name, at, wear) =>
        kind === "Sub"
          ? `[sub_resource type="Resource" id="r${at}"]\nname = "${name}"\nwear = ${wear}`
          : `[ext_resource type="Resource" path="res://${name}.tres" id="r${at}"]`;
      const write = (items, wear) =>
        [
          '[gd_resource type="Resource" format=3]',
          ...items.map((name, at) => section(name, at, wear)),
          `[resource]\nhp = 1\ngold = 1\nweapon = ${kind}Resource("r${items.indexOf("sword")}")\n`,
        ].join("\n\n");
      return [`${kind}Resource`, write];
    }),
  ),
};

test.each(Object.entries(LINKED))("a reference of %s from the backup follows its object", async (_, write) => {
  const older = await open(write(["sword", "potion"], 0));
  for (const items of ["sword potion", "potion sword", "key potion sword", "key sword"]) {
    for (const wear of [0, 5]) {
      const whole = write(items.split(" "), wear);
      const { draft } = await salvaged(
        Buffer.from(whole.slice(0, whole.indexOf("gold") + 2)),
        {},
        { older, fills: true },
      );
      const weaponIn = (text) => /weapon.*?\d+/.exec(text)[0];
      expect([weaponIn(String(draft.save.bytes)), draft.concerns]).toEqual([weaponIn(whole), []]);
    }
  }
});

test("a reference to the root stays, and one to an object that is gone is reported", async () => {
  const write = (gold, name) =>
    `{"$id":"1","gold":${gold},"item":{"$id":"2","name":"${name}"},"hp":1,"owner":{"$ref":"1"},"held":{"$ref":"2"}}`;
  const cut = Buffer.from(write(2, "key").split('p":1')[0]);
  const { draft } = await salvaged(cut, {}, { older: await open(write(1, "sword")), fills: true });
  expect(get(draft.reopened, "/owner")).toBe('{"$ref": "1"}');
  expect(draft.concerns).toMatchObject([{ path: "/held/$ref" }]);
});

const filledText = async (older, cut, options = {}) => {
  const { draft } = await salvaged(Buffer.from(cut), options, { older: await open(older, options), fills: true });
  return { text: String(draft.save.bytes), concerns: draft.concerns };
};

test("objects without a name are told apart by their strings and not by their numbers", async () => {
  const start = (...items) =>
    `{"$id":"1","bag":${JSON.stringify(items.map(([kind, n], at) => ({ $id: `${at + 2}`, kind, n })))},"day":1,`;
  const older = `${start(["potion", 3], ["sword", 90], ["bow", 85])}"held":{"$ref":"3"}}`;
  expect((await filledText(older, start(["sword", 85], ["bow", 49]))).text).toContain('"$ref":"2"');
  expect((await filledText(older, start(["potion", 3], ["apple", 90]))).concerns).toHaveLength(1);
});

test("slots are told apart by what they refer to, and a reference is not filled in twice", async () => {
  const slot = (id, item, n) => `[sub_resource type="Resource" id="${id}"]\nitem = ExtResource("${item}")\nn = ${n}\n`;
  const start = (...slots) =>
    [
      '[gd_resource type="Resource" format=3]\n',
      ...["wood", "stone"].map((name) => `[ext_resource type="Resource" path="res://${name}.tres" id="${name}"]`),
      ...slots,
      '[resource]\nbag = [SubResource("a"), ',
    ].join("\n");
  const older = `${start(slot("a", "wood", 5), slot("b", "stone", 7))}SubResource("b")]\nheld = SubResource("a")\n`;
  const [same, swapped] = [
    start(slot("a", "wood", 4), slot("b", "stone", 5)),
    start(slot("a", "stone", 5), slot("b", "wood", 4)),
  ];
  expect((await filledText(older, same)).text).toContain('SubResource("b")]\nheld = SubResource("a")');
  expect((await filledText(older, swapped)).text).toContain('[SubResource("a")]\nheld = SubResource("b")');
});

test.each([
  ['{"gold":7,"hp":3,"na', { op: "default", path: "/armor", value: 0, before: "gold" }, 1, 0],
  ['{"armor":1,"gold":7,"hp":3,"na', { op: "default", path: "/armor", value: 0, before: "gold" }, 2, 0],
  ['{"gold":7,"hp":3,"na', { op: "replace", path: "/gold", value: 0 }, 1, 1],
])("the version of %s is told by its keys, or needs consent", async (cut, step, version, doubts) => {
  const saves = [
    { files: ["*"], version: { at: "/version", current: 2 }, migrations: [{ from: 1, to: 2, patch: [step] }] },
  ];
  const entry = entryOf(JSON.stringify({ saves }));
  const { text, concerns } = await filledText('{"gold":5,"hp":3,"name":"a","version":1}', cut, { entry });
  expect([JSON.parse(text).version, concerns.length]).toEqual([version, doubts]);
});
