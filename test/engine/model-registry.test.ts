import { expect, test } from "vitest";
import { edit } from "../../src/core/model/edit";
import { helpAt } from "../../src/core/model/help";
import {
  counterpartIn,
  entitiesOf,
  isChangedOnly,
  modelsOf,
  overlay,
  registryProblems,
  reset,
  toChangedOnly,
  toFull,
} from "../../src/core/model/registry";
import { reload } from "../../src/core/model/reload";
import { parsePath } from "../../src/core/patch/path";
import { unityPath, unitySave } from "../support/corpus";
import { learned, parse, sourcesOf, typedAt } from "../support/model";
import { monoLoads } from "../support/referees";

const classes = { health: "HealthModel", body: "BodyModel", bag: "BagModel", door: "DoorModel", note: "NoteModel" };
const registry = {
  entities: "/Entities",
  id: "Id",
  models: "Models",
  type: "Type",
  data: "Data",
  changedOnly: "/ChangedOnly",
  classes,
};
const [initial, changed, full] = ["initial", "changed", "full"].map((name) =>
  parse(unitySave(`registry/${name}.json`)),
);
const shown = overlay(registry, initial.root, changed.root);
const plain = (root) => JSON.parse(changed.write(root).toString());
const loadedOverInitial = (root) =>
  monoLoads("registry", [changed.write(root)], "--initial", unityPath("registry/initial.json"))[0].value;

test("a changed-only save is laid over the initial state as the game lays it", () => {
  expect([changed.root, full.root].map((root) => isChangedOnly(registry, root))).toEqual([true, false]);
  expect(plain(toFull(registry, initial.root, changed.root))).toEqual(loadedOverInitial(changed.root));
  const [player] = entitiesOf(registry, shown);
  expect([player.id, modelsOf(registry, player).map(({ id }) => id)]).toEqual(["player", ["body", "bag"]]);
});

test("a full save is cut down to the game's own changed-only one, and an unedited overlay to the same bytes", () => {
  expect(plain(toChangedOnly(registry, initial.root, full.root))).toEqual(plain(changed.root));
  expect(changed.write(toChangedOnly(registry, initial.root, shown, changed.root))).toEqual(
    unitySave("registry/changed.json"),
  );
});

test("an edit of a model that was not saved adds that model whole", () => {
  const edited = typedAt(shown, "/Entities/1/Models/0/Data/HealthCurrent", "1");
  const stored = toChangedOnly(registry, initial.root, edited, changed.root);
  expect(plain(stored).Entities.at(-1)).toMatchObject({
    Id: "guard_1",
    Models: [{ Type: "body", Data: { HealthMax: 60 } }],
  });
  expect(loadedOverInitial(stored).Entities).toEqual(plain(edited).Entities);
  expect(() => toChangedOnly(registry, initial.root, typedAt(shown, "/Entities/1", null))).toThrow(/guard_1 is gone/);
});

test("a reset respawns one entity or all, and each value has its initial counterpart", () => {
  const idsAfter = (id) =>
    plain(toChangedOnly(registry, initial.root, reset(registry, shown, initial.root, id))).Entities.map(({ Id }) => Id);
  expect([idsAfter("player"), idsAfter("dropped_crate_7"), idsAfter(undefined)]).toEqual([
    ["gate", "dropped_crate_7"],
    ["player", "gate"],
    [],
  ]);
  expect(counterpartIn(registry, initial.root, changed.root, parsePath("/Entities/1/Models/0/Data/Open")).value).toBe(
    false,
  );
});

test("an unregistered type id and a repeated entity id are problems at their paths", () => {
  const broken = typedAt(typedAt(changed.root, "/Entities/1/Id", '"player"'), "/Entities/0/Models/1/Type", '"bog"');
  expect(registryProblems(registry, changed.root)).toEqual([]);
  expect(registryProblems(registry, broken).map(({ path, message }) => [path, message.split(". ")[1]])).toEqual([
    ["/Entities/1/Id", "Keep one of them."],
    ["/Entities/0/Models/1/Type", "Did you mean bag?"],
  ]);
});

test("entities and models may be objects keyed by id", () => {
  const keyed = { entities: "/world", classes };
  const start = parse('{"world":{"a":{"door":{"Open":false},"bag":{"Coins":0}}}}');
  const saved = parse('{"world":{"a":{"bag":{"Coins":5}},"b":{"note":{}}}}');
  const state = overlay(keyed, start.root, saved.root);
  expect(saved.write(state).toString()).toBe(
    '{"world":{"a":{"door":{"Open":false},"bag":{"Coins":5}},"b":{"note":{}}}}',
  );
  expect(toChangedOnly(keyed, start.root, state, saved.root)).toBe(saved.root);
});

test("the model knows each registered class, and loads every registry file as the game does", async () => {
  const { model, file } = await learned(sourcesOf("unity"), [unitySave("registry/full.json")], { registry });
  const game = { model, runtime: "mono" };
  expect([file.root, helpAt(game, full.root, parsePath("/Entities/0/Models/0/Data")).type]).toEqual([
    "SceneSave",
    "BodyModel",
  ]);
  const saves = ["changed", "date_in_string", "member_missing", "unknown_type"].map((name) =>
    unitySave(`registry/${name}.json`),
  );
  const predicted = saves
    .map((save) => reload(game, parse(save).root))
    .map((result) => (result.readable ? JSON.parse(result.text()) : null));
  expect(predicted).toEqual(monoLoads("registry", saves).map(({ value }) => value ?? null));
  const { notes } = edit(game, full.root, typedAt(full.root, "/Entities/0/Models/0/Data/Position/x", "3"));
  expect(notes.map(({ message }) => message)).toEqual(["3 is stored as 3.0."]);
});
