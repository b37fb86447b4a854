import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { CLI, jsonLines, project } from "../support/cli";
import { GODOT_PROFILE, godotSave, UNITY_KEY, unitySave } from "../support/corpus";

const pocket = godotSave("edited/intact.json");
const PROFILE = { "savewright.json": GODOT_PROFILE.replace('["*"]', '["slot_*.json"]') };

describe("check", () => {
  test("prints a line of JSON for each save in files, folders and zips", () => {
    const zip = zipSync({ "../evil/slot_4.json": godotSave("rpg/slot_v4.json"), "savewright.json": Buffer.from("{") });
    const { run } = project({
      ...PROFILE,
      "slot_1.json": pocket,
      "a/slot_2.json.1": godotSave("edited/number_changed.json"),
      "a/readme.txt": "",
      "a/savewright.model.json": "{}",
      "b.zip": zip,
    });
    const { status, stdout } = run("check", "slot_1.json", "a", "b.zip", "--json");
    expect(status).toBe(1);
    expect(jsonLines(stdout)).toMatchObject([
      { file: "slot_1.json", format: "godot-envelope", checksum: "match", game: "loads", version: 3, problems: [] },
      {
        file: "a/slot_2.json.1",
        checksum: "mismatch",
        game: "refuses",
        problems: [{ severity: "error", path: "/sha256" }],
      },
      { file: "b.zip/evil/slot_4.json", checksum: "match", game: "refuses", version: 4 },
    ]);
    expect(run("check", "slot_1.json")).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("Checksum matches"),
    });
  });

  test("takes the key from the environment, and never prints it", () => {
    const files = { "slot_1.json": unitySave("saves/slot_1.json") };
    const named = { ...files, "savewright.json": '{"saves": [{"files": ["*"], "key": {"env": "GAME_KEY"}}]}' };
    const runs = [
      project(files),
      project(files, { SAVEWRIGHT_KEY: UNITY_KEY }),
      project(named, { GAME_KEY: UNITY_KEY }),
    ].map(({ run }) => run("check", "slot_1.json", "--json"));
    expect(runs.map(({ status, stdout }) => [status, jsonLines(stdout)[0].checksum])).toEqual([
      [1, "needs-key"],
      [0, "match"],
      [0, "match"],
    ]);
    expect(JSON.stringify(runs)).not.toContain(UNITY_KEY);
  });

  test("never takes a profile from beside the save", () => {
    const { run } = project({ "from-a-player/savewright.json": "not even JSON", "from-a-player/slot_1.json": pocket });
    expect(run("check", "from-a-player").status).toBe(0);
  });
});

describe("editing", () => {
  test("decode, encode and get", () => {
    const { run, read, write } = project({ "a.sav": pocket });
    write("a.json", run("decode", "a.sav").stdout);
    expect(run("encode", "a.json", "--like", "a.sav", "-o", "same.sav").status).toBe(0);
    expect(read("same.sav")).toEqual(pocket);
    write(
      "a.json",
      Buffer.from(`\ufeff// mine\r\n${read("a.json").toString().replace("1250", "7,").replace(",,", ",")}`, "utf16le"),
    );
    expect(run("encode", "a.json", "--like", "a.sav", "-o", "out/b.sav").status).toBe(0);
    expect([run("get", "out/b.sav", "/body/gold").stdout, run("check", "out/b.sav").status]).toEqual(["7\n", 0]);
  });

  test("set changes several values or none, and adds only when asked", () => {
    const { run, read } = project({ "a.sav": pocket });
    expect(run("set", "a.sav", "/body/gold", "1", "/body/glod", "2")).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/a\.sav, \/body\/glod: .*Did you mean gold\?.*--add/),
    });
    expect(run("set", "a.sav", "/body/name", "Ada")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("quotes"),
    });
    expect(read("a.sav")).toEqual(pocket);
    expect(
      run(
        "set",
        "a.sav",
        "/body/gold",
        "-5",
        "/body/bag/-",
        '"key"',
        "/body/bag/0",
        '"axe"',
        "/body/new",
        "true",
        "--add",
      ),
    ).toMatchObject({ status: 0, stdout: "" });
    expect(JSON.parse(run("get", "a.sav", "/body").stdout)).toMatchObject({
      gold: -5,
      bag: ["axe", "lamp", "key"],
      new: true,
    });
  });

  test("patch takes a file or the name of a scenario", () => {
    const change = (value) => `[{"op": "replace", "path": "/body/gold", "value": ${value}},]`;
    const { run } = project({ "a.sav": pocket, "p.json": change(1), ".savewright/scenarios/rich.json": change(999) });
    run("patch", "a.sav", "p.json", "-o", "b.sav");
    run("patch", "a.sav", "rich");
    expect(["b.sav", "a.sav"].map((file) => run("get", file, "/body/gold").stdout)).toEqual(["1\n", "999\n"]);
  });

  test("a wrong checksum is rewritten only by --force or sign", () => {
    const tampered = godotSave("edited/number_changed.json");
    const { run, read } = project({ "a.sav": tampered, "b.sav": tampered });
    expect(run("set", "a.sav", "/body/silver", "1")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("--force"),
    });
    expect(read("a.sav")).toEqual(tampered);
    expect(
      [run("set", "a.sav", "/body/silver", "1", "--force"), run("sign", "b.sav"), run("check", ".")].map(
        ({ status }) => status,
      ),
    ).toEqual([0, 0, 0]);
    expect(read("b.sav")).toEqual(godotSave("edited/resigned_number_changed.json"));
  });

  test("an edit that the game would refuse is not written unasked", () => {
    const { run, read } = project({ ...PROFILE, "slot_1.json": pocket });
    expect(run("set", "slot_1.json", "/version", "9")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("will refuse"),
    });
    expect(read("slot_1.json")).toEqual(pocket);
  });

  test("a restored save matches its sidecar again", () => {
    const md5 = createHash("md5").update('{"gold":1}').digest("hex");
    const { run, read } = project({ "a.sav": '{"gold":1}', "a.sav.md5": md5 });
    run("set", "a.sav", "/gold", "2");
    expect(read("a.sav.md5").toString()).not.toBe(md5);
    run("history", "a.sav", "--restore", "1");
    expect([read("a.sav"), read("a.sav.md5")].map(String)).toEqual(['{"gold":1}', md5]);
  });

  test("history brings back what was overwritten", () => {
    const { run, read, list } = project({ "a.sav": pocket });
    for (const gold of ["1", "2"]) run("set", "a.sav", "/body/gold", gold);
    expect(run("history", "a.sav").stdout).toMatch(/^1 {2}replaced .* 296 bytes {2}then \/body\/gold: 1250 → 1\n2 /);
    expect(run("history", "a.sav", "--restore", "1").status).toBe(0);
    expect([read("a.sav"), list()]).toEqual([pocket, ["a.sav"]]);
  });
});

describe("migrate", () => {
  const v1 = godotSave("rpg/slot_v1.json");

  test("writes each next version beside the source", () => {
    const { run, read, list } = project({ ...PROFILE, "slot_1.json": v1 });
    expect(run("migrate", "slot_1.json", "--dry-run").stdout).toContain("would write slot_1.v2.json");
    for (const file of ["slot_1.json", "slot_1.v2.json", "slot_1.v3.json"]) expect(run("migrate", file).status).toBe(0);
    expect(list()).toEqual(["savewright.json", "slot_1.json", "slot_1.v2.json", "slot_1.v3.json"]);
    expect([read("slot_1.json"), run("get", "slot_1.v3.json", "/body/silver").stdout]).toEqual([v1, "0\n"]);
  });

  test("replaces no other target, newer save or tampered save unasked", () => {
    const tampered = v1.toString().replace("1250", "9999");
    const { run, list, read } = project({
      ...PROFILE,
      "slot_1.json": v1,
      "slot_1.v2.json": "mine",
      "slot_2.json": tampered,
      "slot_4.json": godotSave("rpg/slot_v4.json"),
    });
    const before = list();
    const { status, stderr } = run("migrate", ".");
    expect([status, list(), read("slot_1.v2.json").toString()]).toEqual([1, before, "mine"]);
    expect(stderr).toMatch(/slot_1\.v2\.json exists[\s\S]*did not match[\s\S]*newer than the game's 3/);
  });

  test("one failure does not stop the rest, and names file, step and path", () => {
    const profile =
      '{"saves": [{"files": ["*.sav"], "version": {"at": "/v"}, "migrations": [{"from": 1, "to": 2, "patch": [{"op": "convert", "path": "/n", "to": "int"}]}]}]}';
    const saves = {
      "in/a.sav": '{"v":1,"n":"1"}',
      "in/b.sav": '{"v":1,"n":"x"}',
      "in/c/d.sav": '{"v":1,"n":3.0}',
      "in/a.sav.bak": "{",
    };
    const { run, read } = project({ "savewright.json": profile, ...saves });
    const { status, stdout, stderr } = run("migrate", "in", "--to", "latest", "-o", "out", "--json");
    expect([status, jsonLines(stdout).map((line) => line.status)]).toEqual([1, ["migrated", "failed", "migrated"]]);
    expect(stderr).toMatch(/in\/b\.sav, \/n: In step 1 to 2/);
    expect(read("out/c/d.sav").toString()).toBe('{"v":2,"n":3}');
  });
});

describe("diff and size", () => {
  test("diff lists changes, and its patch makes them", () => {
    const { run, write, read } = project({ "a.sav": pocket });
    run("set", "a.sav", "/body/gold", "7", "/body/bag/-", '"key"', "-o", "b.sav");
    expect(run("diff", "a.sav", "b.sav", "--hide-volatile")).toMatchObject({
      status: 1,
      stdout: '/body/gold: 1250 → 7\n/body/bag/2: added "key"\n',
    });
    write("p.json", run("diff", "a.sav", "b.sav", "--patch").stdout);
    run("patch", "a.sav", "p.json");
    expect([read("a.sav"), run("diff", "a.sav", "b.sav")]).toMatchObject([read("b.sav"), { status: 0, stdout: "" }]);
  });

  test("size lists paths by their bytes, with repeats and growth", () => {
    const log = Array.from({ length: 1000 }, () => ({ text: "the same line again" }));
    const { run } = project({ "a.sav": JSON.stringify({ gold: 1, log }), "b.sav": '{"gold":1,"log":[]}' });
    expect(run("size", "a.sav", "--against", "b.sav").stdout).toMatch(
      /31\.0 KB +100% +\+31\.0 KB +\/log +1,000 entries, 999 repeats/,
    );
  });
});

describe("bad input", () => {
  test.each([
    ["", /byte 0: The file is empty.*backup/],
    [pocket.subarray(0, 148), /byte 148: The text is cut short.*backup/],
    [Buffer.alloc(64), /byte 0: The file is zero-filled/],
    [Buffer.concat([pocket.subarray(0, 100), Buffer.alloc(100)]), /byte 100: The text turns into 100 zero bytes/],
    ["just some notes", /not a save/],
    ['{"a":1 "b":2}', /line 1, column 8.*comma/],
  ])("gets the file, place, cause and remedy, and is left alone", (content, message) => {
    const { run, read } = project({ "a.sav": content });
    for (const command of [["decode"], ["set", "/a", "1"], ["sign"], ["migrate"]]) {
      const { status, stdout, stderr } = run(command[0], "a.sav", ...command.slice(1));
      expect([status, stdout, stderr]).toEqual([1, "", expect.stringMatching(/^a\.sav, [^\n]*\n$/)]);
      expect(stderr).toMatch(message);
    }
    expect(read("a.sav")).toEqual(Buffer.from(content));
  });

  test.each([
    ['{"saves": [{"files": ["*"],\n"extend": "x"}]}', /line 2.*no key "extend"/],
    ['{"saves": [{}]}', /"files" is missing/],
    ['{"saves": [', /closing \]/],
    [
      '{"saves": [{"files": ["*"], "version": {"current": 3}, "migrations": [{"from": 1, "to": 2, "patch": []}]}]}',
      /no step leads on from version 2/i,
    ],
  ])("a bad profile exits 2", (profile, message) => {
    expect(project({ "savewright.json": profile, "a.sav": pocket }).run("check", "a.sav")).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(message),
    });
  });

  test("wrong usage exits 2", () => {
    const { run } = project({ "a.sav": pocket });
    expect(
      [
        [],
        ["frobnicate"],
        ["get", "a.sav"],
        ["get", "a.sav", "gold"],
        ["set", "a.sav", "/a"],
        ["migrate", "a.sav"],
      ].map((args) => run(...args).status),
    ).toEqual([2, 2, 2, 2, 2, 2]);
  });

  test("text from a save cannot steer the terminal", () => {
    const { run } = project({ "a.sav": '{"\\u001b[2J\\u009b":1,"\\u001b[2J\\u009b":"\\u001b[31m"}', "b.sav": "{}" });
    const outputs = [
      ["decode", "a.sav"],
      ["check", "a.sav"],
      ["check", "a.sav", "--json"],
      ["diff", "a.sav", "b.sav"],
      ["size", "a.sav"],
    ].map((args) => run(...args).stdout);
    for (const output of outputs)
      expect([output.includes("\\u001b"), output.includes("\u001b"), output.includes("\u009b")]).toEqual([
        true,
        false,
        false,
      ]);
  });
});

test.each([
  ["lists", (inside) => `${"[".repeat(1024)}${inside}${"]".repeat(1024)}`, "/0"],
  ["objects", (inside) => `${'{"a":'.repeat(1024)}${inside}${"}".repeat(1024)}`, "/a"],
])("%s nested 1,024 deep work everywhere, and past the limit are refused", (_, nested, step) => {
  const { run, read, write, root, environment } = project({
    "a.sav": nested(1),
    "empty.sav": "{}",
    "v.sav": `{"v":1,"deep":${nested(1)}}`,
    "cut.sav": nested(1).slice(0, -500),
    "step.js": `export default ({ deep }) => {
      const name = Object.keys(deep)[0];
      while (typeof deep[name] === "object") deep = deep[name];
      deep[name] = 4;
    }`,
    "savewright.json": JSON.stringify({
      saves: [{ files: ["v.sav"], version: { at: "/v" }, migrations: [{ from: 1, to: 2, script: "step.js" }] }],
    }),
    "deep.sav": nested("[".repeat(100_000)),
  });
  write("a.json", run("decode", "a.sav").stdout.replace("1", "2"));
  const commands = [
    ["encode", "a.json", "--like", "a.sav", "-o", "b.sav"],
    ["encode", "a.json", "--like", "empty.sav", "--retype", "-o", "c.sav"],
    ["set", "a.sav", step.repeat(1024), "3"],
    ["check", "a.sav"],
    ["size", "a.sav"],
    ["migrate", "v.sav", "--in-place"],
    ["recover", "cut.sav", "--salvage", "-o", "e.sav"],
  ];
  for (const args of commands) expect(run(...args), args[0]).toMatchObject({ status: 0 });
  expect([String(read("v.sav")), String(read("e.sav"))]).toEqual([`{"v":2,"deep":${nested(4)}}`, nested(1)]);
  expect(["a.sav", "b.sav", "c.sav"].map((name) => read(name).toString())).toEqual([nested(3), nested(2), nested(2)]);
  const piped = ["encode", "-", "--like", "a.sav", "-o", "d.sav"];
  spawnSync(process.execPath, [CLI, ...piped], { cwd: root, env: environment, input: read("a.json") });
  expect(String(read("d.sav"))).toBe(nested(2));
  expect(run("diff", "a.sav", "b.sav").stdout).toContain("3 → 2");
  expect(run("decode", "deep.sav")).toMatchObject({ status: 1, stderr: expect.stringContaining("limit of 1,100") });
});
