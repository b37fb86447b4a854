import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { CLI, project } from "../support/cli";
import { godotSave, ROOT } from "../support/corpus";
import { entryOf, open, patch } from "../support/saves";

const PAGES = ["README.md", ...readdirSync(join(ROOT, "docs")).map((name) => join("docs", name))];
const textOf = (page) => readFileSync(join(ROOT, page), "utf8");
const blocksOf = (page) => [...textOf(page).matchAll(/^```\w*\n(.*?)^```/gms)].map(([, block]) => block);

test.each(["docs/command-line.md", "docs/qa.md"])("the commands in %s run in the samples", (page) => {
  const { root, environment } = project();
  cpSync(join(ROOT, "samples"), root, { recursive: true });
  const script = `set -e; savewright() { "$NODE" "$CLI" "$@"; }\n${blocksOf(page)[0]}`;
  const { status, stderr } = spawnSync("bash", ["-c", script], {
    cwd: root,
    env: { ...environment, NODE: process.execPath, CLI },
    encoding: "utf8",
  });
  expect(status, stderr).toBe(0);
});

test("every example of a whole profile is valid", () => {
  const profiles = PAGES.flatMap(blocksOf).filter((block) => /^\{\s*"saves"/.test(block));
  expect(profiles.length).toBeGreaterThan(0);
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
