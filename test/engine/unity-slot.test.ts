import * as fc from "fast-check";
import { expect, test } from "vitest";
import { migrate } from "../../src/core/migration/migrate";
import { attempt, SaveError } from "../../src/core/problem";
import { draftOf } from "../../src/core/save/write";
import { ProjectFolder } from "../../src/disk/project";
import { UNITY_KEY, UNITY_PROFILE, unityManifest, unitySave } from "../support/corpus";
import { dotnetLoads, monoLoads } from "../support/referees";
import { entryOf, open, patch, set } from "../support/saves";

const key = UNITY_KEY;
const steelSoul = () => open(unitySave("saves/slot_1.json"), { key });

test.each(["slot", "slot-nulls", "slot-omit", "slot-indented", "slot-indented-crlf"])(
  "a safe edit of any %s save that verifies is accepted on Mono",
  async (format) => {
    const files = unityManifest.filter((row) => row.format === format && row.key === key && row.mono.verdict === "ok");
    const saves = await Promise.all(files.map(({ file }) => open(unitySave(file), { key })));
    const drafts = saves
      .filter(({ seal }) => seal.state === "match")
      .map((save) => set(save, "/Player/Currency", "99999"));
    expect(drafts.length).toBeGreaterThan(0);
    expect(drafts.flatMap(({ concerns }) => concerns)).toEqual([]);
    const loaded = monoLoads(
      format,
      drafts.map(({ bytes }) => bytes),
    );
    expect(loaded.map(({ verdict, value }) => [verdict, value.Player.Currency])).toEqual(
      drafts.map(() => ["ok", 99999]),
    );
  },
);

test("of the fifty hand edits, none that is written without a warning is rejected", async () => {
  const save = await steelSoul();
  const drafts = JSON.parse(unitySave("edits.json").toString())
    .map(({ pointer, typed }) => {
      const operation = typed === null ? '"op": "remove"' : `"op": "add", "value": ${typed}`;
      return attempt(() => patch(save, `[{${operation}, "path": "${pointer}"}]`));
    })
    .filter((draft) => !(draft instanceof SaveError) && draft.concerns.length === 0);
  expect(drafts.length).toBeGreaterThanOrEqual(9);
  for (const loads of [monoLoads, dotnetLoads]) {
    expect(
      loads(
        "slot",
        drafts.map(({ bytes }) => bytes),
      ).map(({ verdict }) => verdict),
    ).toEqual(drafts.map(() => "ok"));
  }
});

test("no random edit that is written without a warning is rejected on Mono", async () => {
  const save = await steelSoul();
  const leaves = (value, path) =>
    value && typeof value === "object"
      ? Object.entries(value).flatMap(([name, child]) => leaves(child, `${path}/${name}`))
      : [[path, value]];
  const values = {
    number: fc.oneof(
      fc
        .integer({ min: -999999, max: 999999 })
        .chain((digits) => fc.constantFrom(1, 10, 100, 1000, 1e4).map((scale) => digits / scale)),
      fc.integer(),
      fc.constantFrom(0, 2 ** 31, 1e7, 9999990, 0.001, 1e20),
    ),
    string: fc.oneof(
      fc.string({ unit: "binary" }),
      fc.string(),
      fc.constantFrom("Done", "marsh_gate", "2026-07-01T08:00:00.50Z", "/Date(5)/", "\u2028"),
    ),
    boolean: fc.boolean(),
    object: fc.constant(1),
  };
  const edit = fc
    .constantFrom(...leaves(JSON.parse(save.bytes.toString()), "").filter(([path]) => !/Checksum|Version/.test(path)))
    .chain(([path, old]) => values[typeof old].map((value) => [path, JSON.stringify(value)]));
  const silent = (await fc.sample(edit, { seed: 7, numRuns: 3000 }))
    .map(([path, json]) => ({ edit: `${path} = ${json}`, draft: attempt(() => set(save, path, json)) }))
    .filter(({ draft }) => !(draft instanceof SaveError) && draft.concerns.length === 0);
  expect(silent.length).toBeGreaterThan(800);
  const loaded = monoLoads(
    "slot",
    silent.map(({ draft }) => draft.bytes),
  );
  expect(silent.filter((_, index) => loaded[index].verdict !== "ok").map(({ edit }) => edit)).toEqual([]);
});

test("declared migrations bring forward even the Steel Soul save that the game cannot", async () => {
  const names = ["v1_steel", "v1_normal", "v2_steel", "v2_normal"];
  const saves = await Promise.all(
    names.map((name) => open(unitySave(`versions/${name}.json`), { key, entry: entryOf(UNITY_PROFILE) })),
  );
  const migrated = await Promise.all(
    saves.map(async (save) => (await migrate(save, "latest", new ProjectFolder(undefined))).draft.save.bytes),
  );
  expect(monoLoads("slot", migrated).map(({ verdict }) => verdict)).toEqual(names.map(() => "ok"));
  expect(migrated.map(String)).toEqual(names.map((name) => String(unitySave(`versions/${name}.migrated.json`))));
});

test("signing a hand-edited save follows the reading that its backup verifies under", async () => {
  const good = unitySave("readings/omit.json");
  const damaged = await open(good.toString().replace('"Currency":1250', '"Currency":5'), {
    key,
    neighbours: () => [good],
  });
  expect(monoLoads("slot-omit", [draftOf(damaged, damaged.root, true).save.bytes])[0].verdict).toBe("ok");
});

test("signing puts a deleted checksum back where the game has it", async () => {
  const save = await open(unitySave("edited/checksum_deleted.json"), { key });
  expect(monoLoads("slot", [draftOf(save, save.root, true).save.bytes])[0].verdict).toBe("ok");
});
