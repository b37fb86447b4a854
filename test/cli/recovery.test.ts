import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { cpSync, renameSync } from "node:fs";
import { homedir } from "node:os";
import { zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { ticketFor } from "../../src/core/recovery/ticket";
import { CLI, jsonLines, project } from "../support/cli";
import { GODOT_PROFILE, godotPath, godotSave, UNITY_KEY, UNITY_PROFILE, unityPath, unitySave } from "../support/corpus";
import { envelope } from "../support/saves";

const { recovery } = JSON.parse(godotSave("manifest.json").toString());
const withKeys = (keys) => GODOT_PROFILE.replace('"extends"', `${JSON.stringify(keys).slice(1, -1)}, "extends"`);
const gold = (amount) => envelope(`{"args":["s:gold","i:${amount}"],"type":"Dictionary"}`);

function recoveryCases() {
  const folder = project({ "savewright.json": GODOT_PROFILE });
  cpSync(godotPath("recovery"), folder.path("recovery"), { recursive: true });
  return folder;
}

test("check names the file that the game picks in each slot", () => {
  const lines = jsonLines(recoveryCases().run("check", "recovery", "--json").stdout);
  const picks = Object.fromEntries(lines.map(({ slot }) => [slot.main, slot.loads?.split("/").at(-1) ?? null]));
  expect(picks).toEqual(Object.fromEntries(recovery.map(({ slot, picked }) => [slot, picked])));
});

test("recover restores that file, keeps the damaged one, and never goes past a newer save", () => {
  const { run, read } = recoveryCases();
  for (const { slot, picked } of recovery) {
    const { status, stdout } = run("recover", slot);
    expect([slot, status, stdout.trim().split("/").at(-1)]).toEqual([slot, picked ? 0 : 1, picked ?? ""]);
    expect(read(slot)).toEqual(godotSave(slot.replace(/save\.json$/, picked ?? "$&")));
  }
  run("history", "recovery/main_cut/save.json", "--restore", "1", "-o", "old.json");
  expect(read("old.json")).toEqual(godotSave("recovery/main_cut/save.json"));
});

test("newer progress in a leftover is pointed out, and can be restored", () => {
  const { run, read } = recoveryCases();
  const slot = "recovery/leftover_tmp/save.json";
  expect(run("check", slot).stdout).toMatch(
    /save\.json\.tmp is whole and holds newer progress, but the game never reads it/,
  );
  expect(run("recover", slot, "--from", `${slot}.tmp`).status).toBe(0);
  expect(read(slot)).toEqual(godotSave(`${slot}.tmp`));
  expect(run("recover", "recovery/partial_tmp/save.json", "--from", "recovery/partial_tmp/save.json.tmp").status).toBe(
    1,
  );
});

test("a key that opens the backup shows that the main file is damaged", () => {
  const good = godotSave("encrypted/slot_store_var.sav");
  const files = { "a.sav": good.map((byte, offset) => (offset === 99 ? byte ^ 1 : byte)), "a.sav.bak": good };
  const faults = (key) =>
    jsonLines(project(files, { SAVEWRIGHT_KEY: key }).run("check", ".", "--json").stdout).map(({ fault }) => fault);
  expect([faults("lantern"), faults("wrong")]).toEqual([
    ["corrupt", null],
    ["key", "key"],
  ]);
});

test("with no profile, an intact backup shows the format of a cut save, and how to sign its salvage", () => {
  const signed = (text) => `SAVE ${createHash("md5").update(text).digest("hex")}\n${text}`;
  const files = {
    "a.sav": signed('{"gold":25,"bag":["rope","lamp"],"hp":3}').slice(0, -12),
    "a.sav.bak": signed('{"gold":10,"bag":["rope"],"hp":5}'),
  };
  const { run, read } = project(files);
  expect(jsonLines(run("check", "a.sav", "--json").stdout)[0].fault).toBe("cut");
  expect(run("recover", "a.sav", "--salvage").status).toBe(0);
  expect(read("a.salvaged.sav").toString()).toBe(signed('{"gold":25,"bag":["rope"],"hp":5}'));
});

test("salvage does not sign a save that was changed rather than cut", () => {
  const { run, list } = project(
    { "slot_0.json": unitySave("edited/number_changed_normal.json") },
    { SAVEWRIGHT_KEY: UNITY_KEY },
  );
  expect(run("recover", "slot_0.json", "--salvage", "--from", unityPath("saves/slot_0.json")).stderr).toMatch(
    /Only a save that was cut short/,
  );
  expect(list()).toEqual(["slot_0.json"]);
});

describe("a bug report in a zip", () => {
  const secret = UNITY_KEY;
  const tampered = unitySave("saves/slot_0.json")
    .toString()
    .replace(/"Scene":"[^"]*"/, `"Scene":"\`\`\` ${homedir()}/x ${secret} C:\\\\Users\\\\Ivan\\\\a"`);
  const zip = zipSync({
    "Users/Ivan/saves/slot_0.json": Buffer.from(tampered),
    "Users/Ivan/saves/slot_0.json.bak": unitySave("saves/slot_0.json"),
    "Users/Ivan/saves/slot_1.json": unitySave("damaged/slot_1.json"),
    "Users/Ivan/saves/slot_1.json.bak": unitySave("damaged/slot_1.json.bak"),
    "Users/Ivan/saves/savewright.json": Buffer.from("not a profile"),
  });
  const reported = () => project({ "bug.zip": zip, "savewright.json": UNITY_PROFILE }, { SAVEWRIGHT_KEY: secret });

  test("gives a ticket with the changes, and no key or home folder", () => {
    const { stdout, status } = reported().run("check", "bug.zip", "--report");
    expect([status, stdout]).toEqual([
      1,
      expect.stringMatching(
        /````text\n~\/saves\/slot_0\.json[\s\S]*Changes since slot_0\.json\.bak:\n +\/Player\/Scene/,
      ),
    ]);
    for (const hidden of [secret, secret.slice(0, 12), "Ivan", `${homedir()}/`]) expect(stdout).not.toContain(hidden);
  });

  test("is read in place, and never written", () => {
    const { run, read, list } = reported();
    const slot = "bug.zip/Users/Ivan/saves/slot_1.json";
    expect(run("get", `${slot}.bak`, "/Meta/SlotIndex").stdout).toBe("1\n");
    expect(run("recover", slot).stderr).toMatch(/part of the path is a zip/);
    expect(run("recover", slot, "--salvage", "-o", "slot_1.json").stdout).toMatch(/Filled in: .*"Inventory"/);
    expect([list(), read("bug.zip")]).toEqual([["bug.zip", "savewright.json", "slot_1.json"], Buffer.from(zip)]);
  });
});

test("backups rotate where the profile asks, but a damaged save pushes none out", () => {
  const profile = withKeys({ backups: { names: ["{name}.1", "{name}.2"], rotate: true } });
  const { run, read, write, list } = project({ "savewright.json": profile, "save.json": gold(1) });
  const slot = () => ["", ".1", ".2"].map((ending) => read(`save.json${ending}`).toString());
  for (const amount of ["2", "3", "4"]) run("set", "save.json", "/body/gold", amount);
  expect(slot()).toEqual([gold(4), gold(3), gold(2)]);
  write("save.json", gold(4).replace("i:4", "i:9"));
  run("sign", "save.json");
  expect([slot(), list().length]).toEqual([[gold(9), gold(3), gold(2)], 4]);
});

test("the higher save count wins a conflict, with a warning where the clock disagrees", () => {
  const files = {
    "local.json": unitySave("conflict/local/slot_0.json"),
    "cloud.json": unitySave("conflict/cloud/slot_0.json"),
  };
  const { run } = project(files, { SAVEWRIGHT_KEY: UNITY_KEY });
  const [{ keep, warnings }] = jsonLines(run("conflict", "local.json", "cloud.json", "--json").stdout);
  expect([keep, warnings]).toEqual(["cloud.json", [expect.stringMatching(/^local\.json is ahead by clock/)]]);
  expect(run("conflict", "local.json", "local.json")).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/does not decide/),
  });
});

test("recording keeps each version that the game writes, and history says what changed", async () => {
  const { run, read, write, path, root, environment } = project({ "save.json": gold(1) });
  const recorder = spawn(process.execPath, [CLI, "history", "save.json", "--record"], { cwd: root, env: environment });
  await once(recorder.stdout, "data");
  for (const amount of [2, 3]) {
    renameSync(write("save.json.tmp", gold(amount)), path("save.json"));
    await once(recorder.stdout, "data");
  }
  recorder.kill("SIGINT");
  await once(recorder, "exit");
  expect(run("history", "save.json").stdout).toMatch(
    /^1 {2}recorded .* then \/body\/gold: 1 → 2\n2 .* 2 → 3\n3 .*bytes\n$/,
  );
  run("history", "save.json", "--restore", "2");
  expect(read("save.json").toString()).toBe(gold(2));
});

test("drills are seeded, skip what does not apply, and overwrite nothing", () => {
  const { run, read } = project({
    "save.json": godotSave("rpg/slot_v3.json"),
    "slot.dat": godotSave("binary/slot.dat"),
  });
  const changed = (folder, seed) =>
    run("drill", "save.json", "-o", folder, "--seed", seed) && read(`${folder}/number-changed/save.json`);
  const [first, again, other] = [changed("a", "5"), changed("b", "5"), changed("c", "6")];
  expect([first.equals(again), first.equals(other)]).toEqual([true, false]);
  expect(run("drill", "save.json", "-o", "a").stderr).toMatch(/not empty/);
  expect(run("drill", "a/empty/save.json", "-o", "e").status).toBe(1);
  run("drill", "slot.dat", "-o", "d");
  expect(Object.keys(JSON.parse(read("d/manifest.json")).skipped)).toEqual([
    "bracket-deleted",
    "utf-16",
    "too-new",
    "too-old",
  ]);
});

describe("with a sidecar", () => {
  const md5 = (text) => createHash("md5").update(text).digest("hex");
  const checksum = { at: { sidecar: "{name}.md5" }, algorithm: "md5", covers: { bytes: "file" } };
  const files = {
    "savewright.json": JSON.stringify({ saves: [{ files: ["*.sav"], checksum, version: { at: "/v", current: 1 } }] }),
    "a.sav": '{"v":1,"home":{"gold":1}}',
    "a.sav.md5": md5('{"v":1,"home":{"gold":1}}'),
  };

  test("a version restored over a ruined save gets its digest", () => {
    const { run, read, write } = project(files);
    run("set", "a.sav", "/home/gold", "2");
    write("a.sav", Buffer.alloc(9));
    run("history", "a.sav", "--restore", "1");
    expect(String(read("a.sav.md5"))).toBe(files["a.sav.md5"]);
  });

  test("the too-new drill is signed", () => {
    const { run, read } = project(files);
    run("drill", "a.sav", "-o", "out");
    expect(String(read("out/too-new/a.sav.md5"))).toBe(md5(read("out/too-new/a.sav")));
  });
});

test("a ticket keeps a path through a key called home, and hides a key that names a home folder", () => {
  const copy = (lines) => ({
    file: "a",
    summary: "/home/ivan/a · Act 1: Cave",
    report: { checksum: {}, game: {}, problems: [] },
    differences: { from: "b", lines },
  });
  const slot = {
    main: "a",
    findings: [],
    copies: [copy(["/body/home/gold: 1 → 2", "/seen/~1home~1ivan~1a: added 1"])],
  };
  expect(ticketFor([{ slot, name: "a" }], [], "/root")).toMatch(
    / ~\/a · Act 1[\s\S]*\/body\/home\/gold: 1 → 2\n +\/seen\/~~1a: added/,
  );
});

test("check fails for a bad save even if nobody reads its output", async () => {
  const { root, environment } = project({ "a.sav": "{}", "b.sav": "" });
  const child = spawn(process.execPath, [CLI, "check", "."], { cwd: root, env: environment });
  child.stdout.destroy();
  expect((await once(child, "exit"))[0]).toBe(1);
});

test.each([
  ["639000000000000001", "639000000000000002"],
  ['"2026-09-21T14:13:20"', '"2026-10-01T09:00:00"'],
])("of two saves, %s gives way to %s", (earlier, later) => {
  const profile = JSON.stringify({ saves: [{ files: ["*.sav"], keepHigher: "/at" }] });
  const { run } = project({ "savewright.json": profile, "a.sav": `{"at":${earlier}}`, "b.sav": `{"at":${later}}` });
  expect(jsonLines(run("conflict", "a.sav", "b.sav", "--json").stdout)[0].keep).toBe("b.sav");
});

test("a save is not recovered from another kind of file without consent", () => {
  const { run, read } = project({ "a.sav": '{"gold":1}', "b.cfg": "[audio]\n\nvolume=1\n" });
  expect([run("recover", "a.sav", "--from", "b.cfg").status, String(read("a.sav"))]).toEqual([1, '{"gold":1}']);
});
