import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { migrate } from "../../src/core/migration/migrate";
import { Model } from "../../src/core/model/model";
import { reload } from "../../src/core/model/reload";
import { firstRespelling } from "../../src/core/save/loading";
import { ProjectFolder } from "../../src/disk/project";
import { REFERENCE, UNITY_PROFILE, unityManifest, unitySave } from "../support/corpus";
import { parse, setUp, tokenAt, typeInto } from "../support/model";
import { dice, randomEdit, randomNumber } from "../support/random-edits";
import { dotnetLoads, monoLoads } from "../support/referees";
import { check, open, patch } from "../support/saves";

const LOADS = { mono: monoLoads, dotnet: dotnetLoads };
const slot = { "slot_1.json": unitySave("saves/slot_1.json") };
const games = {
  mono: await setUp("unity", slot, { files: { "savewright.json": UNITY_PROFILE } }),
  dotnet: await setUp("unity", slot, { files: { "savewright.json": UNITY_PROFILE }, args: ["--runtime", "dotnet"] }),
};
const GAME = { ok: "loads", warn: "warns", refused: "refuses", unreadable: "refuses", newer: "refuses" };

test.each(["mono", "dotnet"])("the verdict on every slot file is the referee's on %s", async (runtime) => {
  const rows = unityManifest.filter(({ format }) => format === "slot");
  expect(rows.length).toBeGreaterThan(80);
  const verdictOn = async ({ file, key }) =>
    (await check(unitySave(file), { ...games[runtime].options, key })).game.state;
  expect(await Promise.all(rows.map(async (row) => [row.file, await verdictOn(row)]))).toEqual(
    rows.map((row) => [row.file, GAME[(runtime === "mono" ? row.mono : row).verdict]]),
  );
});

test("a signed version 1 Steel Soul save matches, is refused for the member that loading adds, and migrates", async () => {
  const { options } = games.mono;
  const old = unitySave("versions/v1_steel.json");
  expect(await check(old, options)).toMatchObject({
    checksum: { state: "match" },
    game: { state: "refuses", cause: /\/Stats\/DistanceTraveled: The game adds this on loading/ },
  });
  const step = async (save) => (await migrate(save, "next", new ProjectFolder(undefined))).draft;
  const second = await step(await open(old, options));
  const third = await step(second.reopened);
  expect([...second.concerns, ...third.concerns]).toEqual([]);
  expect(monoLoads("slot", [second.save.bytes, third.save.bytes]).map(({ verdict }) => verdict)).toEqual(["ok", "ok"]);
  expect(third.save.bytes.toString()).toBe(unitySave("versions/v1_steel.migrated.json").toString());
});

test("lowering the version is no migration, so an unreadable value is still refused", async () => {
  const save = await open(unitySave("saves/slot_1.json"), games.mono.options);
  const operations = [
    { op: "replace", path: "/Meta/Version", value: 2 },
    { op: "replace", path: "/Player/Currency", value: "many" },
  ];
  expect(() => patch(save, JSON.stringify(operations))).toThrow(/game cannot read/);
});

test.each(["mono", "dotnet"])(
  "each of the fifty hand edits is accepted on %s with the listed value, or rightly refused",
  async (runtime) => {
    const save = await open(unitySave("saves/slot_1.json"), games[runtime].options);
    const results = JSON.parse(unitySave("edits.json").toString()).map((row) => {
      // Octal and a bare NaN are not JSON, so a person types them as the number and the string that they mean.
      const typed = { "010": "8", NaN: '{"$float": "nan"}' }[row.typed] ?? row.typed;
      const result = typeInto(save, row.pointer, typed);
      return { row, ...result, objection: result.refusal ?? result.concerns[0] };
    });
    const refused = results.filter(({ objection }) => objection);
    expect(refused.map(({ row, objection }) => [row.typed, objection.message.split(/[.:] /)[0]])).toEqual([
      ["500.0", "The game cannot read the file"],
      ["1e3", "The game cannot read the file"],
      ["2147483648", "The game cannot read the file"],
      ["2.5", "The value 2.5 does not fit the C# type long"],
      ['"Done"', "The game cannot read the file"],
      ['{"y":2,"RoomId":"m3","Colour":"red"}', "MapPin has no such member, so the game would drop it"],
      ["true", "PlayerSaveData has no such member, so the game would drop it"],
    ]);

    const written = results.filter(({ objection }) => !objection);
    const verdicts = LOADS[runtime](
      "slot",
      written.map(({ bytes }) => bytes),
      "--hashed",
    );
    for (const [index, { row, bytes }] of written.entries()) {
      const { verdict, hashed: text } = verdicts[index];
      const listed = row[runtime].text;
      expect([row.typed, verdict, tokenAt(text, row.readBack), tokenAt(bytes, row.readBack)]).toEqual([
        row.typed,
        "ok",
        listed,
        listed,
      ]);
    }
  },
);

test.each([
  ["mono", 1000],
  ["dotnet", 300],
])("on %s, %i random edits are all accepted, and stored as the game writes them", async (runtime, count) => {
  const [{ game, options }, random] = [games[runtime], dice(5)];
  const starts = ["saves/slot_1.json", "features/dlc.json", "features/ng_plus.json", `runtime/${runtime}_played.json`];
  const edits = [];
  let save = await open(unitySave(starts[0]), options);
  while (edits.length < count) {
    if (edits.length % 25 === 0) save = await open(unitySave(random.pick(starts)), options);
    const [pointer, typed] = randomEdit(game, save.root, random, {
      wildness: 0.1,
      spares: /^\/Meta(\/Version|\/Checksum)?$/,
    });
    const result = typeInto(save, pointer, typed);
    if (result.refusal) expect(result.refusal.message).toMatch(/game cannot read|keeps its type/);
    if (result.refusal || result.concerns.length) continue;
    edits.push({ ...result, pointer, typed });
    save = result.reopened;
  }
  const verdicts = LOADS[runtime](
    "slot",
    edits.map(({ bytes }) => bytes),
  );
  expect(
    edits.filter((_, index) => verdicts[index].verdict !== "ok").map(({ pointer, typed }) => [pointer, typed]),
  ).toEqual([]);
  expect(edits.filter(({ reopened }) => !firstRespelling(reopened)).length).toBeGreaterThan(0.9 * count);
});

const TYPES = ["float", "double", "decimal", "long"];
const POWERS = [...Array.from({ length: 277 }, (_, index) => 2 ** (index - 149)), 2 ** -958].map(String);

test.each(
  TYPES.flatMap((type) => [
    ["mono", type],
    ["dotnet", type],
  ]),
)("%s spells random numbers in a %s as predicted", (runtime, type) => {
  const random = dice(11);
  const typed = [...POWERS, ...Array.from({ length: 2000 }, () => randomNumber(random))];
  const ask = (lines) =>
    execFileSync(join(REFERENCE, "games/unity/referee"), ["--runtime", runtime, "spell", type], {
      input: lines.join("\n"),
      encoding: "utf8",
    })
      .trim()
      .split(/\r?\n/);
  const list = new Model({
    format: 1,
    root: `List<${type}>`,
    settings: {},
    unmodelled: [],
    types: {},
    fingerprint: {},
  });
  const predict = (text) => {
    const result = reload({ model: list, runtime }, parse(`[${text}]`).root);
    return !result.readable ? "error" : result.text().toString().slice(1, -1);
  };
  // The game's own spellings and their neighbours go through the byte-level shortcut.
  const own = typed.map(predict).filter((text) => /^-?\d/.test(text));
  const lines = [
    ...typed,
    ...own,
    ...own.map((text) => text.replace(/(?<=\.\d*)\d$/, (digit) => (Number(digit) + 1) % 10)),
  ];
  const answers = ask(lines);
  expect(
    lines
      .map((text, index) => [text, predict(text), answers[index]])
      .filter(([, ours, theirs]) => ours !== theirs)
      .slice(0, 10),
  ).toEqual([]);
});
