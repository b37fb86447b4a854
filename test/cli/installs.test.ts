import { execSync, spawnSync } from "node:child_process";
import { cpSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { unzipSync } from "fflate";
import { expect, test } from "vitest";
import { GODOT_PROFILE, godotSave, ROOT } from "../support/corpus";
import { scratch } from "../support/scratch";

const shell = (command, cwd, env = {}) =>
  execSync(command, { cwd, env: { ...process.env, ...env }, encoding: "utf8", stdio: "pipe" });

/** A copy to build in, since building replaces dist/, which the other tests are running. */
function sources({ withPackages }) {
  const folder = scratch();
  const isSource = (path) =>
    !/^[\\/](node_modules|dist|test|\.git|\.scratch|\.vscode-test|.*\.vsix)$/.test(`/${path.slice(ROOT.length)}`);
  cpSync(ROOT, folder.root, { recursive: true, filter: isSource });
  if (withPackages) symlinkSync(join(ROOT, "node_modules"), folder.path("node_modules"), "junction");
  return folder;
}

/** Installs the command line in an empty folder, and has it do the main job there. */
function worksWhenInstalledFrom(location) {
  const { root, path } = scratch({
    "package.json": "{}",
    "savewright.json": GODOT_PROFILE.replace('"*"', '"slot.json"'),
    "slot.json": godotSave("rpg/slot_v1.json"),
    "z.sav": godotSave("compressed/zstd.sav"),
  });
  shell(`npm install --no-audit --no-fund --prefer-offline "${location}"`, root);
  const savewright = (args) =>
    shell(`${join("node_modules", ".bin", "savewright")} ${args}`, root, { SAVEWRIGHT_HOME: path("home") });
  savewright("set slot.json /body/coins 999");
  savewright("migrate slot.json --to latest");
  expect(savewright("get slot.v3.json /body/gold")).toBe("999\n");
  expect(JSON.parse(savewright("check slot.v3.json --json"))).toMatchObject({ checksum: "match", game: "loads" });
  // This needs one of the files that are loaded on demand.
  expect(savewright("check z.sav")).toContain("Zstandard");
}

test("the command line works from npm pack", () => {
  const folder = sources({ withPackages: true });
  worksWhenInstalledFrom(folder.path(shell("npm pack --silent", folder.root).trim().split("\n").at(-1)));
});

test("the command line works from a git URL", { timeout: 300_000 }, () => {
  const { root } = sources({ withPackages: false });
  shell(
    "git init -q && git add -A && git -c user.name=Test -c user.email=test@example.invalid commit -qm Sources",
    root,
  );
  worksWhenInstalledFrom(`git+${pathToFileURL(root)}`);
});

test("vsce packages it with no warning, under 2 MB and with nothing stray", () => {
  const folder = sources({ withPackages: true });
  const { status, stdout, stderr } = spawnSync("npx vsce package -o out.vsix", {
    cwd: folder.root,
    shell: true,
    encoding: "utf8",
  });
  expect([status, /warning/i.exec(stdout + stderr)]).toEqual([0, null]);
  expect(statSync(folder.path("out.vsix")).size).toBeLessThan(2_000_000);
  const names = Object.keys(unzipSync(readFileSync(folder.path("out.vsix")))).map((name) =>
    name.replace("extension/", ""),
  );
  expect([...new Set(names.map((name) => name.split("/")[0].toLowerCase()))].sort()).toEqual([
    "[content_types].xml",
    "changelog.md",
    "dist",
    "extension.vsixmanifest",
    "license.txt",
    "media",
    "package.json",
    "readme.md",
    "samples",
    "syntaxes",
    "types",
  ]);
  expect(names.filter((name) => /cli|\.cache|\.map/.test(name))).toEqual([]);
  expect(folder.read("dist/third-party-notices.txt").toString()).toMatch(/^preact [\d.]+ \(MIT\)\n\nThe MIT License/m);
});
