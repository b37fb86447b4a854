import { existsSync, mkdirSync, rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { jsonLines, project } from "../support/cli";
import { godotSave, UNITY_KEY, unitySave } from "../support/corpus";
import { concat, DATA, digest, hmac, KEY, PLACES, sha256, wrapped } from "../support/home-made";
import { envelope } from "../support/saves";

const TEXT = JSON.stringify(DATA);
const checked = (folder, file) => jsonLines(folder.run("check", "--json", file).stdout)[0];

describe("init", () => {
  const game = PLACES["beside a payload string"]((text) => hmac("sha256", text).toString("base64"));
  const slot = (data) => wrapped(["gzip", "aesCbc"], game.save(data));

  test("learns layers, recipe and version, so that a changed save is judged too", () => {
    const tampered = wrapped(["gzip", "aesCbc"], game.save(DATA).replace("1250", "9"));
    const folder = project({ "good/slot_1.dat": slot(DATA), "slot_7.dat": tampered }, { SAVEWRIGHT_KEY: KEY });
    expect(checked(folder, "slot_7.dat").checksum).toBe("unknown");
    const { status, stdout } = folder.run("init", "good/slot_1.dat");
    expect([status, stdout]).toEqual([0, expect.stringMatching(/HMAC-SHA256 at \/sig[\s\S]*\/payload\/version/)]);
    expect(folder.read("savewright.json").toString() + stdout).not.toContain(KEY);
    expect(checked(folder, "slot_7.dat")).toMatchObject({ checksum: "mismatch", version: 2 });
    expect(folder.run("sign", "slot_7.dat").status).toBe(0);
    expect(checked(folder, "slot_7.dat").checksum).toBe("match");
    expect(folder.run("init", "good/slot_1.dat").stdout).toMatch(/already/);
  });

  test("gives saves of different formats their own entries, though their names differ only in a number", () => {
    const folder = project({ "m1.sav": TEXT, "m2.sav": wrapped(["gzip"], TEXT), "m3.sav": "[player]\n\ngold=5\n" });
    expect(folder.run("init", "m1.sav", "m2.sav", "m3.sav").status).toBe(0);
    expect(folder.run("check", "m1.sav", "m2.sav", "m3.sav").status).toBe(0);
  });

  test("takes a C# game whose members are sorted by chance for a C# game", () => {
    const text = (checksum) => `{"checksum":"${checksum}","gold":0,"name":"a","t":0.0,"u":0.0}`;
    const source =
      "using Newtonsoft.Json; class S { public string checksum; public int gold; public string name; public float t, u; }";
    const folder = project({ "save.json": text(sha256(text(""))), "src/S.cs": source });
    expect(folder.run("init", "save.json", "--source", "src").status).toBe(0);
    expect(folder.run("set", "save.json", "/u", "3725.4167").status).toBe(0);
    expect(folder.read("savewright.json").toString()).toContain('"hashed"');
  });

  test("adds to a profile and keeps its comments, mark and line ends", () => {
    const lines = [
      "\ufeff{",
      "\t// Ours.",
      '\t"saves": [',
      "\t\t{",
      '\t\t\t"files": ["save.json"],',
      '\t\t\t"version": { "current": 2 } // since the demo',
      "\t\t}, // the only one",
      "\t]",
      "}",
    ];
    const files = { "save.json": TEXT, "slot_1.json": unitySave("readings/omit.json") };
    const folder = project({ ...files, "p.json": lines.join("\r\n") }, { SAVEWRIGHT_KEY: UNITY_KEY });
    expect(folder.run("init", "save.json", "slot_1.json", "-o", "p.json").status).toBe(0);
    const text = folder.read("p.json").toString();
    expect(text).toMatch(/^\ufeff\{\r\n\t\/\/ Ours[\s\S]*\}, \/\/ since the demo\r\n[\s\S]*\}, \/\/ the only one\r\n/);
    expect(text).toMatch(/"at": "\/version"[\s\S]*"slot_\*.json"[\s\S]*"unity-hmac"[\s\S]*"blank": "omit"/);
    expect(text).not.toMatch(/[^\r]\n/);
    expect(folder.run("check", "--profile", "p.json", "save.json", "slot_1.json")).toMatchObject({
      status: 0,
      stderr: "",
    });
  });

  test("says what it could not learn", () => {
    const folder = project({ "a.sav": game.save(DATA), "b.sav": godotSave("encrypted/slot_envelope.sav") });
    expect(folder.run("init", "b.sav")).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/b.sav.*SAVEWRIGHT_KEY/),
    });
    expect(existsSync(folder.path("savewright.json"))).toBe(false);
    expect(folder.run("init", "a.sav")).toMatchObject({ status: 1, stdout: expect.stringMatching(/key or salt/) });
  });

  test("tells another game's envelope from the built-in one", () => {
    const profile = '{"saves": [{"files": ["a.sav"], "version": {"current": 3}}]}';
    const folder = project({ "a.sav": envelope(TEXT), "savewright.json": profile });
    expect(folder.run("init", "a.sav").status).toBe(0);
    expect(checked(folder, "a.sav")).toMatchObject({ format: "json", checksum: "match", problems: [] });
  });

  test("takes a second secret for the checksum", () => {
    const file = wrapped(["aesEcb"], `${TEXT}|${sha256(`${TEXT}pepper`)}`);
    const folder = project({ "a.sav": file }, { SAVEWRIGHT_KEY: KEY, SAVEWRIGHT_CHECKSUM_KEY: "pepper" });
    expect(folder.run("init", "a.sav").stdout).toMatch(/salted SHA-256/);
  });
});

describe("a sidecar", () => {
  const edited = TEXT.replace("1250", "7");

  test.each([
    ["slot1.json.sha256", (text) => `${sha256(text)}  slot1.json\n`],
    ["slot1.hsh", (text) => digest("md5", text).toString("base64")],
    ["SHA2561.txt", (text) => sha256(text).toUpperCase()],
    ["hash.bin", (text) => concat(digest("sha256", "slot 0"), digest("sha256", text), digest("sha256", "slot 2"))],
  ])("%s is written with its save, and both go to history", (name, content) => {
    const folder = project({ "slot1.json": TEXT, [name]: content(TEXT) });
    expect(folder.run("set", "slot1.json", "/gold", "7").stderr).toMatch(/Written. Checksum matches/);
    expect([folder.read("slot1.json").toString(), folder.read(name)]).toEqual([edited, Buffer.from(content(edited))]);
    expect(folder.home.list("history/v1").filter((item) => item !== "swept").length).toBe(2);
  });

  test("goes with a copy, but is never taken from the original", () => {
    const folder = project({ "slot1.json": TEXT, "SHA2561.txt": sha256(TEXT) });
    expect(folder.run("set", "slot1.json", "/gold", "7", "-o", "slot2.json").status).toBe(0);
    expect(folder.read("SHA2562.txt").toString()).toBe(sha256(edited));
    expect(folder.run("set", "slot1.json", "/gold", "7", "-o", "slot1.copy.json").stderr).toMatch(
      /belongs to slot1.json/,
    );
    expect(folder.list()).toEqual(["SHA2561.txt", "SHA2562.txt", "slot1.json", "slot2.json"]);
    expect(folder.read("SHA2561.txt").toString()).toBe(sha256(TEXT));
  });

  test("that nothing explains needs consent, and after init is a mismatch or missing", () => {
    const folder = project({ "slot1.json": TEXT, "slot1.json.hash": sha256(TEXT), "slot2.json": edited });
    folder.write("slot2.json.hash", sha256(TEXT));
    expect(folder.run("set", "slot2.json", "/gold", "8")).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/--force/),
    });
    folder.run("init", "slot1.json");
    expect(checked(folder, "slot2.json").checksum).toBe("mismatch");
    rmSync(folder.path("slot2.json.hash"));
    mkdirSync(folder.path("slot2.json.hash"));
    expect(folder.run("sign", "slot2.json").stderr).toMatch(/slot2.json.hash.*folder/);
    rmSync(folder.path("slot2.json.hash"), { recursive: true });
    expect(folder.run("sign", "slot2.json").status).toBe(0);
    expect(folder.read("slot2.json.hash").toString()).toBe(sha256(edited));
  });
});

test("a profile's script signs a save inside Zstandard", () => {
  const save = (gold) => wrapped(["zstd"], JSON.stringify({ gold, sum: gold * 31 }));
  const checksum = { at: "/sum", script: "tools/sum.js", covers: { serialiser: "stored", blank: "omit" } };
  const folder = project({
    "a.sav": save(2),
    "savewright.json": JSON.stringify({ saves: [{ files: ["*.sav"], checksum }] }),
  });
  expect(folder.run("check", "a.sav")).toMatchObject({ status: 2, stderr: expect.stringMatching(/sum.js/) });
  folder.write("tools/sum.js", "function checksum({ data }) { return data.gold * 31; }");
  expect(folder.run("set", "a.sav", "/gold", "10").status).toBe(0);
  expect(folder.read("a.sav")).toEqual(save(10));
});

test("repair converts what Notepad saved, once", () => {
  const folder = project({ "save.json": godotSave("edited/utf16_notepad.json") });
  expect(folder.run("repair", "save.json").stderr).toMatch(/UTF-16 to UTF-8[\s\S]*Checksum matches/);
  expect(folder.read("save.json")).toEqual(godotSave("edited/intact.json"));
  expect(folder.run("repair", "save.json")).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/Nothing in it can be repaired/),
  });
});
