import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { expandedFolder, gamesIn, godotGame, unityGame } from "../../src/disk/game-folders";
import { listLocation } from "../../src/disk/survey";
import { REFERENCE } from "../support/corpus";
import { scratch } from "../support/scratch";

const WINDOWS = { platform: "win32", home: "C:\\Users\\qa", env: { APPDATA: "D:\\Roaming" } };
const MAC = { platform: "darwin", home: "/Users/qa", env: {} };
const LINUX = { platform: "linux", home: "/home/qa", env: {} };
const project = (settings) =>
  Buffer.from(`; Engine configuration file.\nconfig_version=5\n\n[application]\n\n${settings}\n`);
const UNITY_SETTINGS = readFileSync(join(REFERENCE, "games/unity/ProjectSettings/ProjectSettings.asset"));

test.each([
  [WINDOWS, 'config/name="Ember: Rise"', "D:\\Roaming\\Godot\\app_userdata\\Ember- Rise"],
  [MAC, 'config/name="Ember"', "/Users/qa/Library/Application Support/Godot/app_userdata/Ember"],
  [LINUX, "", "/home/qa/.local/share/godot/app_userdata/[unnamed project]"],
  [
    { ...LINUX, env: { XDG_DATA_HOME: "/data" } },
    'config/name="Ember"\nconfig/use_custom_user_dir=true',
    "/data/Ember",
  ],
  [
    WINDOWS,
    'config/name="A"\r\nconfig/name.windows="B"\r\nconfig/use_custom_user_dir=true\r\nconfig/custom_user_dir_name=""',
    "D:\\Roaming\\B",
  ],
])("Godot's folder is found (%#)", (system, settings, folder) => {
  expect(godotGame(project(settings), system).folders[0]).toBe(folder);
});

test("Unity's folders are found", () => {
  const [windows, mac, linux] = [WINDOWS, MAC, LINUX].map((system) => unityGame(UNITY_SETTINGS, system).folders);
  expect(windows).toEqual(["C:\\Users\\qa\\AppData\\LocalLow\\Lantern Works\\灯影 Reference"]);
  expect(linux).toEqual(["/home/qa/.config/unity3d/Lantern Works/灯影 Reference"]);
  expect(mac.map((folder) => folder.replace("/Users/qa/Library/", ""))).toEqual([
    "Application Support/Lantern Works/灯影 Reference",
    "Application Support/unity.Lantern Works.灯影 Reference",
    "Application Support/com.lanternworks.reference",
    "Caches/Lantern Works/灯影 Reference",
  ]);
  expect(unityGame(Buffer.from(UNITY_SETTINGS.toString().replaceAll("\n", "\r\n")), LINUX).folders).toEqual(linux);
});

test("a project is found below the workspace, and above it", () => {
  const folder = scratch({
    "games/ember/project.godot": project('config/name="Ember"'),
    "games/ember/scripts/a.gd": "",
  });
  for (const workspace of ["", "games/ember/scripts"])
    expect(gamesIn(folder.path(workspace), LINUX).map(({ name }) => name)).toEqual(["Ember"]);
});

test("a profile's folder for another system is left out", () => {
  const expanded = (system) =>
    ["%APPDATA%/Ember", "~/Ember", "saves"].map((pattern) => expandedFolder(pattern, system.home, system));
  expect(expanded(WINDOWS)).toEqual(["D:\\Roaming\\Ember", "C:\\Users\\qa\\Ember", "C:\\Users\\qa\\saves"]);
  expect(expanded(LINUX)).toEqual([undefined, "/home/qa/Ember", "/home/qa/saves"]);
});

test("a folder is sorted into slots and settings, without the engine's own files", () => {
  const names = [
    "slot_10.json",
    "slot_2.json.BAK",
    "slot_2.json.1",
    "slot_2.json.tmp",
    "slot_2.old",
    "settings.cfg",
    "world.dat",
  ];
  const folder = scratch(
    Object.fromEntries([...names, "logs/godot.log", "shader_cache/a.bin", "Player.log"].map((name) => [name, ""])),
  );
  const profile = { file: "", saves: [{ files: ["slot_*.json"], backups: { names: ["{stem}.old", "{name}.1"] } }] };
  const { slots, settings } = listLocation({ path: folder.root, origin: "user" }, profile);
  const short = (file) => file.slice(folder.root.length + 1);
  expect(
    slots.map(({ main, copies }) => [short(main), ...copies.map(({ file, role }) => `${role} ${short(file)}`)]),
  ).toEqual([
    ["slot_2.json", "backup slot_2.old", "backup slot_2.json.1", "unread slot_2.json.BAK", "leftover slot_2.json.tmp"],
    ["slot_10.json", "main slot_10.json"],
    ["world.dat", "main world.dat"],
  ]);
  expect(settings.map(short)).toEqual(["settings.cfg"]);
});
