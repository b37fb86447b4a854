import { expect, test } from "vitest";
import { UNITY_KEY, unitySave } from "../support/corpus";
import { REGISTRY_FILES, sourcesOf } from "../support/model";
import { monoLoads } from "../support/referees";
import { useWorkbench } from "../support/workbench";

const ui = useWorkbench({
  ...Object.fromEntries(sourcesOf("unity").map(({ path, text }) => [`Assets/${path}`, text])),
  "Assets/Boot.unity": `MonoBehaviour:\n  _hmacKey: ${UNITY_KEY}\n`,
  ...REGISTRY_FILES,
  "savewright.json": REGISTRY_FILES["savewright.json"].replace('"*"', '"*.sav"'),
});
const footer = () => ui.view.locator("footer");
const pick = (label) => ui.code.page.locator(".quick-input-list .monaco-list-row", { hasText: label }).click();

test("a game is set up from its scene and source, and then any edit is stored as the game writes it", async () => {
  await ui.open("slot_1.json", unitySave("saves/slot_1.json"));
  await ui.click("Set Up This Game");
  await pick("_hmacKey in Assets/Boot.unity");
  await ui.text(ui.notifications).toContain("Unity slot");
  await ui.command("View: Close Editor");
  await ui.command("Notifications: Clear All Notifications");
  await ui.set("/Player/PosX", "3725.4167");
  await ui.text(footer()).toContain("3725.4167 is stored as 3725.41675");
  await ui.typeOver("/Player/Currency", "1.5");
  await ui.press("Enter");
  await ui.text(footer()).toContain("The game cannot read the file");
  await ui.press("Escape");
  await ui.goTo("/Map/Pins");
  await ui.text(ui.row("/Map/Pins")).toContain("List<MapPin>");
  await ui.press("Insert");
  await ui.view.getByRole("textbox", { name: "Value", exact: true }).press("Enter");
  await ui.text(ui.row("/Map/Pins/2")).toContain("MapPin");
  await ui.goTo("/Player");
  await ui.press("Insert");
  await ui.text(ui.view.locator(".form")).toContain("Member");
  await ui.screenshot("model-add-member");
  await ui.view.getByRole("textbox", { name: "Value", exact: true }).press("Enter");
  await ui.row("/Player/DeathShade").waitFor();
  const status = "/Quests/States/lost_bell/Status";
  await ui.goTo(status);
  await ui.press("Enter");
  await footer().getByRole("button", { name: "Failed" }).waitFor();
  await ui.screenshot("model-enum");
  await ui.click("Failed");
  await ui.text(ui.row(status)).toContain("Failed");
  await ui.save();
  const [{ verdict, value }] = monoLoads("slot", [ui.folder.read("slot_1.json")]);
  expect([verdict, value.Map.Pins.length]).toEqual([
    "ok",
    JSON.parse(unitySave("saves/slot_1.json")).Map.Pins.length + 1,
  ]);

  await ui.command("Savewright: Re-sign for Another Build…");
  await ui.code.input("release-secret", "Key of the other build");
  await ui.code.input("Release", "Name of the key");
  await ui.chooseFile(ui.folder.path("slot_2.json"));
  await ui.text(ui.notifications).toContain("signed with the key Release");
  expect(monoLoads("slot", [ui.folder.read("slot_2.json")], "--key", "release-secret")[0].verdict).toBe("ok");

  await ui.menu("/Quests/States/lost_bell", "Edit This Value as JSON");
  await ui.code.page.locator(".view-line").getByText("Failed").dblclick();
  await ui.type("Done");
  await ui.code.page.locator(".squiggly-error").waitFor();
  await ui.press("Control+Space");
  await ui.text(ui.code.page.locator(".suggest-widget")).toContain("Completed");
  await ui.screenshot("model-json");
});

test("a changed-only save shows its three states, respawns an entity and converts", async () => {
  await ui.open("scene.sav", unitySave("registry/changed.json"));
  const coins = "/Entities/0/Models/1/Data/Coins";
  await ui.set(coins, "20");
  await ui.text(footer()).toMatch(/Initial 0\s+Saved 15\s+Current 20/);
  await ui.screenshot("model-entities");
  await ui.click("Reset player to Initial");
  await ui.view.getByRole("tree").focus();
  await ui.save();
  const ids = () => JSON.parse(ui.folder.read("scene.sav")).Entities.map(({ Id }) => Id);
  expect(ids()).toEqual(["gate", "dropped_crate_7"]);
  await ui.click("Convert to Full");
  await expect.poll(ids).toContain("guard_1");
});
