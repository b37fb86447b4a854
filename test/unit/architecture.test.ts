import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { expect, test } from "vitest";
import { slashed } from "../../src/core/profile/names";
import { ROOT } from "../support/corpus";

/** From the bottom up. A folder may import only from itself and from those before it. */
const FLOORS = [
  "src/core/value",
  "src/core/readable",
  "src/core/patch",
  "src/core/layers",
  "src/core/script",
  "src/core/syntax",
  "src/core/model",
  "src/core/document",
  "src/core/checksum",
  "src/core/profile",
  "src/core/save",
  "src/core/migration",
  "src/core/insight",
  "src/core/recovery",
  "src/disk",
  "src/cli",
  "src/session",
  "src/extension",
  "webview",
];

const floorOf = (file) => FLOORS.findIndex((floor) => file.startsWith(`${floor}/`) || file === floor);
const imports = ["src", "webview"]
  .flatMap((top) => readdirSync(join(ROOT, top), { recursive: true }).map((name) => slashed(join(top, name))))
  .filter((file) => /\.tsx?$/.test(file))
  .flatMap((file) =>
    [
      ...readFileSync(join(ROOT, file), "utf8").matchAll(/(?:(import|export) (type )?[^;]*?from |import\()"([^"]+)"/g),
    ].map(([, , typeOnly, target]) => ({
      file,
      typeOnly: !!typeOnly,
      target: target.startsWith(".") ? slashed(relative(ROOT, resolve(ROOT, dirname(file), target))) : target,
    })),
  );
const offenders = (isWrong) => imports.filter(isWrong).map(({ file, target }) => `${file} imports ${target}`);

test("imports run downward only", () => {
  expect(imports.length).toBeGreaterThan(100);
  expect(offenders(({ file, target }) => floorOf(target) > floorOf(file))).toEqual([]);
});

test("the core has no file access, and only the host knows VS Code", () => {
  expect(
    offenders(({ file, target }) => file.startsWith("src/core/") && /^node:(fs|child_process|os)/.test(target)),
  ).toEqual([]);
  expect(offenders(({ file, target }) => target === "vscode" && !file.startsWith("src/extension/"))).toEqual([]);
});

test("the webview takes only types from the rest, and one module has the toolkit", () => {
  expect(
    offenders(({ file, target, typeOnly }) => file.startsWith("webview/") && target.startsWith("src/") && !typeOnly),
  ).toEqual([]);
  expect(
    offenders(({ file, target }) => target.includes("webview-ui-toolkit") && file !== "webview/toolkit.tsx"),
  ).toEqual([]);
});
