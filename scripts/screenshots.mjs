// Takes the pictures of the README and the walkthrough from the packaged extension in real VS Code.
// Usage: npm run screenshots -- [THEME FOLDER]
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buildPackage, installPrograms } from "./setup.mjs";

const [theme = "Dark Modern", output = "media"] = process.argv.slice(2);
buildPackage();
installPrograms("chromium");
const { zipSync } = await import("fflate");
const { startWorkbench } = await import("../test/reference/vscode/workbench.mjs");
const scratch = mkdtempSync(join(tmpdir(), "savewright-"));
const folder = join(scratch, "samples");
cpSync("samples", folder, { recursive: true });
const sample = (name) => join(folder, "godot", "saves", name);
const good = readFileSync(sample("slot_0.json"));
const report = {
  "slot_0.json": good.subarray(0, good.length * 0.8),
  "slot_0.json.1": good,
  "slot_1.json": readFileSync(sample("slot_1.json")),
  "slot_2.json": readFileSync(sample("slot_2.json")),
  "slot_2.json.bak": readFileSync(sample("slot_2.json.bak")),
};
writeFileSync(join(folder, "save-is-gone.zip"), zipSync(report));

cpSync(sample("slot_0.json"), join(scratch, ".local/share/godot/app_userdata/Lantern Road/slot_0.json"));

const settings = { "workbench.colorTheme": theme, "breadcrumbs.enabled": false };
const env = { HOME: scratch, XDG_DATA_HOME: join(scratch, ".local", "share") };
const code = await startWorkbench({ folder, vsix: "savewright.vsix", settings, env });
const { page } = code;
const view = code.webview();
async function take(name) {
  await page.mouse.move(0, 0);
  await page.waitForTimeout(500);
  await code.screenshot(join(output, `${name}.png`));
}

try {
  await code.openFile(sample("slot_0.json"));
  await view.locator('[data-path="/body/hero/level"] [data-edits]').click();
  await view.locator(".cell-editor").fill("12");
  await page.keyboard.press("Enter");
  await code.waitForDirty();
  await take("editor");
  await code.palette("View: Revert and Close Editor");

  await code.openFile(sample("slot_1.json"));
  await view.getByRole("button", { name: "to Latest" }).waitFor();
  await page.waitForTimeout(500);
  await code.palette("Savewright: Preview Migration");
  await page.getByRole("button", { name: "Migrate", exact: true }).waitFor();
  await take("migration");
  await code.palette("Notifications: Clear All Notifications");
  await code.palette("View: Close All Editors");

  await page.getByRole("treeitem", { name: "save-is-gone.zip" }).click({ button: "right" });
  await page.waitForTimeout(500);
  await page.getByRole("menuitem", { name: "Open Bug Report…" }).click();
  const slot = page.locator(".part.sidebar .monaco-list-row", { hasText: "Cut short" });
  await slot.locator(".monaco-tl-twistie").click();
  await slot.click();
  await view.locator(".finding").waitFor();
  await take("bug-report");
} finally {
  await code.stop();
  rmSync(scratch, { recursive: true });
}
