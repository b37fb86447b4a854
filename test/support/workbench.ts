import { join } from "node:path";
import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { startWorkbench } from "../reference/vscode/workbench.mjs";
import { ROOT } from "./corpus";
import { makeFolder } from "./scratch";

/** Real VS Code with the packaged extension, on a folder that holds `files`. It lasts for the test file. */
export function useWorkbench(
  files,
  { prepare = (_folder) => undefined, environment = (_folder) => ({}), ...options } = {},
) {
  const ui = {
    folder: undefined,
    home: makeFolder(),
    code: undefined,
    get view() {
      return ui.code.webview();
    },
    row: (path) => ui.view.locator(`[role=treeitem][data-path=${JSON.stringify(path)}]`),
    text: (locator) => expect.poll(() => locator.innerText({ timeout: 1000 }).catch(() => "")),
    press: (keys) => ui.code.page.keyboard.press(keys),
    type: (text) => ui.code.page.keyboard.type(text),
    click: (name) => ui.view.getByRole("button", { name, exact: true }).first().click(),
    get activeTab() {
      return ui.code.page.locator(".editor-group-container.active .tab.active");
    },
    get notifications() {
      return ui.code.page.locator(".notifications-toasts");
    },
    clipboard: () => ui.code.page.evaluate(() => navigator.clipboard.readText()),

    /** A webview that has just been shown takes the focus a moment later, which closes the palette. */
    command: (title) => ui.code.palette(title),
    async open(name, content = undefined) {
      if (content !== undefined) ui.folder.write(name, content);
      await ui.code.openFile(ui.folder.path(name));
      await ui.view.locator("[role=treeitem], .unopened:not(.delayed)").first().waitFor();
    },
    async goTo(path) {
      await ui.view.getByRole("tree").focus();
      await ui.press("Control+g");
      const field = ui.view.getByRole("textbox", { name: "Path" });
      await field.fill(path);
      await field.press("Enter");
      await ui.view.locator(".tree:focus").waitFor();
    },
    /** Types over a value, as a user would, and leaves the field open. */
    async typeOver(path, text) {
      await ui.goTo(path);
      await ui.press("Enter");
      await ui.view.locator(".cell-editor").fill(text);
    },
    async set(path, text) {
      await ui.typeOver(path, text);
      await ui.press("Enter");
      await ui.view.locator(".cell-editor").waitFor({ state: "detached" });
    },
    async save() {
      await ui.code.waitForDirty();
      await ui.press("Control+s");
      await ui.code.waitForDirty(false);
    },
    menu: (path, item) => ui.contextMenu(ui.row(path).locator(".type"), item),
    async contextMenu(target, item) {
      await target.click({ button: "right" });
      const entry = ui.code.page.getByRole("menuitem", { name: item, exact: true });
      await entry.hover();
      // VS Code ignores a click that comes right after the menu has opened.
      await ui.code.page.waitForTimeout(200);
      await entry.click();
    },
    pick: (text) => ui.code.page.locator(".quick-input-list").getByText(text, { exact: true }).first().click(),
    notificationButton: (name) => ui.notifications.getByRole("button", { name, exact: true }),
    editorText: () => ui.text(ui.code.page.locator(".editor-group-container.active .view-lines").first()),
    /** Answers VS Code's own Open or Save dialog. */
    async chooseFile(path) {
      const box = ui.code.page.locator(".quick-input-widget .quick-input-box input");
      await expect.poll(() => box.inputValue()).toContain(ui.folder.root);
      // The dialog puts its default path back once it has listed the folder.
      const typed = async () => {
        await box.fill(path);
        await ui.code.page.waitForTimeout(500);
        return box.inputValue();
      };
      await expect.poll(typed, { timeout: 15_000 }).toBe(path);
      await box.press("Enter");
    },
    screenshot: (name) => ui.code.screenshot(join(ROOT, ".scratch", "screenshots", `${name}.png`)),
  };

  const { home } = ui;
  beforeAll(async () => {
    ui.folder = makeFolder(files);
    prepare(ui.folder);
    const env = { SAVEWRIGHT_HOME: home.root, SAVEWRIGHT_KEY: "", ...environment(ui.folder) };
    ui.code = await startWorkbench({ folder: ui.folder.root, vsix: join(ROOT, "savewright.vsix"), env, ...options });
    ui.code.page.setDefaultTimeout(15_000);
  });
  afterEach(async ({ task }) => {
    if (task.result?.state === "fail") await ui.screenshot(`failed-${task.name.replace(/\W+/g, "-").slice(0, 40)}`);
    // A dialog that work still under way raises late would block every later test, so this starts again from Escape.
    const clear = async () => {
      await ui.press("Escape");
      while (await ui.activeTab.count()) {
        await ui.command("View: Revert and Close Editor");
        await ui.code.page.waitForTimeout(200);
      }
      await ui.command("Notifications: Clear All Notifications");
    };
    await clear().catch(clear);
  });
  afterAll(async () => {
    await ui.code?.stop();
    for (const folder of [ui.folder, home]) folder?.remove();
  });
  return ui;
}
