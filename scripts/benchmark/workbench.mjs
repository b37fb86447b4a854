// The packaged extension in real VS Code, beside VS Code's own text editor and on a folder of saves.
import { copyFileSync, writeFileSync } from "node:fs";
import { firstRow, inWorkbench, timeFromClick } from "./driver.mjs";
import { median, milliseconds, SHAPES, saveOf } from "./saves.mjs";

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
