import { expect, test } from "vitest";
import { UNITY_KEY, UNITY_PROFILE, unityManifest, unitySave } from "../support/corpus";
import { add, check, decode, encode, entryOf, open, set } from "../support/saves";

const slots = unityManifest.filter(({ format }) => /^slot[^+]*$/.test(format));
const entry = entryOf(UNITY_PROFILE);
const GAME = { ok: "loads", warn: "warns", refused: "refuses", unreadable: "refuses", newer: "refuses" };
const steelSoul = (options = { key: UNITY_KEY }) => open(unitySave("saves/slot_1.json"), options);

test.each(slots)("$file is never given a verdict that Mono contradicts", async ({ file, key, mono, textVerifies }) => {
  const { game, checksum } = await check(unitySave(file), { key, entry });
  expect(["unknown", GAME[mono.verdict]]).toContain(game.state);
  if (textVerifies) expect(checksum.state).toBe("match");
  if (mono.checksum === "mismatch" && !textVerifies) expect(checksum.state).toBe("mismatch");
});

test.each(slots.filter(({ verdict }) => verdict !== "unreadable"))(
  "$file is the same bytes after decode and encode",
  async ({ file, key }) => {
    const save = await open(unitySave(file), { key });
    expect(encode(decode(save), save).bytes.equals(unitySave(file))).toBe(true);
  },
);

test.each(["pretty", "crlf", "escapes", "lenient_syntax", "utf16le", "utf16be", "bom"])(
  "reformatting as in %s still matches",
  async (name) => {
    expect((await check(unitySave(`edited/${name}.json`), { key: UNITY_KEY })).checksum.state).toBe("match");
  },
);

test("the key decides between needs-key, mismatch and match", async () => {
  const states = await Promise.all(
    [undefined, "wrong", UNITY_KEY].map(async (key) => (await steelSoul({ key })).seal.state),
  );
  expect(states).toEqual(["needs-key", "mismatch", "match"]);
});

test("one edit changes that token and the digest", async () => {
  const { text, concerns } = set(await steelSoul(), "/Player/Currency", "99999");
  const expected = unitySave("saves/slot_1.json").toString().replace('"Currency":1250', '"Currency":99999');
  expect(text).toBe(
    expected.replace(/"Checksum":"[^"]*"/, '"Checksum":"mkkH6LDwLvwmyX+FwuL1KriIf0gxbioKR4L3IIh36uE="'),
  );
  expect(concerns).toEqual([]);
});

test.each([
  ["/Player/PosX", "250", '"PosX":250.0'],
  ["/Player/PosX", "1.50", '"PosX":1.5'],
  ["/Player/Currency", "1e3", '"Currency":1000'],
  ["/Player/Name", '"a\\u2028b"', '"Name":"a\\u2028b"'],
  ["/Player/Scene", '"Peak_01"', '"Scene":"Peak_01"'],
  ["/Meta/IsSteelSoul", "false", '"IsSteelSoul":false'],
])("%s = %s is safe, and is written %s", async (path, json, token) => {
  const { text, concerns } = set(await steelSoul(), path, json);
  expect(text).toContain(token);
  expect(concerns).toEqual([]);
});

test.each([
  ["/Meta/Playtime", "3725.4167", /six digits/],
  ["/Player/Currency", "2147483648", /unreadable/],
  ["/Player/AbilityFlags", "-1", /unsigned/],
  ["/Quests/States/lost_bell/Status", '"Done"', /enum/],
  ["/DLC/tide/Guide", '"x"', /C# type/],
  ["/Player/Name", '"2026-07-01T08:00:00.5000000Z"', /date/],
  ["/World/OpenedDoors/-", '"marsh_gate"', /set/],
  ["/Player/GodMode", "true", /does not know/],
])("%s = %s is not written without a word", async (path, json, reason) => {
  expect(add(await steelSoul(), path, json).concerns).toMatchObject([
    { kind: "edit", message: expect.stringMatching(reason) },
  ]);
});

test.each([
  [undefined, /old digest stays/],
  ["wrong", /verified no save/],
])("an edit under the key %s needs consent", async (key, message) => {
  expect(set(await steelSoul({ key }), "/Player/Currency", "1").concerns).toMatchObject([
    { kind: "seal", message: expect.stringMatching(message) },
  ]);
});

test("a game that never writes a checksum gets none from us", async () => {
  const { text, concerns } = set(
    await open(unitySave("readings/literal_normal.json"), { key: UNITY_KEY }),
    "/Player/Currency",
    "1",
  );
  expect(text).not.toContain("Checksum");
  expect(concerns).toEqual([]);
});
