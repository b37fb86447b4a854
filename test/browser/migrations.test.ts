import { zipSync } from "fflate";
import { expect, test } from "vitest";
import { godotSave } from "../support/corpus";
import { useWorkbench } from "../support/workbench";

const copy = [process.execPath, "-e", "fs.copyFileSync(...process.argv.slice(1))", "{in}", "{out}"];
const entry = {
  files: ["slot_*.json"],
  version: { current: 3 },
  migrations: [
    { from: 1, to: 2, script: "split.js" },
    { from: 2, to: 3, command: copy },
  ],
  archive: ["archive"],
};
const ui = useWorkbench({
  "savewright.json": JSON.stringify({ saves: [entry] }, null, 2),
  "split.js": "export default ({ body }) => { body.gold = Math.floor(body.coins / 100); delete body.coins; }",
  "archive/slot_1.json": godotSave("rpg/slot_v1.json"),
  "old.zip": zipSync({ "slot_1.json": godotSave("rpg/slot_v1.json") }),
  "archive/slot_4.json": godotSave("rpg/slot_v4.json"),
});
const { editorText, notificationButton, pick } = ui;

test("a command is shown before it runs, and a loss before it is written", async () => {
  await ui.open("slot_1.json", godotSave("rpg/slot_v1.json"));
  await ui.command("Savewright: Migrate to Version…");
  await pick("latest");
  expect(await ui.code.dialog("Run")).toContain("copyFileSync");
  expect(await ui.code.dialog("Preview")).toContain("/body/coins: In step 1 to 2: Dropped 1250.");
  await editorText().toMatch(/^Dropped\spaths.*\n-\s\/body\/coins/);
  await ui.screenshot("migration-preview");
  expect(ui.folder.list()).not.toContain("slot_1.v3.json");
  await notificationButton("Migrate").click();
  await ui.text(ui.activeTab).toContain("slot_1.v3.json");
  await ui.text(ui.row("/body/gold")).toContain("12");
});

test("an archive gives a report, and a test for each save", async () => {
  await ui.command("Savewright: Migrate Folder or Zip…");
  await pick("Folder");
  await ui.chooseFile(ui.folder.path("archive"));
  await ui.code.page.locator(".quick-input-widget").getByRole("button", { name: "OK" }).click();
  await pick("Only Check");
  await editorText().toMatch(/1\smigrated[\s\S]*newer\sthan[\s\S]*Lost\spaths/);
  await ui.command("Testing: Focus on Test Explorer View");
  await ui.text(ui.code.page.locator(".test-explorer")).toContain("archive");
  await ui.command("Test: Run All Tests");
  await ui.text(ui.code.page.locator(".test-explorer .result-summary")).toContain("1/2");
  await ui.screenshot("migration-archive");
  expect(ui.folder.list("archive")).toEqual(["slot_1.json", "slot_4.json"]);
});

test("Cancel stops an archive's command, and the report says how far it came", async () => {
  const endless = [
    process.execPath,
    "-e",
    "fs.writeFileSync('pid', String(process.pid)); setInterval(Date, 99)",
    "{in}",
  ];
  const slow = { ...entry, migrations: [{ from: 1, to: 3, command: endless }] };
  ui.folder.write("savewright.json", JSON.stringify({ saves: [slow] }));
  await ui.command("Savewright: Migrate Folder or Zip…");
  await pick("Zip");
  await ui.chooseFile(ui.folder.path("old.zip"));
  await pick("Write to a New Folder");
  await ui.code.dialog("Run");
  await expect.poll(() => ui.folder.list()).toContain("pid");
  await notificationButton("Cancel").click();
  await editorText().toMatch(/^Cancelled\safter\s0\sof\s1/);
  expect(() => process.kill(Number(ui.folder.read("pid")), 0)).toThrow(/ESRCH/);
  expect(ui.folder.list()).not.toContain("old-migrated");
});

test("a save with no step leads to a draft, and the gap that it leaves is underlined", async () => {
  ui.folder.write("savewright.json", '{\n  "saves": [{ "files": ["slot_*.json"], "version": { "current": 3 } }]\n}\n');
  ui.folder.write("slot_6.json", godotSave("rpg/slot_v2.json"));
  await ui.open("slot_5.json", godotSave("rpg/slot_v1.json"));
  await ui.command("Savewright: Migrate to Next Version");
  await notificationButton("Draft from a Newer Save…").click();
  await ui.chooseFile(ui.folder.path("slot_6.json"));
  await editorText().toMatch(/"move",\s"from":\s"\/body\/coins"/);
  await ui.code.waitForDirty();
  await ui.press("Control+Shift+m");
  await ui.text(ui.code.page.locator(".markers-panel")).toContain("No step leads on from version 2");
  await ui.screenshot("migration-draft");
});
