import { join } from "node:path";
import { expect, test } from "vitest";
import { overlay, toChangedOnly } from "../../src/core/model/registry";
import { asLoaded } from "../../src/core/save/loading";
import { project } from "../support/cli";
import { REFERENCE, unityPath, unitySave } from "../support/corpus";
import { parse, REGISTRY_FILES, setUp, typeInto } from "../support/model";
import { monoLoads } from "../support/referees";
import { check, get, open } from "../support/saves";

const [changed, full] = ["changed", "full"].map((name) => unitySave(`registry/${name}.json`));
const { options } = await setUp("unity", { "full.json": full }, { files: REGISTRY_FILES });
const shown = await open(changed, options);
const plain = (bytes) => JSON.parse(bytes.toString());
const loadedOverInitial = (bytes) =>
  monoLoads("registry", [bytes], "--initial", unityPath("registry/initial.json"))[0].value;

test("a changed-only save is laid over the initial state as the game lays it, and converts both ways", () => {
  const { run, read } = project({ ...REGISTRY_FILES, "changed.json": changed, "full.json": full });
  const loaded = loadedOverInitial(changed);
  expect(plain(run("decode", "changed.json").stdout).Entities).toEqual(loaded.Entities);
  run("convert", "changed.json", "--to", "full", "-o", "all.json");
  run("convert", "full.json", "--to", "changed-only", "-o", "few.json");
  expect([plain(read("all.json")), plain(read("few.json"))]).toEqual([loaded, plain(changed)]);
});

test("an edit of a model that was not saved adds that model whole", () => {
  const { bytes, reopened } = typeInto(shown, "/Entities/1/Models/0/Data/HealthCurrent", "1");
  expect(plain(bytes).Entities.at(-1)).toMatchObject({
    Id: "guard_1",
    Models: [{ Type: "body", Data: { HealthMax: 60, HealthCurrent: 1 } }],
  });
  expect(loadedOverInitial(bytes).Entities).toEqual(plain(get(reopened, "/Entities")));
  expect(typeInto(shown, "/Entities/1", null).refusal.message).toMatch(/guard_1 is gone/);
});

test("a reset respawns one entity or all, and each value has its initial counterpart", () => {
  const { run, read } = project({ ...REGISTRY_FILES, "changed.json": changed });
  const idsAfter = (...ids) => {
    run("reset", "changed.json", ...ids, "-o", "reset.json");
    return plain(read("reset.json")).Entities.map(({ Id }) => Id);
  };
  expect([idsAfter("player"), idsAfter("dropped_crate_7"), idsAfter()]).toEqual([
    ["gate", "dropped_crate_7"],
    ["player", "gate"],
    [],
  ]);
  expect(run("entities", "changed.json").stdout).toContain("player  changed  /Entities/0\n  body  BodyModel  changed");
  expect(run("entities", "changed.json", "/Entities/0/Models/1/Data/Coins").stdout).toBe("initial: 0\nsaved: 15\n");
});

test("an unregistered type id and a repeated entity id are problems at their paths", async () => {
  const broken = changed.toString().replace('"gate"', '"player"').replace('"bag"', '"bog"');
  const { problems, game } = await check(broken, options);
  expect([(await check(changed, options)).problems, game.state]).toEqual([[], "refuses"]);
  expect(problems.map(({ path, message }) => [path, message.split(". ")[1]])).toEqual([
    ["/Entities/0/Models/1/Type", "Did you mean bag?"],
    ["/Entities/1/Id", "Keep one of them."],
  ]);
});

test("entities and models may be objects keyed by id", () => {
  const keyed = { entities: "/world", classes: {} };
  const start = parse('{"world":{"a":{"door":{"Open":false},"bag":{"Coins":0}}}}');
  const saved = parse('{"world":{"a":{"bag":{"Coins":5}},"b":{"note":{}}}}');
  const state = overlay(keyed, start.root, saved.root);
  expect(saved.write(state).toString()).toBe(
    '{"world":{"a":{"door":{"Open":false},"bag":{"Coins":5}},"b":{"note":{}}}}',
  );
  expect(toChangedOnly(keyed, start.root, state, saved.root)).toBe(saved.root);
});

test("the model knows each registered class, and loads every registry file as the game does", async () => {
  const saves = ["changed", "date_in_string", "member_missing"].map((name) => unitySave(`registry/${name}.json`));
  const opened = await Promise.all(saves.map((bytes) => open(bytes, options)));
  const predicted = opened.map((save) => plain(get({ root: asLoaded({ ...save, root: save.document.root }) })));
  expect(predicted).toEqual(monoLoads("registry", saves).map(({ value }) => value));
  const { notes } = typeInto(shown, "/Entities/0/Models/0/Data/Position/x", "3");
  expect(notes.map(({ message }) => message)).toEqual(["3 is stored as 3.0."]);
});

test("an entity whose own member differs stays in a changed-only save", () => {
  const registry = { entities: "/All", id: "Id", models: "Models", type: "Type", changedOnly: true, classes: {} };
  const state = (active) => parse(`{"All":[{"Id":"door","Active":${active},"Models":[{"Type":"a"}]}]}`).root;
  expect(
    [true, false].map((active) => get({ root: toChangedOnly(registry, state(true), state(active)) }, "/All")),
  ).toEqual(["[]", '[{"Id": "door", "Active": false, "Models": []}]']);
});

test("learning again takes up a class that was added to the registry", () => {
  const { door, ...fewer } = JSON.parse(REGISTRY_FILES["savewright.json"]).saves[0].registry.classes;
  const profile = REGISTRY_FILES["savewright.json"].replace(`"door": "${door}",`, "");
  const { run, read, write } = project({ ...REGISTRY_FILES, "savewright.json": profile, "full.json": full });
  const learned = () => {
    run("init", "full.json", "--source", join(REFERENCE, "games", "unity", "src"));
    return JSON.parse(read("savewright.model.json")).unmodelled.find(({ rule }) => rule?.classes).rule.classes;
  };
  expect(learned()).toEqual(fewer);
  write("savewright.json", String(read("savewright.json")).replace('"health":', `"door": "${door}", "health":`));
  expect(learned()).toEqual({ ...fewer, door });
});
