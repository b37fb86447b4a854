import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { commandsOf, planMigration } from "../../src/core/migration/plan";
import { CLI, jsonLines, project } from "../support/cli";
import { GODOT_PROFILE, godotSave } from "../support/corpus";
import { entryOf, open } from "../support/saves";

const profile = (entry) => JSON.stringify({ saves: [{ files: ["*.sav"], version: { at: "/v" }, ...entry }] });
const node = (code) => [
  process.execPath,
  "-e",
  `const fs = require("fs"), [, a, b] = process.argv; ${code}`,
  "{in}",
  "{out}",
];
const withCommand = (code, step = {}) => ({
  "savewright.json": profile({ migrations: [{ from: 1, to: 2, command: node(code), ...step }] }),
  "a; $(b).sav": '{"v":1,"n":1}',
});

describe("a command", () => {
  test("runs only with consent, on a copy that is then removed, and has the version set", () => {
    const { run, list, read } = project(
      withCommand('fs.writeFileSync("ran", a); fs.writeFileSync(a, ""); fs.writeFileSync(b, `{"v":1,"m":2}`)'),
    );
    expect(run("migrate", "a; $(b).sav")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("--allow-commands"),
    });
    expect(list()).not.toContain("ran");
    expect(run("migrate", "a; $(b).sav", "--allow-commands").stderr).toContain("/n: In step 1 to 2: Dropped 1.");
    expect(["a; $(b).sav", "a; $(b).v2.sav"].map((name) => String(read(name)))).toEqual([
      '{"v":1,"n":1}',
      '{"v":2,"m":2}',
    ]);
    expect(existsSync(String(read("ran")))).toBe(false);
  });

  test.each([
    ["console.error('bad key', process.env.SAVEWRIGHT_KEY); process.exit(3)", /exited with 3.*\n {2}\| bad key …\n/],
    ["console.log('\\x1b[31m\\x1b[Khunt\\x1b[0mer2')", /\| …\n/],
    ["console.log('done')", /wrote no save.*\n {2}\| done/],
    ["fs.writeFileSync(b, '{')", /wrote a file that cannot be read/],
    ["fs.writeFileSync(b, '{\"v\":3}')", /wrote version 3, which is past 2/],
  ])("that does %s fails", (code, message) => {
    const { run } = project(withCommand(code), { SAVEWRIGHT_KEY: "hunter2" });
    expect(run("migrate", ".", "--allow-commands")).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(message),
    });
  });

  const endless = 'fs.writeFileSync("ran", a); setInterval(() => {}, 1000)';

  test("is stopped at its time limit", () => {
    expect(project(withCommand(endless, { timeout: 0.2 })).run("migrate", ".", "--allow-commands").stderr).toContain(
      "limit of 0.2 s",
    );
  });

  test.skipIf(process.platform === "win32")("is stopped by Ctrl+C, which a test cannot press on Windows", async () => {
    const { root, environment, list, read } = project(withCommand(endless));
    const child = spawn(process.execPath, [CLI, "migrate", ".", "--allow-commands"], { cwd: root, env: environment });
    await expect.poll(() => list().includes("ran") && read("ran").length > 0, { timeout: 30_000 }).toBe(true);
    child.kill("SIGINT");
    expect([(await once(child, "exit"))[0], existsSync(String(read("ran")))]).toEqual([130, false]);
  });

  test("does not launder a changed save, and has its own unsigned edit signed", () => {
    const edit = 'fs.writeFileSync(b, fs.readFileSync(a, "utf8").replace("s:coins", "s:gold"))';
    const v1 = godotSave("rpg/slot_v1.json");
    const { run } = project({
      "savewright.json": profile({ version: { current: 2 }, migrations: [{ from: 1, to: 2, command: node(edit) }] }),
      "a.sav": v1,
      "b.sav": v1.toString().replace("1250", "9999"),
    });
    const lines = jsonLines(run("migrate", ".", "--allow-commands", "--json").stdout);
    expect(lines).toMatchObject([
      { status: "migrated" },
      { status: "failed", problems: [{ message: /did not match/ }, {}] },
    ]);
    expect(jsonLines(run("check", "a.v2.sav", "--json").stdout)).toMatchObject([{ checksum: "match", version: 2 }]);
  });
});

test("a zip is reported by cause, with lost paths, changed types and JUnit XML", () => {
  const patch = [
    { op: "convert", path: "/n", to: "int" },
    { op: "remove", path: "/bag/*/old" },
  ];
  const saves = {
    "a.sav": '{"v":1,"n":"1","bag":[{"old":1},{"old":2}]}',
    "b.sav": '{"v":1,"n":"<x>\\u001b"}',
    "c/<d>.sav": '{"v":1,"n":"y"}',
    "e.sav": '{"v":2}',
    "f.sav": '{"v":1,"n":5}',
  };
  const { run, read, list } = project({
    "savewright.json": profile({
      migrations: [{ from: 1, to: 2, patch }],
      afterMigration: { assert: [{ path: "/bag", type: "Array" }] },
    }),
    "old.zip": zipSync(Object.fromEntries(Object.entries(saves).map(([name, text]) => [name, Buffer.from(text)]))),
  });
  const { status, stdout } = run("migrate", "old.zip", "-o", "out", "--junit", "ci/report.xml");
  expect([status, list("out")]).toEqual([1, ["a.sav"]]);
  expect(stdout.slice(stdout.indexOf("5 saves"))).toMatchInlineSnapshot(`
    "5 saves: 1 migrated, 1 already current, 3 failed.

    Failures
      2 saves, such as: /n: In step 1 to 2, the value "<x>\\u001b" cannot become an int. Replace the value instead.
        old.zip/b.sav
        old.zip/c/<d>.sav
      1 save: /bag: The profile asserts that this exists, but it is missing.
        old.zip/f.sav

    Lost paths
      /bag/*/old in 1 save: old.zip/a.sav

    Changed types
      /n in 1 save: old.zip/a.sav
    "
  `);
  const xml = read("ci/report.xml").toString();
  expect(xml).toContain('tests="5" failures="3"');
  expect(xml).toContain('name="old.zip/c/&#60;d&#62;.sav"');
  expect(xml).not.toContain("<x>");
});

test("a folder run skips its own results, and a load command judges each", () => {
  const load = node('process.exit(+fs.readFileSync(a, "utf8").includes("bad"))');
  const { run, list } = project({
    "savewright.json": profile({ migrations: [{ from: 1, to: 2, patch: [] }], afterMigration: { load } }),
    "a.sav": '{"v":1}',
    "b.sav": '{"v":1,"bad":1}',
    "out/earlier.sav": '{"v":1}',
  });
  expect(run("migrate", ".", "-o", "out", "--allow-commands").stderr).toMatch(
    /^b\.sav: The game does not load the result/,
  );
  expect(list("out")).toEqual(["a.sav", "earlier.sav"]);
});

test("draft writes a profile that then gives the game's own result", () => {
  const { run, read } = project({
    "slot_1.json": godotSave("rpg/slot_v1.json"),
    "slot_2.json": godotSave("rpg/slot_v1_migrated.json"),
  });
  expect(run("draft", "slot_1.json", "slot_2.json").stderr).toContain("gives exactly the new one");
  expect(read("savewright.json").toString()).toContain('{ "op": "move", "from": "/body/coins", "path": "/body/gold" }');
  expect([run("migrate", "slot_1.json").status, run("diff", "slot_1.v3.json", "slot_2.json").status]).toEqual([0, 0]);
});

test("a current save that the game refuses does not pass", () => {
  const v3 = godotSave("rpg/slot_v3.json");
  const { run } = project({
    "savewright.json": GODOT_PROFILE,
    "a.sav": v3,
    "b.sav": v3.toString().replace("1250", "9"),
  });
  expect(jsonLines(run("migrate", ".", "--json").stdout).map(({ status }) => status)).toEqual(["current", "failed"]);
});

test("a dry run of one save shows what each step changes", () => {
  const { run } = project({ "savewright.json": GODOT_PROFILE, "a.sav": godotSave("rpg/slot_v1.json") });
  expect(run("migrate", "a.sav", "--to", "latest", "--dry-run").stdout).toMatchInlineSnapshot(`
    "a.sav: version 1 to 3, would write a.v3.sav
    Nothing is dropped, and no type changes.

    Step 1 to 2, by patch
      /body/coins: Moved to /body/gold.

    Step 2 to 3, by patch
    + /body/silver: Added 0.
    "
  `);
});

test("a folder large enough for several threads is reported in order, with its one failure", () => {
  const names = Array.from({ length: 400 }, (_, index) => `${index}.sav`);
  const { run, list } = project({
    "savewright.json": profile({ checksum: null, migrations: [{ from: 1, to: 2, patch: [] }] }),
    ...Object.fromEntries(names.map((name) => [name, name === "399.sav" ? "{" : '{"v":1}'])),
  });
  const { status, stdout } = run("migrate", ".", "-o", "out", "--json");
  expect([status, jsonLines(stdout).map(({ file }) => file), list("out").length]).toEqual([1, names, 399]);
});

test("a second draft fills the gap that the first one left", () => {
  const { run, read } = project({
    "savewright.json": profile({ version: { at: "/v", current: 3 } }),
    "1.sav": '{"v":1,"coins":5}',
    "2.sav": '{"v":2,"gold":5}',
    "3.sav": '{"v":3,"gold":5,"silver":0}',
  });
  const commands = ["draft 1.sav 2.sav", "draft 3.sav 2.sav", "migrate 1.sav --to latest"];
  expect(commands.map((line) => run(...line.split(" ")).status)).toEqual([0, 0, 0]);
  expect(read("1.v3.sav")).toEqual(read("3.sav"));
});

describe("a command that goes further than its step", () => {
  const skipping = (last, afterMigration) =>
    project({
      "savewright.json": profile({
        migrations: [
          { from: 1, to: 2, command: node("fs.writeFileSync(b, '{\"v\":3}')") },
          { from: 2, to: last, patch: [] },
        ],
        afterMigration,
      }),
      "a.sav": '{"v":1}',
    });

  test("does not let a step run from the middle", () => {
    expect(skipping(4).run("migrate", "a.sav", "--to", "latest", "--allow-commands").stderr).toContain(
      "Split the step",
    );
  });

  test("does not start a load command that was not announced", async () => {
    const { read } = skipping(3, { load: ["game", "{in}"] });
    const save = await open(read("a.sav"), { entry: entryOf(read("savewright.json")) });
    expect(commandsOf(planMigration(save, "next"), save.format)).toContainEqual(["game", "{in}"]);
  });
});

test("a report replaces an earlier report, but not a save", () => {
  const save = '{"v":1}';
  const migrations = [{ from: 1, to: 2, patch: [] }];
  const { run, read } = project({ "savewright.json": profile({ migrations }), "a.sav": save, "b.sav": save });
  const statuses = ["r.xml", "r.xml", "a.sav"].map(
    (name) => run("migrate", "--dry-run", "--junit", name, "b.sav").status,
  );
  expect([statuses, String(read("a.sav"))]).toEqual([[0, 0, 2], save]);
});
