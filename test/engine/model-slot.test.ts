import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Model } from "../../src/core/model/model";
import { reload } from "../../src/core/model/reload";
import { REFERENCE, unitySave } from "../support/corpus";
import { learned, parse, signedEdit, sourcesOf, tokenAt, typedAt } from "../support/model";
import { dice, randomEdit, randomNumber } from "../support/random-edits";
import { dotnetLoads, monoLoads } from "../support/referees";

const LOADS = { mono: monoLoads, dotnet: dotnetLoads };
const { model, hashed } = await learned(sourcesOf("unity"), [unitySave("saves/slot_1.json")], {
  checksumAt: ["Meta", "Checksum"],
});

test.each(["mono", "dotnet"])(
  "each of the fifty hand edits is accepted on %s with the listed value, or rightly refused",
  (runtime) => {
    const parsed = parse(unitySave("saves/slot_1.json"));
    const results = JSON.parse(unitySave("edits.json").toString()).map((row) => {
      // Octal and a bare NaN are not JSON, so a person types them as the number and the string that they mean.
      const typed = { "010": "8", NaN: '{"$float": "nan"}' }[row.typed] ?? row.typed;
      return { row, ...signedEdit({ model, runtime }, hashed, parsed, typedAt(parsed.root, row.pointer, typed)) };
    });
    const refused = results.filter(({ bytes }) => !bytes);
    expect(refused.map(({ row, refusals }) => [row.typed, refusals[0].message.split(/[.:] /)[0]])).toEqual([
      ["500.0", "The game cannot read the file"],
      ["1e3", "The game cannot read the file"],
      ["2147483648", "The game cannot read the file"],
      ["2.5", "The value 2.5 does not fit the C# type long"],
      ['"Done"', "The game cannot read the file"],
      ['{"y":2,"RoomId":"m3","Colour":"red"}', "MapPin has no such member, so the game would drop it"],
      ["true", "PlayerSaveData has no such member, so the game would drop it"],
    ]);

    const written = results.filter(({ bytes }) => bytes);
    const verdicts = LOADS[runtime](
      "slot",
      written.map(({ bytes }) => bytes),
      "--hashed",
    );
    for (const [index, { row, bytes, unconfirmed }] of written.entries()) {
      const { verdict, hashed: text } = verdicts[index];
      const listed = row[runtime].text;
      expect([row.typed, verdict, tokenAt(text, row.readBack), tokenAt(bytes, row.readBack), unconfirmed]).toEqual([
        row.typed,
        "ok",
        listed,
        listed,
        [],
      ]);
    }
  },
);

test.each([
  ["mono", 1000],
  ["dotnet", 300],
])("on %s, %i random edits are all accepted, and stored as the game writes them", (runtime, count) => {
  const [game, random] = [{ model, runtime }, dice(5)];
  const starts = ["saves/slot_1.json", "features/dlc.json", "features/ng_plus.json", `runtime/${runtime}_played.json`];
  const edits = [];
  let parsed = parse(unitySave(starts[0]));
  while (edits.length < count) {
    if (edits.length % 25 === 0) parsed = parse(unitySave(random.pick(starts)));
    const [pointer, typed] = randomEdit(game, parsed.root, random, {
      wildness: 0.1,
      spares: /^\/Meta(\/Version|\/Checksum)?$/,
    });
    const result = signedEdit(game, hashed, parsed, typedAt(parsed.root, pointer, typed));
    if (!result.bytes) continue;
    edits.push({ ...result, pointer, typed });
    parsed = parse(result.bytes);
  }
  const verdicts = LOADS[runtime](
    "slot",
    edits.map(({ bytes }) => bytes),
  );
  expect(
    edits.filter((_, index) => verdicts[index].verdict !== "ok").map(({ pointer, typed }) => [pointer, typed]),
  ).toEqual([]);
  expect(edits.filter(({ reloaded }) => !reloaded.firstDifference()).length).toBeGreaterThan(0.9 * count);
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
