// Every feature of the packaged extension on saves of each shape and size, timed from outside the window.
import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { firstRow, goTo, inWorkbench, timeFromClick, valuesChecked } from "./driver.mjs";
import { milliseconds } from "./saves.mjs";
import { casesOf, cutOf } from "./shapes.mjs";
import { entryFor, kindsFor, LIMIT_SECONDS, scriptFor, slugOf } from "./steps.mjs";

/** VS Code opens no more than 50 MB of text, so the JSON view refuses more than about 15 MB of save. */
const MAX_TEXT_MEGABYTES = 10;
const POLL_MILLISECONDS = 40;

function projectFor(shapes) {
  const saves = shapes.flatMap((shape) =>
    kindsFor(shape).map((kind) => entryFor(shape, kind, `${kind}-${slugOf(shape)}-*.sav`)),
  );
  return Object.assign({ "savewright.json": JSON.stringify({ saves }) }, ...shapes.map(scriptFor));
}

/** Rows of milliseconds by size. */
export async function measureEditorFeatures(sizes, seed, only, features) {
  const cases = casesOf(sizes, only);
  const rows = {};
  for (const key of new Set(cases.map((each) => each.key))) {
    const own = cases.filter((each) => each.key === key);
    const measureAll = async (code, path) => {
      // The first round only starts the extension.
      for (const [index, shape] of [{ ...own[0], megabytes: 0.01 }, ...own].entries()) {
        const save = Buffer.from(await shape.make(shape.megabytes * 1e6, seed));
        const trial = new Trial(code, path, index);
        for await (const [feature, time] of trial.features(shape, save, features)) {
          const row = `${shape.name}: ${feature}`;
          if (index) rows[row] = { ...rows[row], [`${shape.megabytes} MB`]: time };
        }
        await trial.clear();
      }
    };
    await inWorkbench(projectFor(own.filter((each, index) => each.name !== own[index - 1]?.name)), measureAll, key);
  }
  return rows;
}

class Trial {
  constructor(code, path, number) {
    Object.assign(this, { code, path, number, page: code.page, view: code.webview() });
  }

  /** Opening and saving on every shape, and on the plain ones whatever else is `wanted`. */
  async *features(shape, save, wanted) {
    const { code } = this;
    const file = `shape${this.number}.sav`;
    writeFileSync(this.path(file), save);
    yield ["open", await timeFromClick(code, file, firstRow(code))];
    await valuesChecked(code);
    yield ["save", await this.editAndSave(shape.gold)];
    if (shape.isWrapper) return;
    await valuesChecked(code);
    const features = {
      find: () => this.find(),
      compare: () => this.compare(file, save),
      ...(shape.megabytes <= MAX_TEXT_MEGABYTES && { "JSON view": () => this.showJson() }),
      sizes: () => this.timed(() => this.click("Sizes"), this.view.locator(".tile")),
      salvage: () => this.salvage(save),
    };
    for (const kind of kindsFor(shape))
      features[`migrate by ${kind}`] = () => this.migrate(`${kind}-${slugOf(shape)}`, save);
    for (const [name, measure] of Object.entries(features)) if (wanted.test(name)) yield [name, await measure()];
  }

  async find() {
    const box = this.view.getByRole("textbox", { name: "Find keys and values" });
    const time = await this.timed(() => box.fill("1771"), this.view.locator(".count", { hasText: /of|No results/ }));
    await box.fill("");
    return time;
  }

  async compare(file, save) {
    writeFileSync(this.path(`${file}.bak`), save);
    await this.view.getByRole("button", { name: /^Compare/ }).click();
    const time = await this.timed(
      () => this.code.pick(`${file}.bak`),
      this.page.locator(".monaco-diff-editor .view-line"),
    );
    await this.code.palette("View: Close Editor");
    return time;
  }

  async showJson() {
    const time = await this.timed(
      () => this.click("Edit as JSON"),
      this.page.locator(".editor-group-container.active .view-line"),
    );
    await this.code.palette("View: Close Editor");
    return time;
  }

  click(name) {
    return this.view.getByRole("button", { name, exact: true }).first().click();
  }

  /** From `action` until `shown`, agreeing to whatever is asked on the way. NaN if an error is shown instead. */
  async timed(action, shown) {
    const error = this.page.locator(".notification-list-item:has(.codicon-error)");
    const agree = this.page.locator(".monaco-dialog-box .monaco-button:not(.secondary)");
    const signal = AbortSignal.timeout(LIMIT_SECONDS * 1000);
    const time = await milliseconds(async () => {
      await action();
      while (!(await shown.first().isVisible()) && !(await error.first().isVisible())) {
        if (await agree.first().isVisible()) await agree.first().click();
        await delay(POLL_MILLISECONDS, undefined, { signal });
      }
    });
    if (!(await error.first().isVisible())) return time;
    console.error(await error.first().innerText());
    await this.code.palette("Notifications: Clear All Notifications");
    return Number.NaN;
  }

  async editAndSave(path) {
    await goTo(this.code, path);
    await this.page.keyboard.press("Enter");
    await this.view.locator(".cell-editor").fill("7");
    await this.page.keyboard.press("Enter");
    await this.code.waitForDirty();
    return this.timed(() => this.page.keyboard.press("Control+s"), this.page.locator(".tab.active:not(.dirty)"));
  }

  tab(text) {
    return this.page.locator(".tab.active", { hasText: text });
  }

  /** The Explorer shows only so many files. */
  async clear() {
    await this.code.palette("Notifications: Clear All Notifications");
    await this.code.palette("View: Close All Editors");
    for (const name of readdirSync(this.path(""))) if (name.includes(".sav")) rmSync(this.path(name));
  }

  async salvage(save) {
    const file = `cut${this.number}.sav`;
    writeFileSync(this.path(file), cutOf(save));
    writeFileSync(this.path(`${file}.bak`), save);
    await timeFromClick(this.code, file, () => this.view.getByRole("button", { name: "Salvage…" }).waitFor());
    return this.timed(() => this.click("Salvage…"), this.tab("salvaged"));
  }

  async migrate(stem, save) {
    await this.clear();
    const file = `${stem}-${this.number}.sav`;
    writeFileSync(this.path(file), save);
    await timeFromClick(this.code, file, firstRow(this.code));
    await valuesChecked(this.code);
    return this.timed(() => this.click("Migrate to Next Version"), this.tab(/\.v\d\./));
  }
}
