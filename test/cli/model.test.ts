import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { jsonLines, project } from "../support/cli";
import { UNITY_KEY, unitySave } from "../support/corpus";
import { sourcesOf } from "../support/model";

const SLOT = "slot_1.json";

function game(files = {}, env = { SAVEWRIGHT_KEY: UNITY_KEY }) {
  const scripts = sourcesOf("unity").map(({ path, text }) => [`Assets/${path}`, text]);
  const folder = project({ ...Object.fromEntries(scripts), [SLOT]: unitySave("saves/slot_1.json"), ...files }, env);
  return { ...folder, init: folder.run("init", SLOT, "--source", "Assets") };
}

test("an edit is adjusted aloud, a loss needs --force, and an unreadable one is never written", () => {
  const { run, read, path, init } = game();
  expect([init.status, init.stdout]).toEqual([0, expect.stringContaining("The root class is SaveData")]);
  rmSync(path("Assets"), { recursive: true });
  expect(run("set", SLOT, "/Player/PosX", "3725.4167")).toMatchObject({
    status: 0,
    stderr: expect.stringContaining("3725.4167 is stored as 3725.41675"),
  });
  const before = read(SLOT);
  expect(run("set", SLOT, "/Player/Currency", "1.5", "--force").status).toBe(1);
  expect(run("set", SLOT, "/Player/Cheat", "true", "--add").stderr).toContain("the game would drop it");
  expect(read(SLOT)).toEqual(before);
  expect(run("set", SLOT, "/Player/Cheat", "true", "--add", "--force").status).toBe(0);
  expect(run("get", SLOT, "/Player/Cheat").stdout).toBe("true\n");
});

test("changed source is noticed until the model is learned again", () => {
  const { run, read, write } = game();
  write(
    "Assets/SaveData.cs",
    read("Assets/SaveData.cs").toString().replace("public int Currency", "public long Currency"),
  );
  expect(run("check", SLOT).stdout).toContain("The source has changed since the model was learned: SaveData.cs");
  expect(run("set", SLOT, "/Player/Currency", "5").status).toBe(1);
  expect(run("init", SLOT).stdout).toContain("savewright.model.json was written");
  expect(run("set", SLOT, "/Player/Currency", "5000000000").status).toBe(0);
});

test("init uses the key in a scene without storing it, and points out the other runtime", () => {
  const scene = `MonoBehaviour:\n  _saveKey: {fileID: 0}\n  _hmacKey: ${UNITY_KEY}\n`;
  const { init, read } = game({ "Assets/Boot.unity": scene, [SLOT]: unitySave("runtime/dotnet_played.json") }, {});
  expect(init.stdout).toMatch(/The key is _hmacKey in Boot.unity.*set the runtime to dotnet/s);
  expect(init.stdout + read("savewright.json") + read("savewright.model.json")).not.toContain(UNITY_KEY);
});

test("resign signs with the key in another variable", () => {
  const { run, environment } = project(
    { "omit.json": unitySave("readings/omit.json") },
    { SAVEWRIGHT_KEY: UNITY_KEY, RELEASE: "other" },
  );
  expect(run("resign", "omit.json", "--key-env", "UNSET").status).toBe(2);
  expect(run("resign", "omit.json", "--key-env", "RELEASE").status).toBe(0);
  environment.SAVEWRIGHT_KEY = "other";
  expect(jsonLines(run("check", "omit.json", "--json").stdout)[0].causes.checksum).toMatch(/verifies .* left out/);
});
