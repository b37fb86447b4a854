import { expect, test } from "vitest";
import { godotSave } from "../support/corpus";
import { useWorkbench } from "../support/workbench";

const marking = [process.execPath, "-e", "fs.writeFileSync('ran', '')", "{in}"];
const entry = { files: ["slot_*.json"], version: { current: 4 }, migrations: [{ from: 3, to: 4, command: marking }] };
const ui = useWorkbench(
  { "savewright.json": JSON.stringify({ saves: [entry] }) },
  { restricted: true, settings: { "security.workspace.trust.startupPrompt": "never" } },
);

test("in Restricted Mode a save is edited and signed, but no command runs", async () => {
  await ui.text(ui.code.page.locator(".statusbar")).toContain("Restricted Mode");
  await ui.open("slot_0.json", godotSave("rpg/slot_v3.json"));
  await ui.set("/body/gold", "7");
  await ui.save();
  await ui.text(ui.view.locator("#checksum")).toContain("Checksum matches");
  await ui.click("Migrate to Next Version");
  await ui.text(ui.notifications).toContain("this workspace is not trusted");
  expect([ui.folder.list(), ui.folder.read("slot_0.json").includes("i:7\\")]).toEqual([
    ["savewright.json", "slot_0.json"],
    true,
  ]);
});

test("with no game, the Saves view says what to do", async () => {
  await ui.command("Savewright: Focus on Saves View");
  await ui.text(ui.code.page.locator(".part.sidebar")).toMatch(/No saves were found[\s\S]*Open Bug Report/);
  await ui.screenshot("welcome");
});

test("the walkthrough leads from a sample save to a migration", async ({ task }) => {
  const { page } = ui.code;
  await ui.command("Welcome: Open Walkthrough...");
  await ui.pick("Get Started with Savewright");
  // A retry finds the steps ticked off and the sample edited.
  await page
    .locator(".getting-started-step", { hasText: "Edit a save" })
    .getByText("Edit a save", { exact: true })
    .click();
  await page.getByRole("button", { name: "Open a Sample Save" }).click();
  await ui.set("/body/gold", String(999 - (task.result?.retryCount ?? 0)));
  await ui.save();
  await ui.screenshot("walkthrough");
  await page.locator(".getting-started-step", { hasText: "Migrate an old save" }).click();
  await page.getByRole("button", { name: "Open an Old Save" }).click();
  await ui.text(ui.activeTab).toContain("slot_1.json");
  await ui.click("Migrate to Next Version");
  await ui.text(ui.activeTab).toContain("slot_1.v2.json");
  // It opens in the active group, which may still be the walkthrough's, and then the old save stays in sight.
  const headerOf = (index) =>
    ui.code
      .webview(index)
      .locator("header")
      .innerText({ timeout: 500 })
      .catch(() => "");
  await expect
    .poll(() => Promise.all([0, 1].map(headerOf)))
    .toContainEqual(expect.stringMatching(/Version 2[\s\S]*Checksum matches/));
});
