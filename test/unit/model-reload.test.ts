import { expect, test } from "vitest";
import { edit } from "../../src/core/model/edit";
import { helpAt } from "../../src/core/model/help";
import { Model } from "../../src/core/model/model";
import { reload } from "../../src/core/model/reload";
import { parsePath } from "../../src/core/patch/path";
import { inlineJson } from "../../src/core/readable/format";
import { unityManifest, unitySave } from "../support/corpus";
import { learned, parse, patched, sourcesOf, typedAt } from "../support/model";

const sources = sourcesOf("unity");
const checksumAt = ["Meta", "Checksum"];
const { model } = await learned(sources, [unitySave("saves/slot_1.json")], { checksumAt });
const game = { model, runtime: "mono" };
const rootOf = (file) => parse(unitySave(file)).root;

test.each([
  ["readings/nulls.json", {}, "compact", "null"],
  ["readings/omit.json", { nulls: "ignore" }, "compact", "omit"],
  ["readings/indented.json", { nulls: "ignore" }, "indented", "null"],
  ["readings/indented_crlf.json", { nulls: "ignore" }, "indented-crlf", "null"],
])("%s shows its own settings and signed text", async (save, settings, layout, as) => {
  const { file, hashed } = await learned(sources, [unitySave(save)], { checksumAt });
  expect([file.root, file.settings, hashed]).toEqual(["SaveData", settings, { layout, blank: { at: checksumAt, as } }]);
});

test("a save that verifies only on the other runtime is pointed out", async () => {
  const saves = ["saves/slot_1.json", "runtime/dotnet_played.json", "versions/v1_steel.json"].map(unitySave);
  const { file, outcomes, suggestedRuntime } = await learned(sources, saves, { checksumAt });
  expect([file.settings, suggestedRuntime]).toEqual([{ nulls: "ignore" }, "dotnet"]);
  expect(outcomes).toMatchObject([
    { verifiesOn: "mono" },
    { verifiesOn: "dotnet" },
    { problem: { path: "/Stats/DistanceTraveled" } },
  ]);
});

test("a list that a constructor fills is predicted to grow", async () => {
  const learnt = await learned(sources, [unitySave("saves/slot_1.json")], { root: "PrefilledSaveData" });
  const loaded = reload(
    { model: new Model({ ...learnt.file, settings: model.file.settings }), runtime: "mono" },
    rootOf("self-rejected/prefilled_list.json"),
  );
  expect(loaded.firstDifference().path).toMatch(/^\/Player\/UnlockedForms\//);
});

test.each(["type_auto", "type_all", "refs", "vector_properties"])(
  "graph/%s is written again as it is",
  async (name) => {
    const save = unitySave(`graph/${name}.json`);
    const runtime = unityManifest.find(({ file }) => file === `graph/${name}.json`).writtenOn;
    const { model, file } = await learned(sources, [save], { runtime });
    const text = reload({ model, runtime }, parse(save).root).text({
      layout: save.includes("\n") ? "indented" : "compact",
    });
    expect([file.root, text.toString()]).toEqual(["Party", save.toString()]);
  },
);

test("numbers.json is reproduced", () => {
  const rows = JSON.parse(unitySave("numbers.json").toString());
  const spell = ({ type, typed }, runtime) => {
    const list = new Model({
      format: 1,
      root: `List<${type}>`,
      settings: {},
      unmodelled: [],
      types: {},
      fingerprint: {},
    });
    const result = reload({ model: list, runtime }, parse(`[${typed}]`).root);
    return result.readable ? result.text().toString().slice(1, -1) : "error";
  };
  expect(rows.map((row) => ({ ...row, dotnet: spell(row, "dotnet"), mono: spell(row, "mono") }))).toEqual(rows);
});

test.each([
  ["versions/v1_steel.json", "/Stats/DistanceTraveled", "The game adds this on loading, as 0.0."],
  ["resigned/int_for_float.json", /^\/Player\/Pos/, /^The game writes \S+\.0 where the file has/],
  ["resigned/unknown_member.json", /./, "The game does not write this member under this name."],
  ["resigned/members_reordered.json", /./, "The game writes this member in another position."],
])("the first difference in %s is named", (file, path, message) => {
  const difference = reload(game, rootOf(file)).firstDifference();
  expect(difference.path).toMatch(path);
  expect(difference.message).toMatch(message);
});

test("a reformatted save has no difference, and an unreadable one says where and why", () => {
  expect(reload(game, rootOf("edited/pretty.json")).firstDifference()).toBeUndefined();
  expect(reload(game, rootOf("edited/float_for_int.json")).problem).toMatchObject({
    path: expect.stringMatching(/^\/Player\//),
    message: expect.stringContaining("C# type int"),
  });
});

test("a missing list is warned of, but not a class that good saves lack too", () => {
  const { warnings } = reload(game, rootOf("versions/v2_steel.json"));
  expect(warnings.filter(({ severity }) => severity === "warning").map(({ path }) => path)).toEqual([
    "/Inventory/FavoriteSlots",
  ]);
});

test("an edit is respelled with a note, and nothing else changes", () => {
  const text = unitySave("edited/unknown_member.json").toString();
  const parsed = parse(text);
  const { root, notes } = edit(game, parsed.root, typedAt(parsed.root, "/Meta/Playtime", "3725.4167"));
  expect(notes).toEqual([{ severity: "info", path: "/Meta/Playtime", message: "3725.4167 is stored as 3725.41675." }]);
  expect(parsed.write(root).toString()).toBe(text.replace(/(?<="Playtime":)[^,]+/, "3725.41675"));
});

test("a migration's new members take their declared place, and its unknown ones stay", () => {
  const parsed = parse(unitySave("versions/v1_steel.json"));
  const after = patched(
    parsed.root,
    '[{"op": "add", "path": "/Stats/DistanceTraveled", "value": 0}, {"op": "add", "path": "/Stats/Later", "value": 1}]',
  );
  const { root, refusals, reloaded } = edit(game, parsed.root, after, { migration: true });
  expect(refusals).toEqual([]);
  expect(parsed.write(root).toString()).toMatch(/"Deaths":\d+,"DistanceTraveled":0\.0,"DamageDealt":[^,]+,"Later":1}/);
  expect(reloaded.text().toString()).not.toContain("Later");
});

test("an unreadable file can be mended one value at a time", () => {
  const broken = typedAt(typedAt(rootOf("saves/slot_1.json"), "/Player/Currency", "1.5"), "/Stats/Kills", "1.5");
  const { refusals, notes } = edit(game, broken, typedAt(broken, "/Player/Currency", "2"));
  expect([refusals, notes.map(({ path }) => path)]).toEqual([[], ["/Stats/Kills"]]);
});

test("help gives types, enum names, missing members and new items", () => {
  const root = rootOf("saves/slot_1.json");
  const at = (pointer) => helpAt(game, root, parsePath(pointer));
  const shown = (offers) => offers.map(({ name, value }) => `${name} ${inlineJson(value)}`);
  expect(
    ["/Map/Pins", "/Shops/PurchaseCounts/204", "/Player/PosX", "/Nothing"].map((pointer) => at(pointer)?.type),
  ).toEqual(["List<MapPin>", "int", "float", undefined]);
  expect(at("/Player/ActiveForm").enum.names[2]).toEqual({ name: "Ember", value: "2" });
  expect(shown(at("").missingMembers())).toEqual(['NGPlus {"Cycle": 0, "EnemyScale": 1.0, "CarriedItems": []}']);
  expect(shown(at("/Map/Pins").newItems())).toEqual(['MapPin {"X": 0.0, "Y": 0.0}']);
  expect(shown(at("/Quests/States").newItems())).toEqual(['QuestState {"Status": "Unknown"}']);
});

test("removing an object that others refer to is pointed out", async () => {
  const save = unitySave("graph/refs.json");
  const { root } = parse(save);
  const { model } = await learned(sources, [save]);
  const { notes } = edit({ model, runtime: "mono" }, root, typedAt(root, "/Stash/0", null));
  expect(notes).toMatchObject([{ path: "/Heroes/0/Held", message: expect.stringContaining("loads it as null") }]);
});
