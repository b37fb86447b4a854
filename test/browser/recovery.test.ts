import { renameSync } from "node:fs";
import { zipSync } from "fflate";
import { expect, test } from "vitest";
import { GODOT_PROFILE, godotSave, UNITY_KEY, unitySave } from "../support/corpus";
import { godotLoads, referee } from "../support/referees";
import { envelope } from "../support/saves";
import { useWorkbench } from "../support/workbench";

const GAME = ".data/godot/app_userdata/Ember";
const gold = (amount) => envelope(`{"args":["s:name","s:Ada","s:gold","i:${amount}"],"type":"Dictionary"}`);
const ui = useWorkbench(
  {
    "savewright.json": GODOT_PROFILE.replace('["*"]', '["save*.json"]'),
    "game/project.godot": '[application]\n\nconfig/name="Ember"\n',
    [`${GAME}/save.json`]: gold(1),
    [`${GAME}/save.json.1`]: gold(0),
    [`${GAME}/settings.cfg`]: godotSave("config/settings.cfg"),
    "ticket.zip": zipSync({
      "Ember/save.json": godotSave("recovery/old_backup/save.json"),
      "Ember/save.json.2": godotSave("recovery/old_backup/save.json.2"),
      "Ember/save2.json": godotSave("native/objects.json"),
      "Ember/logs/godot.log": Buffer.from("SCRIPT ERROR: Invalid access"),
      "../savewright.json": Buffer.from("{ not a profile"),
    }),
    "local/slot_0.json": unitySave("conflict/local/slot_0.json"),
    "cloud/slot_0.json": unitySave("conflict/cloud/slot_0.json"),
  },
  { environment: (folder) => ({ XDG_DATA_HOME: folder.path(".data"), SAVEWRIGHT_KEY: UNITY_KEY }) },
);
const pane = () => ui.code.page.locator(".part.sidebar");
const item = (label, index = 0) =>
  pane()
    .locator(".monaco-list-row", { has: ui.code.page.locator(".label-name").getByText(label, { exact: true }) })
    .nth(index);
const inGame = (name) => ui.folder.read(`${GAME}/${name}`);
const gameSaves = (amount, name = "save.json") =>
  renameSync(ui.folder.write(`${GAME}/next`, gold(amount)), ui.folder.path(`${GAME}/${name}`));
const expand = async (row) =>
  (await row.getAttribute("aria-expanded")) === "true" || row.locator(".monaco-tl-twistie").click();
const showView = () => ui.command("Savewright: Focus on Saves View");

test("the view finds the game's saves, follows the game, and steps back through a recording", async () => {
  await showView();
  await ui.text(item("save.json")).toMatch(/v3 · Ada · Gold 1/);
  await item("settings.cfg").waitFor();
  await ui.contextMenu(item("save.json"), "Record This Save");
  const status = ui.code.page.locator(".statusbar");
  for (const amount of [2, 3]) {
    await ui.text(status).toContain(`Recording save.json: ${amount - 1}`);
    gameSaves(amount);
    await ui.text(item("save.json")).toContain(`Gold ${amount}`);
  }
  await status.getByText("Recording save.json: 3").click();
  await expand(item("save.json"));
  await expand(item("History"));
  const before = pane().locator(".monaco-list-row", { hasText: "then /body/gold: 2 → 3" });
  await before.click();
  await ui.text(ui.activeTab).toContain("(copy 2) ↔ save.json (copy 3)");
  await ui.code.page.locator(".monaco-diff-editor .line-insert").first().waitFor();
  await ui.screenshot("saves-view");
  await ui.contextMenu(before, "Restore");
  await expect.poll(() => inGame("save.json").toString()).toBe(gold(2));
});

test("a player's zip with a cut save becomes a save that the game loads", async () => {
  await ui.command("Savewright: Open Bug Report…");
  await ui.pick("Zip");
  await ui.chooseFile(ui.folder.path("ticket.zip"));
  await ui.text(item("Ember/save.json")).toMatch(/Cut short · loads save\.json\.2/);
  await expand(item("Ember/save.json"));
  await item("Ember/save.json").click();
  await ui.text(ui.view.locator(".unopened")).toMatch(/cut short[\s\S]*silently loads save\.json\.2/);
  await ui.screenshot("bug-report");
  await ui.click("Copy Report");
  await expect.poll(ui.clipboard).toMatch(/^## Save report[\s\S]*save\.json: Cut short/);

  await ui.click("Install save.json.2…");
  await ui.pick("save.json");
  await ui.pick("Migrate to version 3");
  await ui.screenshot("install-options");
  await ui.code.page.locator(".quick-input-widget").getByRole("button", { name: "OK" }).click();
  await ui.text(ui.notifications).toContain("now in the game as save.json");
  const [{ picked }] = referee("godot", "recover", ui.folder.path(`${GAME}/save.json`));
  expect([picked, godotLoads("envelope", [inGame("save.json")])[0]]).toMatchObject([
    ui.folder.path(`${GAME}/save.json`),
    { verdict: "ok", version: 3, value: expect.stringContaining('"gold": 900') },
  ]);

  await ui.command("Notifications: Clear All Notifications");
  await ui.click("Salvage…");
  expect(await ui.code.dialog("Salvage")).toContain('Whatever came after "position" is missing');
  await ui.chooseFile(ui.folder.path("save.salvaged.json"));
  await ui.text(ui.row("/body/gold")).toContain("1300");
  await ui.notificationButton("Install into Game…").click();
  await ui.pick("save.json");
  await expect.poll(() => inGame("save.json").toString()).toContain("i:1300");
  expect(godotLoads("envelope", [inGame("save.json")])[0].verdict).toBe("ok");
});

test("a reported save is read-only, and its objects are asked about before it is installed", async () => {
  await showView();
  await item("Ember/logs/godot.log").click();
  await ui.editorText().toMatch(/SCRIPT\sERROR/);
  await item("Ember/save2.json").click();
  await ui.text(ui.view.locator(".banner")).toContain("read-only");
  await ui.screenshot("bug-report-save");
  await ui.click("Install into Game…");
  await ui.pick("save2.json");
  expect(await ui.code.dialog("Cancel")).toContain("holds objects or scripts");
  expect(ui.folder.list(GAME)).not.toContain("save2.json");
  await ui.contextMenu(item("ticket.zip"), "Remove from View");
  await item("ticket.zip").waitFor({ state: "detached" });
});

test("a damaged slot is recovered, duplicated and drilled from the view", async () => {
  ui.folder.write(`${GAME}/save1.json`, gold(7).replace("i:7", "i:777"));
  gameSaves(7, "save1.json.1");
  await showView();
  await ui.text(item("save1.json")).toContain("Changed after signing · loads save1.json.1");
  await item("save1.json").click();
  await ui.text(ui.view.locator("#slot")).toMatch(/silently loads save1\.json\.1.*\/body\/gold: 7 → 777/);
  await ui.screenshot("changed-save");
  await ui.click("Restore save1.json.1…");
  await ui.code.dialog("Restore");
  await ui.text(ui.view.locator("#checksum")).toContain("Checksum matches");
  await ui.contextMenu(item("save1.json"), "Duplicate to Another Slot…");
  await ui.pick("save2.json");
  await ui.text(item("save2.json")).toContain("Gold 7");
  await ui.contextMenu(item("save2.json"), "Write Drills…");
  await ui.pick("This Save Alone");
  await ui.chooseFile(ui.folder.path("drills"));
  await ui.editorText().toMatch(/cut-in-half[\s\S]*Load\ssave2\.json\.1/);
  expect(ui.folder.list("drills/interrupted")).toEqual(["save2.json.1", "save2.json.2", "save2.json.tmp"]);
});

test("a cloud conflict marks the copy to keep, and warns of the clock", async () => {
  await ui.open("local/slot_0.json");
  await ui.command("Savewright: Resolve Cloud Conflict…");
  await ui.chooseFile(ui.folder.path("cloud/slot_0.json"));
  await ui.text(ui.activeTab).toContain("local/slot_0.json ↔ cloud/slot_0.json (keep)");
  await ui.text(ui.notifications).toContain("local/slot_0.json is ahead by clock");
  await ui.text(ui.code.page.locator(".monaco-diff-editor")).toMatch(/KEEP\sTHIS\sONE/);
  await ui.screenshot("conflict");
  await ui.notificationButton("Replace local/slot_0.json").click();
  await ui.code.dialog("Restore");
  await expect.poll(() => ui.folder.read("local/slot_0.json").equals(ui.folder.read("cloud/slot_0.json"))).toBe(true);
});
