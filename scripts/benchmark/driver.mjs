// What the benchmarks in real VS Code share.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { startWorkbench } from "../../test/reference/vscode/workbench.mjs";
import { FOLDER, milliseconds } from "./saves.mjs";
import { LIMIT_SECONDS } from "./steps.mjs";

export async function inWorkbench(files, measure, key = "") {
  const folder = join(FOLDER, "workbench");
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(join(folder, "saves"), { recursive: true });
  mkdirSync(join(folder, "steps"));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  const env = { SAVEWRIGHT_HOME: join(folder, ".home"), SAVEWRIGHT_KEY: key };
  const code = await startWorkbench({
    folder,
    vsix: "savewright.vsix",
    env,
    settings: { "workbench.editorLargeFileConfirmation": 1024 },
  });
  code.page.setDefaultTimeout(LIMIT_SECONDS * 1000);
  try {
    return await measure(code, (name) => join(folder, name));
  } finally {
    await code.stop();
    rmSync(folder, { recursive: true });
  }
}

/** From the click in the Explorer until `isReady`. */
export async function timeFromClick(code, name, isReady) {
  await code.palette("View: Close All Editors");
  await code.page.locator(".explorer-folders-view").hover();
  await code.page.getByRole("button", { name: "Refresh Explorer" }).click();
  const item = code.page.locator(".explorer-folders-view").getByText(name, { exact: true });
  await item.hover();
  return milliseconds(() => item.click().then(isReady));
}

export const firstRow = (code) => () => code.webview().getByRole("treeitem").first().waitFor();

export const valuesChecked = (code) => code.webview().locator("#game", { hasNotText: "still being checked" }).waitFor();

export async function goTo(code, path) {
  const view = code.webview();
  await view.getByRole("tree").press("Control+g");
  await view.getByRole("textbox", { name: "Path" }).fill(path);
  await code.page.keyboard.press("Enter");
  await view.locator(".tree:focus").waitFor();
}
