import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { GODOT_PROFILE, godotSave, unitySave } from "../support/corpus";
import { godotLoads } from "../support/referees";
import { add, open, set } from "../support/saves";
import { useWorkbench } from "../support/workbench";

const slot = godotSave("rpg/slot_v3.json");
const pocket = godotSave("edited/intact.json");
const ui = useWorkbench(
  { "savewright.json": GODOT_PROFILE.replace('["*"]', '["*.sav"]'), "tracked.sav": pocket },
  {
    settings: {
      "editor.autoClosingBrackets": "never",
      "editor.autoClosingQuotes": "never",
      "editor.autoSurround": "never",
    },
    prepare({ root }) {
      const git = (...args) =>
        execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...args], {
          cwd: root,
          stdio: "ignore",
        });
      for (const args of [["init"], ["add", "."], ["commit", "-m", "saves"]]) git(...args);
    },
  },
);
const loaded = (name) => godotLoads("envelope", [ui.folder.read(name)])[0];
const editor = () => ui.code.page.locator(".editor-group-container.active .monaco-editor").first();
const diff = () => ui.code.page.locator(".monaco-diff-editor");

/** Selects `old` in the active text editor and types over it. */
async function retype(old, text) {
  await ui.press("Control+f");
  await editor().getByRole("textbox", { name: "Find" }).fill(old);
  await editor().locator(".matchesCount", { hasText: " of " }).waitFor({ state: "attached" });
  await ui.press("Escape");
  await ui.code.page.keyboard.insertText(text);
}

test("Edit as JSON shows problems as you type, and saves only what changed, signed", async () => {
  await ui.open("text.sav", slot);
  await ui.click("Edit as JSON");
  await ui.text(editor().locator(".view-lines")).toMatch(/"\$Vector2":\s\[1042\.5/);
  await ui.text(ui.code.page.locator(".statusbar")).toContain("Checksum matches");
  await editor().locator(".colorpicker-color-decoration").first().waitFor();

  await retype('$Vector2"', '$Vectr2"');
  await editor().locator(".squiggly-error").first().waitFor();
  await ui.text(ui.view.locator(".banner")).toContain("JSON view has unsaved changes");
  await ui.press("Control+s");
  await ui.text(ui.notifications).toContain("Did you mean Vector2?");
  await ui.screenshot("text-problem");
  expect(ui.folder.read("text.sav").equals(slot)).toBe(true);
  await ui.command("Notifications: Clear All Notifications");
  await retype("Vectr2", "Vecto");
  await ui.press("Control+Space");
  await ui.code.page.locator(".suggest-widget .monaco-list-row", { hasText: "$Vector2i" }).waitFor();
  await ui.press("Enter");

  await retype("87.5,", "5, // full\n");
  await ui.save();
  await ui.text(editor().locator(".view-lines")).toMatch(/"health":\s5\.0,/);
  await ui.text(ui.row("/body/hero/health")).toContain("5.0");
  expect(ui.folder.read("text.sav").toString()).toBe(set(await open(slot), "/body/hero/health", "5.0").text);

  await retype('"level": 12', '"level": 12.5');
  await editor().locator(".squiggly-warning").first().waitFor();
  await ui.press("Control+s");
  expect(await ui.code.dialog("Save Anyway")).toContain("from int to float");
  await ui.code.waitForDirty(false);
  expect(loaded("text.sav")).toMatchObject({
    verdict: "ok",
    value: expect.stringContaining('"level": 12.5, "health": 5.0'),
  });
});

test("one subtree opens as JSON, and is read-only while the tree has changes", async () => {
  await ui.open("part.sav", slot);
  await ui.menu("/body/hero/stats", "Edit This Value as JSON");
  await ui.text(editor().locator(".view-lines")).toMatch(/^\{\s+"&strength"/);
  await retype("14", '14, "luck": 3,');
  await ui.save();
  expect(loaded("part.sav").value).toContain('{&"strength": 9, &"wits": 14, &"luck": 3}');
  await ui.row("/body/hero/level").click();
  await ui.set("/body/hero/level", "1");
  await ui.text(ui.code.page.locator(".codelens-decoration")).toMatch(/Read-only,\sbecause\sthe\stree\shas\sunsaved/);
});

test("unsaved JSON survives a reload, and does not overwrite the game's newer file unasked", async () => {
  await ui.open("restored.sav", pocket);
  await ui.click("Edit as JSON");
  await editor().getByText("1250").dblclick();
  await ui.type("77");
  await ui.code.page.waitForTimeout(2500);
  await Promise.all([
    ui.code.reload(),
    ui.code.page
      .waitForEvent("load")
      .then(() => ui.folder.write("restored.sav", godotSave("edited/resigned_number_changed.json"))),
  ]);
  await ui.text(ui.view.locator(".banner").last()).toContain("JSON view has unsaved changes");
  await editor().locator(".view-lines").click();
  await ui.press("Control+s");
  expect(await ui.code.dialog("Overwrite")).toContain("changed on disk");
  await ui.code.waitForDirty(false);
  expect(loaded("restored.sav").value).toContain('"gold": 77');
});

test("a save is compared with its backup, by id, and the changes go into a ticket", async () => {
  ui.folder.write("compared.sav.1", slot);
  const grown = add(await open(slot), "/body/inventory/0", '{"id": "rope", "count": 1}').reopened;
  await ui.open("compared.sav", set(grown, "/body/inventory/1/count", '{"$float": 3.0}').bytes);
  await ui.click("Compare With…");
  await ui.code.pick("compared.sav.1");
  await ui.text(diff()).toMatch(/"rope"/);
  await ui.screenshot("compare");
  await ui.command("Savewright: Copy List of Changes");
  await expect
    .poll(ui.clipboard)
    .toBe(
      [
        "```text",
        "compared.sav.1 → compared.sav",
        "/body/inventory/1/count (potion): 3 → 3.0 (int to float)",
        '/body/inventory/0: added {"id": {"$StringName": "rope"}, "count": 1}',
        "```\n",
      ].join("\n"),
    );
  await ui.command("Savewright: Show Digests and Timestamps");
  await expect.poll(() => ui.command("Savewright: Copy List of Changes").then(ui.clipboard)).toContain("/sha256");
});

test("a git diff of a save shows decoded differences", async () => {
  ui.folder.write("tracked.sav", set(await open(pocket), "/body/gold", "31337").bytes);
  await ui.code.page.getByRole("tab", { name: /Source Control/ }).click();
  await ui.command("Git: Refresh");
  await ui.code.page.locator(".scm-view .monaco-list-row", { hasText: "tracked.sav" }).first().click();
  await ui.text(diff()).toMatch(/"gold":\s1250[\s\S]*"gold":\s31337/);
  await ui.screenshot("git-diff");
  await expect.poll(() => ui.code.page.locator(".tab").count()).toBe(1);
  await ui.code.page.getByRole("tab", { name: /Explorer/ }).click();
});

test("changes are kept as a scenario and applied to another save", async () => {
  await ui.open("first.sav", slot);
  await ui.set("/body/gold", "999");
  await ui.click("Save Changes as Scenario");
  await ui.code.input("999 gold", "Save Changes as Scenario");
  await ui.text(ui.notifications).toContain("999 gold.json");
  expect(JSON.parse(ui.folder.read(".savewright/scenarios/999 gold.json"))).toEqual([
    { op: "replace", path: "/body/gold", value: 999 },
  ]);
  await ui.open("second.sav", pocket);
  await ui.click("Apply Scenario");
  await ui.code.pick("999 gold");
  await ui.save();
  expect(loaded("second.sav")).toMatchObject({ verdict: "ok", value: expect.stringContaining('"gold": 999') });
});

test.each([
  [
    "slot_1.json",
    "saves/slot_1.json",
    /Steel Soul[\s\S]*Playtime 02:01:05[\s\S]*Marsh_02[\s\S]*Currency 1250[\s\S]*4 \/ 7[\s\S]*2026-06-11[\s\S]*Save count 41/,
  ],
  ["slot_98.json", "saves/slot_98.json", /Quick save/],
  ["slot_2.json", "features/ng_plus.json", /NG\+/],
])("the slot card of %s", async (name, file, facts) => {
  await ui.open(name, unitySave(file));
  await ui.text(ui.view.locator(".identity")).toMatch(facts);
});

test("sizes show why a save is large, how it grew, and lead to the row", async () => {
  const small = JSON.parse(unitySave("features/preview.json").toString());
  const pins = Array.from({ length: 9000 }, (_, index) => ({
    RoomId: `room_${index % 300}`,
    X: 0.25,
    Y: 0.8,
    Note: "a locked chest behind the falls",
  }));
  ui.folder.write("slot_5.json.bak", JSON.stringify(small));
  await ui.open("slot_5.json", JSON.stringify({ ...small, Map: { ...small.Map, Pins: pins } }));
  await ui.view.locator("img.thumbnail").waitFor();
  await ui.text(ui.view.locator(".problems")).toMatch(/above its budget/);
  await ui.click("Sizes");
  await ui.text(ui.view.locator('tr[data-path="/Map/Pins"]')).toMatch(/9,000 entries, 8,700 repeats/);
  await ui.click("Show Growth Since…");
  await ui.code.pick("slot_5.json.bak");
  await ui.text(ui.view.locator('tr[data-path="/Map"]')).toMatch(/\+\d+ KB/);
  await ui.screenshot("sizes");
  await ui.view.locator('.tile[title^="/Map/Pins/*/Note"]').click();
  await ui.text(ui.view.locator("footer .path")).toBe("/Map/Pins/0/Note");
});
