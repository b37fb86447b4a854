import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { codeIn } from "../../src/core/recovery/code";
import {
  GODOT_PROFILE,
  godotManifest,
  godotSave,
  UNITY_KEY,
  UNITY_PROFILE,
  unityManifest,
  unitySave,
} from "../support/corpus";
import { check, diagnosed, entryOf, open } from "../support/saves";

const faultsOf = async (bytes, options) =>
  [...new Set((await check(bytes, options)).problems.flatMap(({ fault }) => fault ?? []))].sort();
const GODOT = { entry: entryOf(GODOT_PROFILE) };
const UNITY = { entry: entryOf(UNITY_PROFILE), key: UNITY_KEY };

/** An empty list is for a file whose problem is one of a value or a spelling, and not of the file as a whole. */
const GODOT_FAULTS = {
  "empty.json": ["empty"],
  "cut_in_half.json": ["cut"],
  "zero_filled.json": ["zero-filled"],
  "number_changed.json": ["changed"],
  "bracket_deleted.json": ["bracket"],
  "bracket_deleted_in_body.json": ["bracket", "changed"],
  "utf16_notepad.json": ["utf-16"],
  "windows_1251.json": ["changed", "code-page"],
  "trailing_text.json": ["extra-bytes"],
  "comment.json": [],
  "uppercase_digest.json": ["changed"],
  "no_digest.json": ["unsigned"],
  "body_as_object.json": ["changed"],
  "resigned_lone_surrogate.json": [],
  "resigned_plain_object.json": [],
  "utf16_notepad.cfg": ["utf-16"],
  "cut_in_string.cfg": ["cut"],
  "unquoted_string.cfg": [],
  "cut_in_half.dat": ["cut"],
  "zero_filled.dat": ["zero-filled"],
  "cut_in_half.save": ["cut"],
  "cut_in_half.txt": ["cut"],
  "encrypted_wrong_password.sav": ["key"],
  "encrypted_bit_flipped.sav": ["key"],
  "encrypted_cut_in_half.sav": ["cut"],
  "deflate_bit_flipped.sav": ["corrupt"],
  "zstd_bit_flipped.sav": ["corrupt"],
};

test.each(godotManifest.filter(({ file, verdict }) => file.startsWith("edited/") && verdict !== "ok"))(
  "Godot's $file gets its cause",
  async ({ file, format, password }) => {
    const options = format === "envelope" ? GODOT : { key: password };
    expect((await check(godotSave(file), options)).problems).not.toEqual([]);
    expect(await faultsOf(godotSave(file), options)).toEqual(GODOT_FAULTS[file.replace("edited/", "")]);
  },
);

const UNITY_FAULTS = {
  "array.json": ["unsigned"],
  "empty.json": ["empty"],
  "empty_object.json": ["unsigned"],
  "invalid_utf8.json": ["changed", "code-page"],
  "last_brace_missing.json": ["bracket"],
  "slot_1.json": ["cut"],
  "slot_1.json.bak": [],
  "trailing_nuls.json": [],
  "trailing_text.json": ["extra-bytes"],
  "zeros.json": ["zero-filled"],
};

test.each((unityManifest.files ?? unityManifest).filter(({ file }) => file.startsWith("damaged/")))(
  "Unity's $file gets its cause",
  async ({ file }) => {
    expect(await faultsOf(unitySave(file), UNITY)).toEqual(UNITY_FAULTS[file.replace("damaged/", "")]);
  },
);

test("a save from a later build is too new", async () => {
  expect(await faultsOf(godotSave("rpg/slot_v4.json"), GODOT)).toEqual(["too-new"]);
  expect(await faultsOf(unitySave("versions/v4_too_new.json"), UNITY)).toEqual(["too-new"]);
});

describe("a deleted bracket", () => {
  const without = (bytes, offset) => Buffer.concat([bytes.subarray(0, offset), bytes.subarray(offset + 1)]);
  const bracketsIn = (bytes) =>
    [...bytes.keys()].filter((offset) => "{}[]".includes(String.fromCharCode(bytes[offset])));

  test.each([
    ["an envelope", godotSave("edited/intact.json"), GODOT],
    ["a Unity slot", unitySave("damaged/slot_1.json.bak"), UNITY],
  ])("is put back where the checksum says, wherever it was in %s", async (_, bytes, options) => {
    const missed = [];
    for (const offset of bracketsIn(bytes)) {
      const { repair } = await diagnosed(without(bytes, offset), options);
      if (!repair?.save.bytes.equals(bytes)) missed.push(offset);
    }
    expect(missed).toEqual([]);
  });

  test("is named but not put back without a checksum", async () => {
    const { error, repair } = await diagnosed(gzipSync('{"a": [1, 2, "b": 3}'));
    expect([error.message, error.position.offset, repair]).toEqual([
      expect.stringMatching(/^A \] is missing here or earlier/),
      16,
      undefined,
    ]);
  });
});

describe("binary data that a text tool has handled", () => {
  const latin1 = (bytes, from, to) => Buffer.from(bytes.toString("latin1").replaceAll(from, to), "latin1");

  test.each(["binary/slot.dat", "compressed/deflate.sav", "encrypted/slot_store_var.sav"])(
    "%s is called mangled",
    async (file) => {
      const bytes = godotSave(file);
      const options = { key: godotManifest.find((each) => each.file === file).password };
      expect(await faultsOf(Buffer.from(bytes.toString()), options)).toEqual(["mangled"]);
      expect(await faultsOf(latin1(bytes, "\0", " "), options)).toEqual(["mangled"]);
      const { error, repair } = await diagnosed(latin1(bytes, "\n", "\r\n"), options);
      expect([error.fault, repair.save.bytes.equals(bytes)]).toEqual(["mangled", true]);
    },
  );
});

test.each([
  [godotSave("binary/objects.dat"), true],
  [godotSave("native/objects.json"), true],
  [godotSave("text/objects.txt"), true],
  [unitySave("graph/type_auto.json"), true],
  ['{"a": {"\\u0024type": "Evil, Assembly"}}', true],
  ['[gd_resource type="Resource" format=3]\n\n[resource]\ngold = 1\n', true],
  [godotSave("rpg/slot_v3.json"), false],
  [unitySave("saves/slot_0.json"), false],
])("code that a game might run is found (%#)", async (bytes, hasCode) => {
  expect(codeIn((await open(bytes)).document).length > 0).toBe(hasCode);
});
