import { describe, expect, test } from "vitest";
import { envelopes, GODOT_PROFILE, godotSave } from "../support/corpus";
import { check, decode, encode, entryOf, envelope, open, patch, set } from "../support/saves";

const entry = entryOf(GODOT_PROFILE);
const detecting = entryOf(GODOT_PROFILE.replace('"extends": "godot-envelope",', ""));

describe.each(envelopes)("$file", ({ file, verdict, version }) => {
  test.each([entry, detecting])("gets the engine's verdict", async (entry) => {
    const report = await check(godotSave(file), { entry });
    expect(verdict === "ok" ? ["loads", "warns"] : ["refuses"]).toContain(report.game.state);
    if (verdict === "checksum") expect(report.checksum.state).toBe("mismatch");
    if (verdict === "ok" || verdict === "newer")
      expect([report.checksum.state, report.version]).toEqual(["match", version]);
    if (verdict !== "ok") expect(report.problems).not.toEqual([]);
  });
});

test.each(envelopes.filter(({ verdict }) => verdict !== "unreadable"))(
  "$file is the same bytes after decode and encode",
  async ({ file }) => {
    const save = await open(godotSave(file));
    expect(encode(decode(save), save).bytes.equals(godotSave(file))).toBe(true);
  },
);

test.each([
  ["resigned_bare_number", "/body/gold", "error"],
  ["resigned_bare_string", "/body/bag/0", "error"],
  ["resigned_bad_integer", "/body/gold", "error"],
  ["resigned_short_vector", "/body/position", "error"],
  ["resigned_unknown_type", "/body/position", "error"],
  ["resigned_escaped_nul", "/body/bag/0", "error"],
  ["resigned_wrong_element", "/body/bag/0", "warning"],
  ["resigned_same_key_twice", "/body/$Duplicate(1, gold)", "warning"],
])("%s loads, with a problem at %s", async (name, path, severity) => {
  const { game, problems } = await check(godotSave(`edited/${name}.json`), { entry });
  expect(problems[0]).toMatchObject({ path, severity });
  expect(game.state).toBe(severity === "error" ? "warns" : "loads");
});

test.each([
  ["native/integers.json", ["/body/packed/7", "/body/packed/8"]],
  ["native/non_finite.json", ["/body/components/z", "/body/packed/2"]],
  ["native/objects.json", ["/body/item", "/body/items", "/body/items/0"]],
  ["native/keys.json", []],
  ["rpg/slot_v3.json", []],
])("%s has problems at %j", async (file, paths) => {
  expect((await check(godotSave(file), { entry })).problems.map(({ path }) => path)).toEqual(paths);
});

test("a profile can allow objects", async () => {
  expect((await check(godotSave("native/objects.json"), { entry: { ...entry, allowObjects: true } })).problems).toEqual(
    [],
  );
});

test("without the current version, loading is not presented as a fact", async () => {
  const { checksum, game } = await check(godotSave("rpg/slot_v4.json"));
  expect([checksum.state, game.state]).toEqual(["match", "unknown"]);
  expect(game.cause).toMatch(/current version/);
});

test.each([
  "intact",
  "pretty",
  "crlf",
  "ascii_escapes",
  "utf8_bom",
  "zero_tail",
  "trailing_comma",
  "duplicate_field",
  "resigned_pretty_body",
  "resigned_trailing_comma",
  "resigned_bare_string",
  "windows_1251",
])("one edit of %s changes that value and the digest, and nothing else", async (name) => {
  const before = godotSave(`edited/${name}.json`);
  const { bytes } = set(await open(before), "/body/gold", "77");
  const masked = (save) => save.toString("latin1").replace(/[\da-f]{64}/, "");
  expect(masked(bytes)).toBe(masked(before).replace("i:1250", "i:77"));
});

test.each([
  ["[ 1 , 255 , ]", []],
  ["[1,256]", ["/body/b", "/body/b/1"]],
  ["[-1]", ["/body/b", "/body/b/0"]],
  ['[1,"x",[2]]', ["/body/b", "/body/b/1", "/body/b/2"]],
])("the bytes %s have problems at %j", async (args, paths) => {
  const body = `{"args":["s:b",{"args":${args},"type":"PackedByteArray"}],"type":"Dictionary"}`;
  expect((await check(envelope(body))).problems.map(({ path }) => path)).toEqual(paths);
});

test("two edits far apart leave the text between them as it was", async () => {
  const save = await open(godotSave("native/strings.json"));
  const edits = '[{"op":"replace","path":"/body/empty","value":"1"},{"op":"add","path":"/body/last","value":2}]';
  const [before, after] = [save, patch(save, edits).save].map(({ bytes }) => JSON.parse(bytes.toString()).body);
  expect(after).toBe(before.replace('"s:",', '"s:1",').replace(/\],"type":"Dictionary"\}$/, ',"s:last","i:2"$&'));
});
