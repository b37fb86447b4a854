import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { expect, test } from "vitest";
import { GODOT_PROFILE, godotSave, unitySave } from "../support/corpus";
import { godotLoads } from "../support/referees";
import { envelopeOf, get, open } from "../support/saves";
import { useWorkbench } from "../support/workbench";

const ui = useWorkbench({ "savewright.json": GODOT_PROFILE.replace('["*"]', '["*.sav"]') });
const slot = godotSave("rpg/slot_v3.json");
const loaded = (name) => {
  const [{ verdict, value, errors }] = godotLoads("envelope", [ui.folder.read(name)]);
  expect([verdict, errors]).toEqual(["ok", undefined]);
  return value;
};
const selected = () => ui.view.locator("[role=treeitem][aria-selected=true]");
const selectedPath = () => expect.poll(() => selected().getAttribute("data-path"));

test("each type has its own editor, and Godot loads the result", async () => {
  await ui.open("types.sav", slot);
  await ui.text(ui.row("/body/meta/playtime")).toContain("20:30:40");
  await ui.row("/body/hero/position").getByText("1042.5").click();
  await ui.view.getByRole("textbox", { name: "Value of position x" }).fill("7");
  await ui.press("Tab");
  await ui.view.getByRole("textbox", { name: "Value of position y" }).fill("0.1");
  await ui.press("Enter");
  await ui.text(ui.row("/body/hero/position")).toMatch(/7\.0\s+y\s+0\.1/);
  await ui.row("/body/hero/cloak").locator("input[type=color]").fill("#ff0000");
  await ui.text(ui.row("/body/hero/cloak")).toMatch(/r\s+1\.0/);
  await ui.goTo("/body/quests/17/done");
  await ui.row("/body/quests/$int(17)/done").getByRole("checkbox").click();
  await ui.text(ui.row("/body/quests/$int(17)/done")).toContain("was false");

  await ui.goTo("/body/meta/thumbnail");
  await ui.text(ui.view.locator(".pane.picture")).toContain("64 × 36");
  await ui.screenshot("picture");
  await ui.click("Export…");
  await ui.chooseFile(ui.folder.path("exported.png"));
  await expect.poll(() => ui.folder.list()).toContain("exported.png");
  const other = Buffer.from(
    JSON.parse(unitySave("features/preview.json").toString()).Meta.PreviewImageBase64,
    "base64",
  );
  ui.folder.write("other.png", other);
  await ui.click("Replace…");
  await ui.chooseFile(ui.folder.path("other.png"));
  await ui.text(ui.view.locator(".pane.picture")).toContain("16 × 9");
  await ui.save();

  const value = loaded("types.sav");
  for (const part of [
    "Vector2(7.0, 0.1)",
    "Color(1.0, 0.0, 0.0, 1.0)",
    '17: {"stage": 1, "done": true}',
    `PackedByteArray(${other.join(", ")})`,
  ]) {
    expect(value).toContain(part);
  }
  expect(ui.folder.read("exported.png").subarray(1, 4).toString()).toBe("PNG");
});

test("entries are added, duplicated, moved, renamed, retyped and removed", async () => {
  const body = '{"stats": {"&hp": 1, "&mp": 2}, "bag": ["a", "b"], "level": 3, "junk": 0, "note": "one\\ntwo"}';
  await ui.open("shape.sav", (await envelopeOf(body)).bytes);
  await ui.goTo("/body/stats");
  await ui.press("Insert");
  await ui.view.getByRole("textbox", { name: "Key", exact: true }).fill("luck");
  await ui.view.getByRole("textbox", { name: "Value", exact: true }).fill("7");
  await ui.screenshot("add");
  await ui.press("Enter");
  await selectedPath().toBe("/body/stats/&luck");
  await ui.press("Alt+ArrowUp");
  await ui.press("Home");
  await ui.goTo("/body/stats/hp");
  await ui.press("F2");
  await ui.view.getByRole("textbox", { name: "Name of &hp" }).fill("health");
  await ui.press("Enter");
  await ui.row("/body/stats/&health").waitFor();
  await ui.menu("/body/bag/0", "Duplicate");
  await ui.row("/body/bag/2").waitFor();
  await ui.menu("/body/level", "Change Type…");
  await ui.code.pick("float");
  await ui.text(ui.row("/body/level")).toMatch(/3\.0[\s\S]*float/);
  await ui.typeOver("/body/note", "one\ntwo\nthree");
  await ui.screenshot("lines");
  await ui.press("Control+Enter");
  await ui.text(ui.row("/body/note")).toContain("three");
  await ui.goTo("/body/junk");
  await ui.press("Delete");
  await ui.row("/body/junk").waitFor({ state: "detached" });
  await ui.save();
  expect(loaded("shape.sav")).toBe(
    '{"stats": {&"health": 1, &"luck": 7, &"mp": 2}, "bag": ["a", "a", "b"], "level": 3.0, "note": "one\\ntwo\\nthree"}',
  );
});

test("values are copied between saves as readable JSON", async () => {
  await ui.open("from.sav", slot);
  await ui.menu("/body/hero/position", "Copy Path");
  await expect.poll(ui.clipboard).toBe("/body/hero/position");
  await ui.goTo("/body/hero/position");
  await ui.press("Control+c");
  await expect.poll(ui.clipboard).toBe('{"$Vector2": [1042.5, -318.1]}');
  await ui.open("to.sav", godotSave("edited/intact.json"));
  await ui.goTo("/body/position");
  await ui.press("Control+v");
  await ui.text(ui.row("/body/position")).toContain("1042.5");
  await ui.menu("/body/bag", "Paste as New Entry");
  await ui.row("/body/bag/2").waitFor();
  await ui.save();
  expect(loaded("to.sav")).toContain(
    '"position": Vector2(1042.5, -318.1), "bag": ["rope", "lamp", Vector2(1042.5, -318.1)]',
  );
});

test("changes are listed with their old values and reverted one by one", async () => {
  await ui.open("changes.sav", slot);
  await ui.set("/body/gold", "999");
  await ui.set("/body/hero/name", "Ada");
  await ui.goTo("/body/inventory/0");
  await ui.press("Delete");
  await ui.text(ui.view.locator(".toolbar")).toContain("Changes (3)");
  await ui.click("Show Only Changes (3)");
  await expect.poll(() => ui.view.getByRole("treeitem").count()).toBe(3);
  await ui.screenshot("changes");
  await ui.menu("/body/inventory/0~removed", "Revert Change");
  await ui.text(ui.view.locator(".toolbar")).toContain("Changes (2)");
  await ui.menu("/body/hero/name", "Revert Change");
  await expect.poll(() => ui.view.getByRole("treeitem").count()).toBe(1);
  await ui.save();
  const masked = (bytes) => bytes.toString().replace(/[\da-f]{64}/, "");
  expect(masked(ui.folder.read("changes.sav"))).toBe(masked(slot).replace("i:1250", "i:999"));
});

test("find goes through collapsed rows, and the keyboard alone gets around", async () => {
  await ui.open("find.sav", slot);
  await ui.view.getByRole("tree").focus();
  for (const [key, path] of [
    ["ArrowDown", "/body/meta"],
    ["ArrowLeft", "/body/meta"],
    ["ArrowDown", "/body/hero"],
    ["ArrowRight", "/body/hero/name"],
    ["ArrowLeft", "/body/hero"],
    ["End", "/version"],
    ["Home", "/body"],
    ["w", "/body/world_seed"],
  ]) {
    await ui.press(key);
    await selectedPath().toBe(path);
  }
  await ui.press("Control+f");
  await ui.view.locator("#search:focus").waitFor();
  await ui.type("FRO");
  await ui.text(ui.view.locator(".count")).toBe("1 of 1");
  await selectedPath().toBe("/body/inventory/1/runes/0");
  await ui.view.getByRole("textbox", { name: "Find keys and values" }).fill("stage");
  await ui.text(ui.view.locator(".count")).toBe("1 of 2");
  await ui.press("Enter");
  await selectedPath().toBe("/body/quests/$int(17)/stage");
  await ui.screenshot("find");
});

test("a million items fold into ranges, and the place survives hiding and reloading", async () => {
  await ui.open("save.json", JSON.stringify({ items: Array.from({ length: 1_000_000 }, (_, index) => index * 2) }));
  await ui.text(ui.row("/items~r10000+10000")).toContain("10000 – 19999");
  await ui.goTo("/items/765432");
  await ui.text(selected()).toContain("1530864");
  await ui.screenshot("million");
  await ui.set("/items/765432", "-1");
  await ui.save();
  expect(get(await open(ui.folder.read("save.json")), "/items/765432")).toBe("-1");
  await ui.open("beside.sav", slot);
  await ui.command("View: Close Editor");
  await selectedPath().toBe("/items/765432");
  await ui.code.page.waitForTimeout(500);
  await ui.code.reload();
  await selectedPath().toBe("/items/765432");
  expect(await selected().boundingBox()).toMatchObject({ y: expect.toSatisfy((y) => y > 100 && y < 780) });
});

test("text from a save stays text", async () => {
  const hostile = "<img src=x onerror=alert(1)> [click](command:workbench.action.quit) $(zap)";
  await ui.open("hostile.sav", (await envelopeOf(JSON.stringify({ name: hostile, [hostile]: 1 }))).bytes);
  await ui.text(ui.view.locator("h1")).toContain("<img src=x");
  expect(await ui.view.locator("img").count()).toBe(0);
  await ui.goTo("/body/name");
  await ui.press("ArrowDown");
  await ui.code.page.evaluate(() => navigator.clipboard.writeText('"x"'));
  await ui.press("Control+v");
  await ui.text(ui.notifications).toContain("[click]");
  expect(await ui.notifications.locator(".notification-list-item-message a").count()).toBe(0);
});

const THEMES = ["Light Modern", "Dark Modern", "Dark High Contrast", "Light High Contrast"];

test("axe finds nothing serious in any theme", async () => {
  await ui.open("themes.sav", slot);
  await ui.set("/body/hero/level", "13");
  await ui.view.getByRole("tree").press("Insert");
  const frame = await (await ui.view.locator("body").elementHandle()).ownerFrame();
  await frame.evaluate(readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8"));
  const findings = [];
  for (const theme of THEMES) {
    await ui.command("Preferences: Color Theme");
    await ui.code.pick(theme);
    await expect.poll(() => ui.view.locator("body").getAttribute("data-vscode-theme-name")).toContain(theme);
    for (const tab of ["Sizes", "Values"]) {
      await ui.click(tab);
      await ui.view
        .locator(tab === "Sizes" ? ".tile" : "[role=treeitem]")
        .first()
        .waitFor();
      if (tab === "Values") await ui.view.getByRole("tree").focus();
      await ui.screenshot(`${tab}-${theme}`.replaceAll(" ", "-").toLowerCase());
      const { violations } = await frame.evaluate(() => globalThis.axe.run());
      for (const { id, impact, nodes } of violations) {
        if (["serious", "critical"].includes(impact))
          findings.push(`${theme}, ${tab}: ${id} at ${nodes[0].target} ${nodes[0].any[0]?.message ?? ""}`);
      }
    }
  }
  await ui.code.page.setViewportSize({ width: 760, height: 800 });
  await ui.code.page.waitForTimeout(500);
  await ui.screenshot("narrow");
  expect(await frame.evaluate(() => document.body.scrollWidth <= document.body.clientWidth)).toBe(true);
  expect(findings).toEqual([]);
});
