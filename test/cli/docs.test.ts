import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { zipSync } from "fflate";
import { expect, test } from "vitest";
import { CLI, project } from "../support/cli";
import { godotSave, ROOT, UNITY_KEY, unitySave } from "../support/corpus";
import { entryOf, open, patch } from "../support/saves";

const PAGES = ["README.md", ...readdirSync(join(ROOT, "docs")).map((name) => join("docs", name))];
const textOf = (page) => readFileSync(join(ROOT, page), "utf8");
const blocksOf = (page) => [...textOf(page).matchAll(/^```\w*\n(.*?)^```/gms)].map(([, block]) => block);

const SAMPLES = join(ROOT, "samples");
const sample = (...path) => readFileSync(join(SAMPLES, ...path));
const [signed, slot] = [unitySave("saves/slot_0.json"), (number) => sample("godot", "saves", `slot_${number}.json`)];
/** What the examples of a page are about, if it is not the samples. */
const FILES = {
  "checksums.md": { "slot_1.json": signed, "slot_2.json": unitySave("saves/slot_1.json") },
  "csharp-model.md": { "saves/slot_0.json": signed },
  "unity.md": { "slot_0.json": signed },
  "migrations.md": {
    "savewright.json": JSON.stringify({ saves: [{ files: ["*.json"], migrations: [{ from: 1, to: 3, patch: [] }] }] }),
    "test/old-saves/slot_1.json": slot(1),
    "test/from-players.zip": zipSync({ "slot_0.json": slot(0) }),
  },
};
const commandsIn = (page) =>
  [...textOf(page).matchAll(/^```sh\n(.*?)^```/gms)]
    .map(([, block]) => block)
    .filter((block) => !block.startsWith("npm"));

test.each(PAGES.filter((page) => commandsIn(page).length))("the commands in %s run", (page) => {
  const files = FILES[basename(page)];
  const { root, path, environment } = project(files, files && { SAVEWRIGHT_KEY: UNITY_KEY });
  cpSync(files ? join(ROOT, "test/reference/games/unity/src") : SAMPLES, files ? path("Assets") : root, {
    recursive: true,
  });
  const commands = commandsIn(page).join("").replaceAll("=…", `=${UNITY_KEY}`);
  const script = `set -e; git init -q; savewright() { "$NODE" "$CLI" "$@"; }\n${commands}`;
  const { status, stderr } = spawnSync("bash", ["-c", script], {
    cwd: root,
    env: { ...environment, NODE: process.execPath, CLI },
    encoding: "utf8",
  });
  expect(status, stderr).toBe(0);
});

/** A whole profile, a key of an entry or a step, as a profile. */
function asProfile(block) {
  const keys = /^\{ "from"/.test(block) ? `"migrations": [${block}]` : /^"\w+":/.test(block) && block;
  return keys
    ? `{"saves": [{"files": ["*"], "version": {"at": "/v"}, ${keys}}]}`
    : /^\{\s*"saves"/.test(block) && block;
}

test("every example of a profile, or of part of one, is valid", () => {
  const profiles = PAGES.flatMap(blocksOf).map(asProfile).filter(Boolean);
  expect(profiles.length).toBeGreaterThan(10);
  for (const profile of profiles) expect(entryOf(profile).files).not.toEqual([]);
});

test("the example of a patch applies", async () => {
  expect(patch(await open(godotSave("rpg/slot_v3.json")), blocksOf("docs/readable-json.md").at(-1)).text).toContain(
    "s:amount",
  );
});

test.each(PAGES)("the links of %s lead somewhere", (page) => {
  const targets = [...textOf(page).matchAll(/\]\((?!https?:)([^)#]+)/g)].map(([, target]) => target);
  expect(targets.filter((target) => !existsSync(join(ROOT, dirname(page), target)))).toEqual([]);
});
