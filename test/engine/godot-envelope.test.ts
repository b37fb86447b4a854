import * as fc from "fast-check";
import { expect, test } from "vitest";
import { migrate } from "../../src/core/migration/migrate";
import { ProjectFolder } from "../../src/disk/project";
import { envelopes, GODOT_PROFILE, godotSave } from "../support/corpus";
import { digestOf, floatBits, godotDictionaries } from "../support/godot-values";
import { godotLoads } from "../support/referees";
import { check, decode, encode, entryOf, envelope, envelopeOf, get, open, patch, set } from "../support/saves";

const entry = entryOf(GODOT_PROFILE);
const written = envelopes.filter(({ origin, verdict }) => origin === "engine" && verdict === "ok");

test.each(["edited/intact.json", "rpg/slot_v4.json", "edited/resigned_pretty_body.json"])(
  "every save that the engine wrote keeps its digest when encoded like %s",
  async (likeFile) => {
    const like = await open(godotSave(likeFile));
    const encoded = await Promise.all(
      written.map(async ({ file }) => encode(decode(await open(godotSave(file))), like).bytes),
    );
    const loaded = godotLoads("envelope", encoded, "--objects", "--no-value");
    expect(loaded.map(({ digest_ordered }, index) => [written[index].file, digest_ordered])).toEqual(
      written.map(({ file, digest_ordered }) => [file, digest_ordered]),
    );
  },
);

test("every save keeps its digest when encoded like every other one", async () => {
  const saves = await Promise.all(written.map(({ file }) => open(godotSave(file))));
  const pairs = saves.flatMap((save, index) =>
    saves.map((like, other) => ({ index, other, bytes: encode(decode(save), like).bytes })),
  );
  const loaded = godotLoads(
    "envelope",
    pairs.map(({ bytes }) => bytes),
    "--objects",
    "--no-value",
  );
  const wrong = pairs.filter(({ index }, at) => loaded[at].digest_ordered !== written[index].digest_ordered);
  expect(wrong.map(({ index, other }) => `${written[index].file} like ${written[other].file}`)).toEqual([]);
});

test("random values of every type load as they were typed", async () => {
  const samples = await fc.sample(godotDictionaries(), { seed: 11, numRuns: 600 });
  const saves = await Promise.all(samples.map(({ json }) => envelopeOf(json)));
  const loaded = godotLoads(
    "envelope",
    saves.map(({ bytes }) => bytes),
    "--no-value",
  );
  expect(
    samples.filter((sample, index) => loaded[index].digest_ordered !== digestOf(sample)).map(({ json }) => json),
  ).toEqual([]);
  expect(loaded.flatMap(({ errors }) => errors ?? [])).toEqual([]);
});

test("any double loads as typed, or as the user was told it would", async () => {
  const everyday = fc
    .tuple(fc.nat(), fc.nat(), fc.integer({ min: -20, max: 20 }))
    .map(([a, b, power]) => (a / (b + 1)) * 10 ** power);
  const doubles = await fc.sample(fc.oneof(fc.double({ noNaN: true, noDefaultInfinity: true }), everyday), {
    seed: 5,
    numRuns: 4000,
  });
  const spelled = doubles.map((double) => (Object.is(double, -0) ? "-0.0" : double.toExponential()));
  const { bytes, notes } = set(await envelopeOf('{"all": []}'), "/body/all", `[${spelled}]`);
  const promised = [...doubles];
  for (const { path, message } of notes)
    promised[Number(path.split("/").at(-1))] = Number(/load as (.*)\.$/.exec(message)[1]);
  const canonical = `Dictionary[Variant,Variant](s:616c6c=Array[Variant](${promised.map((double) => `f:${floatBits(double)}`)}))`;
  expect(godotLoads("envelope", [bytes], "--no-value")[0].digest_ordered).toBe(digestOf({ canonical }));
  expect(notes.length).toBeLessThan(doubles.length / 10);
});

test("values that the engine's own writer would lose load as typed", async () => {
  const save = await envelopeOf(
    '{"tiny": 1e-20, "tab": "a\\u000bb", "zero": -0.0, "ids": {"$PackedInt64Array": [9007199254740993, 9223372036854775807, -9223372036854775808]}}',
  );
  expect(godotLoads("envelope", [save.bytes])[0].value).toBe(
    '{"tiny": 1e-20, "tab": "a\\u000bb", "zero": -0.0, "ids": PackedInt64Array(9007199254740993, 9223372036854775807, -9223372036854775808)}',
  );
});

test("migrating gives what the game's own migration gives", async () => {
  const migrated = await Promise.all(
    ["rpg/slot_v1.json", "rpg/slot_v2.json"].map(async (file) => {
      const save = await open(godotSave(file), { entry });
      return (await migrate(save, "latest", new ProjectFolder(undefined))).draft.save.bytes;
    }),
  );
  const theirs = ["rpg/slot_v1_migrated.json", "rpg/slot_v2_migrated.json"].map(godotSave);
  const [first, second, ...expected] = godotLoads("envelope", [...migrated, ...theirs], "--no-value").map(
    ({ file: _, ...line }) => line,
  );
  expect([first, second]).toEqual(expected);
});

test("an edit of any save that loads still loads, and signing mends a wrong checksum", async () => {
  const files = envelopes.filter(
    ({ file, verdict }) => file.startsWith("edited/") && ["ok", "checksum"].includes(verdict) && !/bracket/.test(file),
  );
  const saves = await Promise.all(files.map(({ file }) => open(godotSave(file))));
  const edited = saves.map(
    (save) => patch(save, '[{"op": "add", "path": "/body/note", "value": "née \\"x\\""}]').bytes,
  );
  const loaded = godotLoads("envelope", edited);
  expect(loaded.map(({ verdict }) => verdict)).toEqual(files.map(() => "ok"));
  for (const { value } of loaded) expect(value).toContain('"note": "née \\"x\\""');
});

test("our verdict is the engine's on odd spellings and at the limit of nesting", async () => {
  const withValue = (text) => envelope(`{"args":["s:a",${text}],"type":"Dictionary"}`);
  const nested = (depth, inside) => withValue("[".repeat(depth) + inside + "]".repeat(depth));
  const numbers = ["01", "1.", "-.5", ".5", "+1", "1e", "0x10", "1.e2", "-", "NaN", "inf", "1E+2", "-0", "1.5.2"];
  const files = [
    ...numbers.map((number) => withValue(`{"args":[${number},0],"type":"Vector2"}`)),
    ...[
      "'s:x'",
      '"s:\\x41"',
      '"s:\\/"',
      '"s:\\\'"',
      '"s:\\u12"',
      '"s:\\udc00"',
      "[,]",
      "[null,,]",
      "[null,]",
      "\u0001null",
      "nul",
      "True",
    ].map(withValue),
    ...[1021, 1022, 1023, 1024].flatMap((depth) => [nested(depth, "true"), nested(depth, "")]),
    ...['"3"', "null", "3.9", "4.0", "-1", "true"].map((version) =>
      withValue("null").replace('"version":3', `"version":${version}`),
    ),
  ];
  const theirs = godotLoads("envelope", files, "--no-value").map(({ verdict }) => verdict === "ok");
  const ours = await Promise.all(files.map(async (file) => (await check(file, { entry })).game.state !== "refuses"));
  expect(
    files
      .filter((_, index) => ours[index] !== theirs[index])
      .map((file) => `${file.length} ${file.slice(0, 70)}…${file.slice(-14)}`),
  ).toEqual([]);
});

test("stray bytes stay, and are hashed as the engine decodes them", async () => {
  const strays = await fc.sample(fc.uint8Array({ min: 0x80, minLength: 1, maxLength: 6 }), { seed: 3, numRuns: 300 });
  const [head, tail] = envelope('{"args":["s:name","s:@","s:gold","i:1"],"type":"Dictionary"}').split("@");
  const saves = await Promise.all(
    strays.map((stray) => open(Buffer.concat([Buffer.from(head), stray, Buffer.from(tail)]))),
  );
  const edited = saves.map((save) => set(save, "/body/gold", "2"));
  expect(
    edited.every(({ bytes, reopened }, index) => bytes.includes(strays[index]) && get(reopened, "/body/gold") === "2"),
  ).toBe(true);
  const verdicts = godotLoads(
    "envelope",
    edited.map(({ bytes }) => bytes),
    "--no-value",
  ).map(({ verdict }) => verdict);
  expect(strays.filter((_, index) => verdicts[index] !== "ok")).toEqual([]);
});
