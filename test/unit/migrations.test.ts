import { describe, expect, test } from "vitest";
import { stepLines } from "../../src/core/migration/declare";
import { draftStep, emptyStep } from "../../src/core/migration/draft";
import { migrate } from "../../src/core/migration/migrate";
import { globFor, isMigratedCopy, migratedName, originalName } from "../../src/core/profile/names";
import { profileErrors } from "../../src/core/profile/parse";
import { declareStep } from "../../src/disk/declare-step";
import { ProjectFolder } from "../../src/disk/project";
import { UNITY_KEY, unitySave } from "../support/corpus";
import { check, entryOf, open } from "../support/saves";

const profile = (entry) => JSON.stringify({ saves: [{ files: ["*"], ...entry }] }, null, 1);
const chain = (...versions) => versions.slice(1).map((to, index) => ({ from: versions[index], to, patch: [] }));
async function migrated(text, entry, goal = "latest") {
  return migrate(await open(text, { entry: entryOf(profile(entry)) }), goal, new ProjectFolder(undefined));
}

describe("versions", () => {
  const dotted = { version: { at: "/v", current: "1.10.0" }, migrations: chain("1.2", "1.9", "1.10.0") };
  const listed = {
    version: { at: "/v", order: ["demo", "beta", "1.0"], default: "demo" },
    migrations: chain("demo", "beta", "1.0"),
  };

  test.each([
    ['{"v":"1.2.0"}', dotted, "latest", '{"v":"1.10.0"}'],
    ['{"v":"1.2"}', dotted, "1.9", '{"v":"1.9"}'],
    ['{"a":1}', listed, "next", '{"a":1,"v":"beta"}'],
    ['{"v":"beta"}', listed, "latest", '{"v":"1.0"}'],
    ['{"v":"1"}', { version: { at: "/v" }, migrations: chain(1, 2) }, "2", '{"v":"2"}'],
    ['{"v":1.0}', { version: { at: "/v" }, migrations: chain(1, 1.25, 1.3) }, "1.25", '{"v":1.25}'],
    ["[1,5]", { version: { at: "/0" }, migrations: chain(1, 2) }, "next", "[2,5]"],
  ])("%s goes forward and keeps its type", async (text, entry, goal, expected) => {
    expect(String((await migrated(text, entry, goal)).draft.save.bytes)).toBe(expected);
  });

  test("a newer or unknown version is refused", async () => {
    await expect(migrated('{"v":"1.11"}', dotted)).rejects.toThrow("Version 1.11 is newer than the game's 1.10.0");
    await expect(migrated('{"v":"rc"}', listed)).rejects.toThrow('"rc" is no version that the profile knows');
    expect((await check('{"v":"1.11"}', { entry: entryOf(profile(dotted)) })).game.state).toBe("refuses");
  });

  test.each([
    ["slot.v1.2.json", "1.10.0", "slot.v1.10.0.json", "slot.json"],
    ["slot", "1.2", "slot.v1_2", "slot"],
    ["a.sav.bak", "../rc 1", "a.v-___rc_1.sav.bak", "a.sav"],
  ])("%s at version %s is named %s", (source, version, name, original) => {
    expect([migratedName(source, version), originalName(name), isMigratedCopy(name)]).toEqual([name, original, true]);
  });

  test("every fault of a profile is found, with its line", () => {
    const migrations = [
      ...chain(1, 2),
      { from: 3, to: 4, script: "gone.js" },
      { from: 4, to: 5, command: ["game {in}"] },
      { from: 5, to: 7 },
    ];
    const text = profile({ version: { current: 6 }, migrations });
    const found = profileErrors(text, () => false).map(({ reason, position }) => [
      text.split("\n")[position.line - 1].trim(),
      reason,
    ]);
    expect(found).toEqual([
      ['"to": 2,', "no step leads on from version 2"],
      ['"to": 7', "the step goes past the current version, 6"],
      ['"command": [', "the command is not given the save"],
      ["{", 'a step has exactly one of "patch", "script" and "command"'],
      ['"script": "gone.js"', "there is no gone.js"],
    ]);
  });
});

test.each([
  [{ path: "/bag/*/n", type: "int" }, "/bag/1/n"],
  [{ path: "/bag/*/n", type: "number" }, undefined],
  [{ path: "/bag/*/n", equalsOld: "/bag/*/n" }, "/bag/2/n"],
  [{ path: "/bag", exists: false }, "/bag"],
  [{ path: "/chest/*" }, "/chest/*"],
])("the assertion %j breaks at %s", async (assertion, path) => {
  const migrations = [{ from: 1, to: 2, patch: [{ op: "remove", path: "/bag/2" }] }];
  const entry = { version: { at: "/v" }, migrations, afterMigration: { assert: [assertion] } };
  expect((await migrated('{"v":1,"bag":[{"n":1},{"n":2.0},{"n":3}]}', entry)).broken[0]?.path).toBe(path);
});

describe("a draft", () => {
  const operations = (step) =>
    stepLines(step)
      .slice(4, -2)
      .map((line) =>
        Object.values(JSON.parse(line.replace(/,$/, "")))
          .map((part) => (typeof part === "string" ? part : JSON.stringify(part)))
          .join(" "),
      );
  const draft = async (old, recent) =>
    draftStep(await open(`{"version":1,${old}}`), await open(`{"version":2,${recent}}`));

  test.each([
    ['"coins":5,"a":1', '"gold":5,"silver":0,"a":1', ["move /coins /gold a", "default /silver 0 a"]],
    [
      '"bag":[{"id":"a","count":2},{"id":"b","count":1}]',
      '"items":[{"id":"a","amount":2,"worn":false},{"id":"b","amount":1,"worn":false}]',
      ["move /bag /items", "move /items/*/count /items/*/amount", "default /items/*/worn false"],
    ],
    ['"hp":7,"mp":3', '"stats":{"hp":7,"mp":3}', ["default /stats {}", "move /hp /stats/hp", "move /mp /stats/mp"]],
    ['"stats":{"hp":7}', '"hp":7', ["move /stats/hp /hp", "remove /stats"]],
    ['"level":"4","debug":true', '"level":4', ["convert /level int", "remove /debug"]],
    [
      '"quests":{"a":{"step":1},"b":{"step":2}}',
      '"quests":{"a":{"stage":1},"b":{"stage":2}}',
      ["move /quests/*/step /quests/*/stage"],
    ],
    ['"legacy":12', '"silver":0', ["default /silver 0", "remove /legacy"]],
  ])("from %s to %s", async (old, recent, expected) => {
    const step = await draft(old, recent);
    expect(operations(step)).toEqual(expected);
    expect(step.findings[0]).toBe("Run on the old save, it gives exactly the new one.");
  });

  test("leaves what play changed, and says what it guessed", async () => {
    const step = await draft('"coins":5,"name":"A"', '"gold":90,"name":"B"');
    expect([operations(step), step.findings]).toEqual([
      ["move /coins /gold name"],
      [expect.stringMatching(/2 differences.*\/gold, \/name/), "The move of /coins to /gold is a guess."],
    ]);
  });

  test("calls a choice between equal values a guess", async () => {
    const { findings } = await draft('"hp":100,"mp":100', '"stats":{"mana":100,"health":100}');
    expect(findings.filter((finding) => finding.endsWith("is a guess."))).toHaveLength(2);
  });

  test("puts a C# member in its declared place, with its spelling", async () => {
    const [old, recent] = await Promise.all(
      ["v1_steel", "v1_steel.migrated"].map((name) => open(unitySave(`versions/${name}.json`), { key: UNITY_KEY })),
    );
    expect(stepLines(draftStep(old, recent)).join("\n")).toContain(
      '"path": "/Stats/DistanceTraveled", "value": 0.0, "before": "DamageDealt"',
    );
  });

  test("goes into a profile without disturbing it", async () => {
    const text = '{"saves": [{\n  "files": ["*.sav"], // ours\n  "version": {"at": "/version", "current": 1}\n}]}';
    const save = await open('{"version":1}', { entry: entryOf(text) });
    const declared = (await declareStep("savewright.json", text, "a.sav", emptyStep(save))).text;
    expect(declared).toContain("// ours");
    expect(entryOf(declared)).toMatchObject({ version: { current: 2 }, migrations: [{ from: 1, to: 2, patch: [] }] });
  });
});

test("a default for every item skips an empty slot", async () => {
  const migrations = [{ from: 1, to: 2, patch: [{ op: "default", path: "/bag/*/worn", value: false }] }];
  const { draft } = await migrated('{"v":1,"bag":[{},null]}', { version: { at: "/v" }, migrations });
  expect(String(draft.save.bytes)).toBe('{"v":2,"bag":[{"worn":false},null]}');
});

test("a draft does not take two names in another script for one", async () => {
  const [old, recent] = [await open('{"version":1,"金币":500}'), await open('{"version":2,"难度":0}')];
  expect(draftStep(old, recent).patch.map(({ op }) => op)).toEqual(["default", "remove"]);
});

test.each([
  ["save.1.dat", "save.*.dat"],
  ["slot_12.es3.bak", "slot_*.es3"],
  ["save[1].v2.json", "save\\[*\\].json"],
])("the saves like %s are %s", (name, glob) => {
  expect(globFor(name)).toBe(glob);
});

test("a version in a Windows folder's name is not the save's", () => {
  expect(originalName("D:\\Game.v1.0\\slot1")).toBe("D:\\Game.v1.0\\slot1");
});
