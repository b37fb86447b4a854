// The packaged extension in real VS Code: how long each gesture takes to show, by the size of the save.
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { startWorkbench } from "../../test/reference/vscode/workbench.mjs";
import { goTo, valuesChecked } from "./driver.mjs";
import { FOLDER, median, milliseconds, SHAPES, saveOf } from "./saves.mjs";

/** Runs in the webview, so that the driver's own delays are left out. */
async function timeInView(_body, { key, ctrlKey, watched }) {
  const tree = document.querySelector("[role=tree]");
  const changed = new Promise((resolve, reject) => {
    new MutationObserver(resolve).observe(tree, watched ?? { subtree: true, childList: true, characterData: true });
    setTimeout(() => reject(new Error(`${key} changed nothing.`)), 30_000);
  });
  const start = performance.now();
  const letter = key.toUpperCase();
  const event = { key, ctrlKey, keyCode: letter.charCodeAt(0), code: `Key${letter}`, bubbles: true };
  document.activeElement.dispatchEvent(new KeyboardEvent("keydown", event));
  await changed;
  await new Promise(requestAnimationFrame);
  return performance.now() - start;
}

export async function measureEditor(shapeName, sizes, seed) {
  const shape = SHAPES.find((each) => each.shape === shapeName);
  const files = sizes.map((megabytes) => saveOf(shape, megabytes, seed));
  const stalls = join(FOLDER, "stalls.txt");
  const env = { SAVEWRIGHT_HOME: join(FOLDER, "home"), STALLS_FILE: stalls };
  const code = await startWorkbench({
    vsix: "savewright.vsix",
    developmentPath: resolve("scripts/benchmark/stall-meter"),
    env,
  });
  const rows = {};
  try {
    // The first opening also starts the extension.
    for (const [index, source] of [files[0], ...files].entries()) {
      const file = join(FOLDER, `edited-${index}.sav`);
      copyFileSync(source, file);
      writeFileSync(stalls, "");
      const row = await measureSave(code, file);
      rows[`${sizes[Math.max(0, index - 1)]} MB`] = {
        ...row,
        "host's longest stall": Math.max(...readFileSync(stalls, "utf8").split(" ").slice(1)),
      };
    }
  } finally {
    await code.stop();
  }
  return rows;
}

async function measureSave(code, file) {
  const view = code.webview();
  const press = (keys) => code.page.keyboard.press(keys);
  const timed = (gesture) => view.locator("body").evaluate(timeInView, gesture);
  const openings = [];
  for (let run = 0; run < 3; run++) {
    await code.palette("View: Close All Editors");
    openings.push(
      await milliseconds(() => code.openFile(file).then(() => view.getByRole("treeitem").first().waitFor())),
    );
  }
  const open = median(openings);
  await valuesChecked(code);
  // Enough open rows that, at every size, scrolling to the end has to fetch some.
  for (let item = 0; item < 14; item++) if (item < 4 || item > 8) await goTo(code, `/body/world/${item}/id`);
  for (const item of [9, 10, 11, 12, 13]) await goTo(code, `/body/world/${item}/loot/0`);
  const times = { edit: [], undo: [], expand: [], scroll: [] };
  for (let run = 0; run < 5; run++) {
    await goTo(code, "/body/world/3/id");
    await press("Enter");
    await view.locator(".cell-editor").fill(String(1000 + run));
    times.edit.push(await timed({ key: "Enter" }));
    await code.waitForDirty();
    times.undo.push(await timed({ key: "z", ctrlKey: true }));
    await goTo(code, `/body/world/${4 + run}`);
    times.expand.push(await timed({ key: "ArrowRight" }));
    times.scroll.push(await timed({ key: "End", watched: { attributeFilter: ["aria-activedescendant"] } }));
  }
  await press("Control+y");
  await code.waitForDirty();
  // A second after an edit VS Code asks for a backup, which must not hold up the next gesture.
  await code.page.waitForTimeout(1100);
  await view.getByRole("tree").focus();
  const duringBackup = await timed({ key: "Home", watched: { attributeFilter: ["aria-activedescendant"] } });
  const save = await milliseconds(() => press("Control+s").then(() => code.waitForDirty(false)));
  await valuesChecked(code);
  const find = await milliseconds(async () => {
    await view.getByRole("textbox", { name: "Find keys and values" }).fill("item_17");
    await view.locator(".count", { hasText: /of|No results/ }).waitFor();
  });
  const sizes = await milliseconds(() =>
    view
      .getByRole("button", { name: "Sizes" })
      .click()
      .then(() => view.locator(".tile").first().waitFor()),
  );
  await code.palette("View: Close All Editors");
  return {
    open,
    ...Object.fromEntries(Object.entries(times).map(([name, each]) => [name, median(each)])),
    "in a backup": duringBackup,
    save,
    find,
    sizes,
  };
}
