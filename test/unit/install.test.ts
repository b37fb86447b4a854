import { zipSync } from "fflate";
import { beforeEach, expect, test, vi } from "vitest";
import { parseProfile } from "../../src/core/profile/parse";
import { History } from "../../src/disk/history";
import { Installation } from "../../src/disk/install";
import { ProjectFolder } from "../../src/disk/project";
import { SaveReader } from "../../src/disk/save-reader";
import { GODOT_PROFILE, godotSave, UNITY_KEY, UNITY_PROFILE, unityManifest, unitySave } from "../support/corpus";
import { check, get, open } from "../support/saves";
import { scratch } from "../support/scratch";

beforeEach(() => void vi.stubEnv("SAVEWRIGHT_HOME", scratch().root));

function installing(files, from, to, profile, ...secrets) {
  const folder = scratch(files);
  const reader = new SaveReader(
    parseProfile(Buffer.from(profile), "savewright.json"),
    secrets.map((secret) => ({ name: "key", secret })),
  );
  const installation = new Installation(folder.path(from), folder.path(to), reader);
  const install = async (choices = {}) => {
    const concerns = await installation.prepare(choices, true);
    await installation.commit();
    return concerns;
  };
  return { folder, installation, install };
}

test("a copy to another slot gets that slot's index, and what it replaces goes to history", async () => {
  const files = { "slot_0.json": unitySave("saves/slot_0.json"), "slot_2.json": unitySave("saves/slot_2.json") };
  const { folder, install } = installing(files, "slot_0.json", "slot_2.json", UNITY_PROFILE, UNITY_KEY);
  expect(await install()).toEqual([]);
  const copy = await open(folder.read("slot_2.json"), { key: UNITY_KEY });
  expect([get(copy, "/Meta/SlotIndex"), copy.seal.state]).toEqual(["2", "match"]);
  expect((await new History().versionsOf(folder.path("slot_2.json"))).map(({ size }) => size)).toEqual([
    files["slot_2.json"].length,
  ]);
});

test("a save from another build is signed with the key that the local saves show", async () => {
  const file = "keys/other_build_steel.json";
  const { signedWith } = (unityManifest.files ?? unityManifest).find((each) => each.file === file);
  const files = { "report/slot_1.json": unitySave(file), "game/slot_0.json": unitySave("saves/slot_0.json") };
  const { folder, installation, install } = installing(
    files,
    "report/slot_1.json",
    "game/slot_1.json",
    UNITY_PROFILE,
    signedWith,
    UNITY_KEY,
  );
  expect((await installation.offers()).resign).toBe("known");
  expect(await install({ resign: {} })).toEqual([]);
  expect((await check(folder.read("game/slot_1.json"), { key: UNITY_KEY })).checksum.state).toBe("match");
});

test("a changed save is installed as it is, and not signed by the way", async () => {
  const bytes = unitySave("edited/number_changed_normal.json");
  const { folder, install } = installing(
    { "a/slot_0.json": bytes },
    "a/slot_0.json",
    "b/slot_7.json",
    UNITY_PROFILE,
    UNITY_KEY,
  );
  expect((await install()).join()).toMatch(/SlotIndex: It stays/);
  expect(folder.read("b/slot_7.json")).toEqual(bytes);
});

test("it is migrated if that is asked for", async () => {
  const { folder, installation, install } = installing(
    { "a.json": godotSave("rpg/slot_v1.json") },
    "a.json",
    "save.json",
    GODOT_PROFILE,
  );
  expect((await installation.offers()).migration.to).toBe(3);
  await install({ project: new ProjectFolder(undefined) });
  expect(get(await open(folder.read("save.json")), "/version")).toBe("3");
});

test("with its backups, the slot becomes what the player had, even without a main file", async () => {
  const good = godotSave("rpg/slot_v3.json");
  const zip = zipSync({ "../../evil/save.json.1": good, "../../evil/save.json.tmp": new Uint8Array(0) });
  const files = { "report.zip": zip, "game/slot_1.json": "old", "game/slot_1.json.2": "older" };
  const { folder, install } = installing(files, "report.zip/evil/save.json", "game/slot_1.json", GODOT_PROFILE);
  expect(await install({ withCompanions: true })).toEqual([]);
  expect([folder.list(), folder.list("game")]).toEqual([
    ["game", "report.zip"],
    ["slot_1.json.1", "slot_1.json.tmp"],
  ]);
  for (const name of ["slot_1.json", "slot_1.json.2"])
    expect(await new History().versionsOf(folder.path(`game/${name}`))).toHaveLength(1);
});

test("objects are named before anything is written, even where the profile allows them", async () => {
  const profile = '{"saves": [{"files": ["*"], "allowObjects": true}]}';
  const { folder, installation } = installing({ "a.dat": godotSave("binary/objects.dat") }, "a.dat", "b.dat", profile);
  expect((await installation.prepare({}, true)).join()).toMatch(/holds objects or scripts/);
  expect(folder.list()).toEqual(["a.dat"]);
});

test("a changed save arrives with the wrong sidecar that it had", async () => {
  const checksum = { at: { sidecar: "{name}.md5" }, algorithm: "md5", covers: { bytes: "file" } };
  const profile = JSON.stringify({ saves: [{ files: ["*.sav"], checksum }] });
  const files = { "report/a.sav": '{"gold":9}', "report/a.sav.md5": "0".repeat(32) };
  const { folder, install } = installing(files, "report/a.sav", "game/a.sav", profile);
  await install();
  expect(String(folder.read("game/a.sav.md5"))).toBe("0".repeat(32));
});

test("a digit in the extension is no slot number", async () => {
  const profile = JSON.stringify({ saves: [{ files: ["*.es3"], slotIndex: "/slot" }] });
  const { folder, install } = installing({ "a.es3": '{"slot":0}' }, "a.es3", "SaveFile.es3", profile);
  await install();
  expect(String(folder.read("SaveFile.es3"))).toBe('{"slot":0}');
});
