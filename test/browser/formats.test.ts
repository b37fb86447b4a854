import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { godotSave } from "../support/corpus";
import { godotLoads } from "../support/referees";
import { useWorkbench } from "../support/workbench";

const ui = useWorkbench({});
const checksum = () => ui.view.locator("#checksum");
const md5 = (text) => createHash("md5").update(text).digest("hex");

test("an encrypted binary save opens with its password, and nothing of it reaches the disk in the clear", async () => {
  await ui.open("locked.sav", godotSave("encrypted/slot_store_var.sav"));
  await ui.text(ui.view.locator("h1")).toBe("locked.sav needs a key");
  await ui.screenshot("needs-key");
  for (const password of ["wrong", "lantern"]) {
    await ui.click("Enter Key…");
    await ui.code.input(password, "Key for locked.sav");
    await ui.code.page.locator(".quick-input-widget").waitFor({ state: "hidden" });
  }
  await ui.view.getByRole("tree").waitFor();
  await ui.set("/hero/name", "Unmistakable");
  await ui.code.page.waitForTimeout(2500);
  await ui.code.reload();
  await ui.text(ui.row("/hero/name")).toContain("Unmistakable");
  const stored = readdirSync(ui.code.profile, { recursive: true }).map((name) => join(ui.code.profile, name));
  const isFile = (file) => statSync(file, { throwIfNoEntry: false })?.isFile();
  const contents = stored.filter(isFile).map((file) => readFileSync(file));
  expect(contents.some((content) => content.subarray(0, 100).includes("GDEC"))).toBe(true);
  expect(contents.some((content) => content.includes("Unmistakable"))).toBe(false);
  expect(
    stored.filter((file) => isFile(file) && !file.includes("extensions") && readFileSync(file).includes("lantern")),
  ).toEqual([]);
  await ui.view.getByRole("tree").focus();
  await ui.save();
  expect(godotLoads("encrypted+store_var", [ui.folder.read("locked.sav")], "--password", "lantern")[0].value).toContain(
    '"name": "Unmistakable"',
  );
  await ui.click("Edit as JSON");
  await ui.text(ui.code.page.locator(".codelens-decoration")).toMatch(/save\sis\sencrypted/);
});

test("a vector held in a string is edited by component and stays a string", async () => {
  await ui.open("lines.save", '{"at":"Vector2(520, 24)"}\n{"at":"(3.0, 4.0)"}\n');
  await ui.row("/1/at").getByText("4.0").click();
  await ui.view.locator(".cell-editor").fill("9");
  await ui.press("Enter");
  await ui.save();
  expect(godotLoads("json_lines", [ui.folder.read("lines.save")])[0].value).toBe(
    '[{"at": "Vector2(520, 24)"}, {"at": "(3.0, 9.0)"}]',
  );
});

test("a save from Notepad is repaired", async () => {
  await ui.open("notepad.sav", godotSave("edited/utf16_notepad.json"));
  await ui.text(ui.view.locator("#game")).toContain("The game refuses it");
  await ui.click("Convert from UTF-16 to UTF-8");
  await ui.text(ui.view.locator("#game")).not.toContain("refuses");
  expect(godotLoads("envelope", [ui.folder.read("notepad.sav")])[0].verdict).toBe("ok");
});

test("a game's own checksum is found and kept, and once it is set up a tampered save is caught", async () => {
  const signed = (data) => JSON.stringify({ schema: 2, data, sig: md5(data).toUpperCase() });
  await ui.open("own_1.sav", signed('{"gold":5}'));
  await ui.text(checksum()).toContain("Checksum matches");
  await ui.set("/data/gold", "6");
  await ui.save();
  expect(ui.folder.read("own_1.sav").toString()).toBe(signed('{"gold":6}'));
  await ui.click("Set Up This Game");
  await ui.text(ui.activeTab).toContain("savewright.json");
  await ui.screenshot("set-up");
  await ui.command("View: Close All Editors");
  await ui.open("own_2.sav", signed('{"gold":5}').replace(":5", ":7"));
  await ui.text(checksum()).toContain("Checksum does not match");
});

test("a sidecar is followed and written with its save", async () => {
  ui.folder.write("paired.sav.md5", md5('{"gold":1}'));
  await ui.open("paired.sav", '{"gold":1}');
  await ui.text(checksum()).toContain("Checksum matches");
  ui.folder.write("paired.sav", '{"gold":2}');
  await ui.text(ui.row("/gold")).toContain("2");
  ui.folder.write("paired.sav.md5", md5('{"gold":2}'));
  await ui.text(checksum()).toContain("Checksum matches");
  await ui.set("/gold", "3");
  await ui.save();
  expect(ui.folder.read("paired.sav.md5").toString()).toBe(md5('{"gold":3}'));
});
