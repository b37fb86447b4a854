// Takes the README's picture from the packaged extension in real VS Code.
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buildPackage, installPrograms } from "./setup.mjs";

buildPackage();
installPrograms("chromium");
const { startWorkbench } = await import("../test/reference/vscode/workbench.mjs");
const scratch = mkdtempSync(join(tmpdir(), "savewright-"));
const folder = join(scratch, "samples");
cpSync("samples", folder, { recursive: true });
const settings = { "workbench.colorTheme": "Dark Modern", "breadcrumbs.enabled": false };
const code = await startWorkbench({ folder, vsix: "savewright.vsix", settings });
try {
  await code.openFile(join(folder, "godot", "saves", "slot_0.json"));
  const view = code.webview();
  await view.locator('[data-path="/body/hero/level"] [data-edits]').click();
  await view.locator(".cell-editor").fill("12");
  await code.page.keyboard.press("Enter");
  await code.waitForDirty();
  await code.page.mouse.move(0, 0);
  await code.screenshot(join("media", "editor.png"));
} finally {
  await code.stop();
  rmSync(scratch, { recursive: true });
}
