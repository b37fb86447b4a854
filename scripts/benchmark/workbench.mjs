// The packaged extension in real VS Code, beside VS Code's own text editor, on other shapes, and on a folder of saves.
import { copyFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { startWorkbench } from "../../test/reference/vscode/workbench.mjs";
import { FOLDER, median, milliseconds, SHAPES, saveOf } from "./saves.mjs";
import { SHAPES as OTHER_SHAPES } from "./shapes.mjs";

const PATIENCE = 120_000;

async function inWorkbench(files, measure) {
  const folder = join(FOLDER, "workbench");
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(join(folder, "saves"), { recursive: true });
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  const env = { SAVEWRIGHT_HOME: join(folder, ".home") };
  const code = await startWorkbench({
    folder,
    vsix: "savewright.vsix",
    env,
    settings: { "workbench.editorLargeFileConfirmation": 1024 },
  });
  code.page.setDefaultTimeout(PATIENCE);
  try {
    return await measure(code, (name) => join(folder, name));
  } finally {
    await code.stop();
    rmSync(folder, { recursive: true });
  }
}

/** From the click in the Explorer until `isReady`. */
async function timeFromClick(code, name, isReady) {
  await code.palette("View: Close All Editors");
  await code.page.locator(".explorer-folders-view").hover();
  await code.page.getByRole("button", { name: "Refresh Explorer" }).click();
  const item = code.page.locator(".explorer-folders-view").getByText(name, { exact: true });
  await item.hover();
  return milliseconds(() => item.click().then(isReady));
}

const firstRow = (code) => () => code.webview().getByRole("treeitem").first().waitFor();

export function measureAgainstText(sizes, seed) {
  return inWorkbench({}, async (code, path) => {
    const { page } = code;
    const rows = {};
    for (const [index, megabytes] of [0.01, ...sizes].entries()) {
      const [asSave, asText] = [`big${index}.sav`, `big${index}.json`];
      // Unity's, since formatting leaves the one string of an envelope as unreadable as it was.
      for (const name of [asSave, asText]) copyFileSync(saveOf(SHAPES[4], megabytes, seed), path(name));
      const ours = [];
      for (let run = 0; run < 3; run++) ours.push(await timeFromClick(code, asSave, firstRow(code)));
      const theirs = await timeFromClick(code, asText, async () => {
        await page
          .locator(".view-line")
          .first()
          .click({ position: { x: 5, y: 5 } });
        await code.palette("Format Document");
        await page.locator(".view-line").nth(10).waitFor();
      });
      await code.palette("View: Revert and Close Editor");
      // The first round only starts both editors.
      if (index)
        rows[`${megabytes} MB`] = {
          "ours, ms": median(ours),
          "text and format, ms": theirs,
          ratio: theirs / median(ours),
        };
    }
    return rows;
  });
}

/** VS Code opens no more than 50 MB of text, so the JSON view refuses more than about 15 MB of save. */
const MAX_TEXT_MEGABYTES = 10;

export function measureShapes(names, sizes, seed) {
  return inWorkbench({}, async (code, path) => {
    const { page } = code;
    const view = code.webview();
    const rows = {};
    for (const [index, [name, megabytes]] of [
      [names[0], 0.01],
      ...names.flatMap((each) => sizes.map((size) => [each, size])),
    ].entries()) {
      const file = `shape${index}.sav`;
      const save = await OTHER_SHAPES[name].make(megabytes * 1e6, seed);
      writeFileSync(path(file), save);
      // After any length, the first 5 is the value of "gold".
      const edited = Buffer.from(save);
      edited[edited.indexOf(name === "store_var" ? 5 : "5", 4)]++;
      writeFileSync(path(`${file}.bak`), edited);
      const timed = (action, shown) => milliseconds(() => action().then(() => shown.first().waitFor()));
      const button = (label) => () => view.getByRole("button", { name: label, exact: true }).click();
      const row = { open: await timeFromClick(code, file, firstRow(code)) };
      await view.locator("#game", { hasNotText: "still being checked" }).waitFor();
      row.find = await timed(
        () => view.getByRole("textbox", { name: "Find keys and values" }).fill("1771"),
        view.locator(".count", { hasText: /of|No results/ }),
      );
      await view.getByRole("textbox", { name: "Find keys and values" }).fill("");
      await view.getByRole("button", { name: /^Compare/ }).click();
      row.compare = await timed(() => code.pick(`${file}.bak`), page.locator(".monaco-diff-editor .view-line"));
      await code.palette("View: Close Editor");
      if (megabytes <= MAX_TEXT_MEGABYTES)
        row["JSON view"] = await timed(
          button("Edit as JSON"),
          page.locator(".editor-group-container.active .view-line"),
        );
      if (row["JSON view"]) await code.palette("View: Close Editor");
      row.sizes = await timed(button("Sizes"), view.locator(".tile"));
      await code.palette("Notifications: Clear All Notifications");
      await code.palette("View: Close All Editors");
      for (const ending of ["", ".bak"]) rmSync(path(file + ending));
      if (index) rows[`${name}, ${megabytes} MB`] = row;
    }
    return rows;
  });
}

export function measureSavesView(count, seed) {
  const profile = { saves: [{ files: ["slot_*.json"], extends: "godot-envelope", folders: ["saves"] }] };
  return inWorkbench({ "savewright.json": JSON.stringify(profile) }, async (code, path) => {
    for (let slot = 0; slot < count; slot++)
      copyFileSync(saveOf(SHAPES[0], 0.1, seed), path(`saves/slot_${slot}.json`));
    // Until VS Code has started, and has heard of all those files.
    await code.page.waitForTimeout(8000);
    const row = (text) => code.page.locator(".part.sidebar .monaco-list-row", { hasText: text }).first();
    const listed = await milliseconds(() =>
      code.page
        .locator('.activitybar [aria-label^="Savewright"]')
        .first()
        .click()
        .then(() => row("slot_0.json").waitFor()),
    );
    const summarised = listed + (await milliseconds(() => row(/slot_0\.json.*v3/).waitFor()));
    const all =
      summarised +
      (await milliseconds(async () => {
        await row(/^saves/).click();
        await row(/^saves/).click();
        await row("slot_0.json").waitFor();
        await code.page.keyboard.press("End");
        await row(new RegExp(`slot_${count - 1}\\.json.*v3`)).waitFor();
      }));
    writeFileSync(path(`saves/slot_${count - 1}.json`), "");
    const followed = await milliseconds(() => row("Empty").waitFor());
    return {
      [`${count} saves`]: { listed, "first summaries": summarised, "all summaries": all, "a change shows": followed },
    };
  });
}
