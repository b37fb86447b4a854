import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { SaveError } from "../../src/core/problem";
import { salvage } from "../../src/core/recovery/salvage";
import { godotGame } from "../../src/disk/game-folders";
import { ProjectFolder } from "../../src/disk/project";
import { jsonLines, project } from "../support/cli";
import { GODOT_PROFILE, godotPath, godotSave, REFERENCE, UNITY_KEY, UNITY_PROFILE, unitySave } from "../support/corpus";
import { godotLoads, monoLoads, referee } from "../support/referees";
import { entryOf, open } from "../support/saves";
import { scratch } from "../support/scratch";

const picked = (file) => {
  const [{ picked }] = referee("godot", "recover", file);
  return picked && basename(picked);
};

test("in each damaged slot, we name the file that Godot picks", () => {
  const { run, path } = project({ "savewright.json": GODOT_PROFILE });
  cpSync(godotPath("recovery"), path("recovery"), { recursive: true });
  const ours = new Map(
    jsonLines(run("check", "recovery", "--json").stdout).map(({ slot }) => [
      slot.main,
      slot.loads && basename(slot.loads),
    ]),
  );
  expect(ours.size).toBe(8);
  expect([...ours.values()]).toEqual([...ours.keys()].map((main) => picked(path(main))));
});

/** The salvage of `bytes` cut at every `step`th byte, wherever enough is left. */
async function salvages(bytes, step, options, olderBytes) {
  const how = {
    older: olderBytes && (await open(olderBytes, options)),
    fills: true,
    project: new ProjectFolder(undefined),
  };
  const results = [];
  for (let length = step; length < bytes.length; length += step) {
    const result = await salvage(bytes.subarray(0, length), options, how).catch(
      (error) => expect(error).toBeInstanceOf(SaveError) && undefined,
    );
    if (result) results.push(result.draft.save.bytes);
  }
  expect(results.length).toBeGreaterThan((0.8 * bytes.length) / step);
  return results;
}
const verdicts = (judged) => [
  ...new Set(judged.map(({ verdict, errors }) => (errors ? `${verdict} with errors` : verdict))),
];

test.each([
  ["envelope", "rpg/slot_v3.json", undefined],
  ["envelope", "rpg/slot_v3.json", "rpg/slot_v1.json"],
  ["store_var", "binary/slot.dat", undefined],
  ["text", "text/slot.txt", undefined],
  ["config", "config/slot.cfg", undefined],
  ["compressed+store_var", "compressed/deflate.sav", undefined],
])("Godot loads a cut %s once it is salvaged (%#)", async (format, file, older) => {
  const options = format === "envelope" ? { entry: entryOf(GODOT_PROFILE) } : {};
  expect(verdicts(godotLoads(format, await salvages(godotSave(file), 53, options, older && godotSave(older))))).toEqual(
    ["ok"],
  );
});

test("Unity verifies a cut slot that is filled from an older one, and loads one that is not", async () => {
  const options = { entry: entryOf(UNITY_PROFILE), key: UNITY_KEY };
  const filled = await salvages(unitySave("saves/slot_0.json"), 37, options, unitySave("saves/slot_0.json.bak"));
  expect(verdicts(monoLoads("slot", filled))).toEqual(["ok"]);
  const alone = verdicts(monoLoads("slot", await salvages(unitySave("versions/v3_normal.json"), 37, options)));
  expect(alone.filter((verdict) => verdict !== "ok")).toEqual(["warn"]);
});

const GODOT = execFileSync(join(REFERENCE, "tools", "install-godot4"), { encoding: "utf8" }).trim();
const loader = (pick) => `extends SceneTree
const Slot := preload("${join(REFERENCE, "games/godot/game/slot.gd")}")
func _init() -> void:
	var path := OS.get_cmdline_user_args()[0]
	var picked: String = ${pick}
	if picked: print("loaded ", picked)
	quit(0 if picked else 1)
`;

test("the Godot game behaves on each drill as the manifest says, and one with no fallback fails them", () => {
  const load = [GODOT, "--headless", "-s", "load.gd", "--", "{in}"];
  const { run, read, write, path } = project({
    "savewright.json": GODOT_PROFILE.replace('"extends"', `"afterMigration": ${JSON.stringify({ load })}, "extends"`),
    "load.gd": loader("Slot.pick(path)"),
    "save.json": godotSave("rpg/slot_v3.json"),
    "old.json": godotSave("rpg/slot_v1.json"),
  });
  const drill = (folder) =>
    run("drill", "save.json", "-o", folder, "--older", "old.json", "--allow-commands", "--json");
  const sound = drill("drills");
  const { drills } = JSON.parse(read("drills/manifest.json"));
  expect(drills).toHaveLength(10);
  expect(drills.map(({ name }) => picked(path(`drills/${name}/save.json`)))).toEqual(drills.map(({ loads }) => loads));
  expect([sound.status, jsonLines(sound.stdout).map(({ result }) => result)]).toEqual([
    0,
    drills.map(({ loads }) => `it loaded ${loads ?? "nothing"}`),
  ]);

  write("load.gd", loader('path if Slot.read(path).verdict == "ok" else ""'));
  const naive = drill("again");
  expect([
    naive.status,
    jsonLines(naive.stdout)
      .filter(({ passed }) => passed)
      .map(({ name }) => name),
  ]).toEqual([1, ["too-new", "too-old"]]);
});

test.each([
  'config/name="Ember: Rise/Fall? Мира"',
  'config/name=" Ember Inc. "',
  "",
  'config/name="Ember"\nconfig/name.linux="Ember for Linux"',
  'config/name="Ember"\nconfig/use_custom_user_dir=true\nconfig/custom_user_dir_name="Lantern/Ember: 2."',
  'config/name="Ember"\nconfig/custom_user_dir_name="Ignored"',
  'config/use_custom_user_dir=true\nconfig/custom_user_dir_name="No Name"',
])("user:// is where Godot says it is: %j", (settings) => {
  const folder = scratch({
    "project.godot": `config_version=5\n\n[application]\n\n${settings}\n`,
    "where.gd": 'extends SceneTree\nfunc _init() -> void:\n\tprint("=", OS.get_user_data_dir())\n\tquit()\n',
  });
  const env = { ...process.env, XDG_DATA_HOME: folder.path("data") };
  const output = execFileSync(GODOT, ["--headless", "-s", "where.gd"], { cwd: folder.root, env, encoding: "utf8" });
  expect(godotGame(folder.read("project.godot"), { platform: "linux", home: "/", env }).folders[0]).toBe(
    /^=(.*)$/m.exec(output)[1],
  );
});
