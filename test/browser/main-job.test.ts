import { renameSync, rmSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { GODOT_PROFILE, godotSave, UNITY_KEY, unitySave } from "../support/corpus";
import { godotLoads, monoLoads } from "../support/referees";
import { envelope, get, open, set } from "../support/saves";
import { useWorkbench } from "../support/workbench";

const ui = useWorkbench({ "savewright.json": GODOT_PROFILE.replace('["*"]', '["godot/slot_*.json"]') });
const pocket = godotSave("edited/intact.json");
const goldIn = async (name) => get(await open(ui.folder.read(name)), "/body/gold");
const checksum = () => ui.view.locator("#checksum");

/** As the game does it: a new file renamed over the old. */
async function gameWrites(name, gold) {
  renameSync(ui.folder.write(`${name}.tmp`, set(await open(pocket), "/body/gold", gold).bytes), ui.folder.path(name));
}

test("a Godot save is edited, signed and migrated twice, and Godot loads it", async () => {
  await ui.code.openFile(ui.folder.write("godot/slot_v1.json", godotSave("rpg/slot_v1.json")));
  await ui.command("Savewright: Open as Save");
  await ui.text(checksum()).toContain("Checksum matches");
  await ui.text(ui.view.locator("#game")).toContain("The game loads it");
  await ui.text(ui.row("/body/world_seed")).toMatch(/7046029254386353131\s+int/);
  await ui.code.page.getByRole("button", { name: "Always Open as Save" }).click();
  await ui.set("/body/coins", "4321");
  await ui.screenshot("godot-edited");
  await ui.save();
  for (const name of ["slot_v1.v2.json", "slot_v1.v3.json"]) {
    await ui.command("Savewright: Migrate to Next Version");
    await ui.text(ui.activeTab).toContain(name);
    await ui.text(ui.row("/body/gold")).toContain("4321");
  }
  const [ours, theirs] = godotLoads("envelope", [
    ui.folder.read("godot/slot_v1.v3.json"),
    godotSave("rpg/slot_v1_migrated.json"),
  ]);
  expect(ours).toMatchObject({
    verdict: "ok",
    version: 3,
    value: theirs.value.replace('"gold": 1250', '"gold": 4321'),
  });
  expect(ours.value).toContain('"silver": 0');
  await ui.open("godot/slot_other.json", godotSave("rpg/slot_v1.json"));
  await ui.click("to Version…");
  await ui.code.page.locator(".quick-input-list .monaco-list-row", { hasText: "3" }).click();
  await ui.text(ui.activeTab).toContain("slot_other.v3.json");
});

test("a Steel Soul save is edited with the key, which is asked for once, and Mono loads it", async () => {
  await ui.open("unity/slot_1.json", unitySave("saves/slot_1.json"));
  await ui.text(checksum()).toContain("Checksum needs a key");
  await ui.set("/Player/Currency", "99999");
  await ui.press("Control+s");
  await ui.code.page.locator(".quick-input-box input[type=password]").waitFor();
  await ui.code.input(UNITY_KEY, "Key for slot_1.json");
  await ui.code.waitForDirty(false);
  await ui.text(checksum()).toContain("Checksum matches");
  await ui.screenshot("unity-signed");
  expect(monoLoads("slot", [ui.folder.read("unity/slot_1.json")])).toMatchObject([
    { verdict: "ok", value: { Player: { Currency: 99999 } } },
  ]);

  await ui.open("unity/slot_0.json", unitySave("saves/slot_0.json"));
  await ui.text(checksum()).toContain("Checksum matches");
  await ui.set("/Meta/Playtime", "3725.4167");
  await ui.press("Control+s");
  expect(await ui.code.dialog("Cancel")).toMatch(/Playtime: Not confirmed to load/);
  await ui.code.waitForDirty();
  expect(ui.folder.read("unity/slot_0.json").equals(unitySave("saves/slot_0.json"))).toBe(true);
});

test("undo, redo, revert and Ctrl+S in an open field", async () => {
  await ui.open("undo.sav", pocket);
  await ui.set("/body/gold", "1");
  await ui.code.waitForDirty();
  await ui.press("Control+z");
  await ui.text(ui.row("/body/gold")).toContain("1250");
  await ui.code.waitForDirty(false);
  await ui.press("Control+y");
  await ui.text(ui.row("/body/gold")).toContain("was 1250");
  await ui.command("File: Revert File");
  await ui.text(ui.row("/body/gold")).not.toContain("was");

  await ui.typeOver("/body/gold", "77");
  await ui.press("Control+s");
  await expect.poll(() => goldIn("undo.sav")).toBe("77");
  await ui.code.waitForDirty(false);
  await ui.press("Control+z");
  await ui.save();
  expect(ui.folder.read("undo.sav").equals(pocket)).toBe(true);

  await ui.command("Savewright: Restore from History…");
  await ui.code.pick("Copy 2");
  await ui.text(ui.row("/body/gold")).toContain("77");
});

test("a value that does not fit is refused where it was typed", async () => {
  await ui.open("refused.sav", pocket);
  await ui.typeOver("/body/gold", "2.5");
  await ui.press("Enter");
  await ui.text(ui.view.locator("footer")).toContain("2.5 is not an int");
  await ui.screenshot("refused");
  await ui.press("Escape");
  await ui.code.waitForDirty(false);
});

test("Save As writes a signed copy and leaves the source", async () => {
  await ui.open("source.sav", pocket);
  await ui.set("/body/gold", "5");
  await ui.command("File: Save As...");
  await ui.chooseFile(ui.folder.path("copy.sav"));
  await ui.text(ui.activeTab).toContain("copy.sav");
  await ui.text(checksum()).toContain("Checksum matches");
  expect([await goldIn("source.sav"), await goldIn("copy.sav")]).toEqual(["1250", "5"]);
});

test("unsaved changes survive a reload of the window, and still yield to the game's newer file", async () => {
  await ui.open("hot.sav", pocket);
  await ui.set("/body/gold", "42");
  await ui.code.waitForDirty();
  await ui.code.page.waitForTimeout(2500);
  await ui.code.reload();
  await ui.text(ui.row("/body/gold")).toMatch(/42\s+was 1250/);
  await gameWrites("hot.sav", "9");
  await ui.text(ui.view.locator(".banner")).toContain("changed on disk");
  await ui.code.reload();
  await ui.text(ui.view.locator(".banner")).toContain("changed on disk");
  await ui.click("Overwrite");
  await ui.code.waitForDirty(false);
  expect(await goldIn("hot.sav")).toBe("42");
});

test("so do those of a large save, which are backed up as a patch", async () => {
  await ui.open("large.sav", envelope(`{"args":["s:gold","i:1","s:text","s:${"x".repeat(3e6)}"],"type":"Dictionary"}`));
  await ui.set("/body/gold", "43");
  await ui.code.waitForDirty();
  await ui.code.page.waitForTimeout(2500);
  await ui.code.reload();
  await ui.text(ui.row("/body/gold")).toMatch(/43\s+was 1/);
  await ui.save();
  expect(await goldIn("large.sav")).toBe("43");
});

/** Even root cannot make a folder where a file is. */
function blockHistory() {
  const history = ui.home.path("history");
  rmSync(history, { recursive: true, force: true });
  ui.home.write("history", "");
  const unblock = () => rmSync(history, { recursive: true, force: true });
  onTestFinished(unblock);
  return unblock;
}

test("a save that fails says why, and keeps both the edit and the file", async () => {
  await ui.open("blocked.sav", pocket);
  await ui.set("/body/gold", "44");
  const unblock = blockHistory();
  await ui.code.waitForDirty();
  await ui.press("Control+s");
  await ui.text(ui.notifications).toContain("cannot be kept here, so it was not replaced");
  expect(await goldIn("blocked.sav")).toBe("1250");
  unblock();
  await ui.view.getByRole("tree").focus();
  await ui.save();
  expect(await goldIn("blocked.sav")).toBe("44");
});

test("an auto save that fails keeps the edit too, and the next one writes it", async () => {
  await ui.open("auto.sav", pocket);
  const unblock = blockHistory();
  await ui.command("File: Toggle Auto Save");
  try {
    await ui.set("/body/gold", "45");
    await ui.text(ui.notifications).toContain("cannot be kept here, so it was not replaced");
    await ui.code.waitForDirty();
    expect(await goldIn("auto.sav")).toBe("1250");
    await ui.screenshot("auto-save");
    unblock();
    await ui.set("/body/silver", "1");
    await expect.poll(() => goldIn("auto.sav")).toBe("45");
  } finally {
    await ui.command("File: Toggle Auto Save");
  }
});

test("an edit that is made during a slow save is not left behind a clean tab", async () => {
  await ui.open("slow.sav", JSON.stringify({ met: false, gold: 1, text: "x".repeat(8e7) }));
  await ui.set("/gold", "2");
  await ui.goTo("/met");
  await ui.press("Control+s");
  await expect.poll(() => ui.folder.list().some((name) => name.startsWith(".savewright-")), { interval: 1 }).toBe(true);
  await ui.press("Space");
  const start = () => ui.folder.read("slow.sav").toString("utf8", 0, 22);
  await expect.poll(start).toContain('"gold":2');
  await ui.code.page.waitForTimeout(1000);
  // On a quick disk the key comes too late, and is an ordinary unsaved change.
  const isDirty = async () => (await ui.activeTab.getAttribute("class")).includes("dirty");
  await expect.poll(async () => start().includes("true") || (await isDirty())).toBe(true);
});

test("a clean editor follows the game, and a dirty one offers Compare, Reload and Overwrite", async () => {
  await ui.open("live.sav", pocket);
  await gameWrites("live.sav", "2");
  await ui.text(ui.row("/body/gold")).toMatch(/gold\s+2\s/);
  await ui.set("/body/silver", "1");
  await gameWrites("live.sav", "3");
  await ui.text(ui.view.locator(".banner")).toContain("changed on disk");
  await ui.screenshot("conflict");

  await ui.press("Control+s");
  await ui.code.dialog("Compare");
  await ui.text(ui.code.page.locator(".monaco-diff-editor")).toMatch(/"gold":\s3/);
  expect(await goldIn("live.sav")).toBe("3");
  await ui.command("View: Close Editor");
  await ui.click("Reload");
  await ui.text(ui.row("/body/gold")).toMatch(/gold\s+3\s/);
  await ui.code.waitForDirty(false);

  await ui.set("/body/gold", "4");
  await gameWrites("live.sav", "5");
  await ui.press("Control+s");
  await ui.code.dialog("Overwrite");
  await ui.code.waitForDirty(false);
  expect(await goldIn("live.sav")).toBe("4");
});

test("a wrong checksum is signed only after the user has been told", async () => {
  await ui.open("tampered.sav", godotSave("edited/number_changed.json"));
  await ui.text(checksum()).toContain("Checksum does not match");
  await ui.text(ui.view.locator("#game")).toContain("The game refuses it");
  await ui.screenshot("mismatch");
  await ui.click("Sign…");
  expect(await ui.code.dialog("Sign")).toContain("changed after it was signed");
  await ui.text(checksum()).toContain("Checksum matches");
  expect(godotLoads("envelope", [ui.folder.read("tampered.sav")])[0].verdict).toBe("ok");
});

test("a file that cannot be opened says why, and can be reopened as text", async () => {
  await ui.open("cut.sav", godotSave("edited/cut_in_half.json"));
  await ui
    .text(ui.view.locator("main"))
    .toMatch(/cut\.sav cannot be opened[\s\S]*byte 148[\s\S]*cut short[\s\S]*restore a backup/);
  await ui.screenshot("cut");
  await ui.open("notes.sav", "just some notes");
  await ui.text(ui.view.locator("main")).toContain("not a save");
  await ui.click("Reopen as Text");
  await ui.text(ui.code.page.locator(".monaco-editor .view-lines")).toMatch(/just\ssome\snotes/);
});
