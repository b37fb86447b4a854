import { createCipheriv, pbkdf2Sync } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { deflateSync, gzipSync, inflateSync } from "node:zlib";
import { Zstd } from "@hpcc-js/wasm-zstd";
import * as fc from "fast-check";
import LZString from "lz-string";
import { describe, expect, test } from "vitest";
import { packFastLz, unpackFastLz } from "../../src/core/layers/fastlz";
import { KeyError } from "../../src/core/layers/layer";
import { examine } from "../../src/core/save/open";
import { formatTitle } from "../../src/core/save/save";
import { godotManifest, godotSave, ROOT, unityManifest, unitySave } from "../support/corpus";
import { cipher, concat, DATA, digest, IV, KEY, LAYERS, u32, unwrapped, wrapped } from "../support/home-made";
import { add, check, decode, diagnosed, encode, entryOf, get, open, patch, set } from "../support/saves";

const TEXT = JSON.stringify(DATA);
const EDITED = TEXT.replace("1250", "7");
const entryWith = (more) => entryOf(JSON.stringify({ saves: [{ files: ["*"], ...more }] }));

const corpus = [
  ...godotManifest
    .filter(({ format }) => /encrypted|compressed/.test(format))
    .map((item) => ({ ...item, bytes: godotSave(item.file), key: item.password ?? item.key })),
  ...unityManifest
    .filter(({ format }) => format.includes("+"))
    .map((item) => ({ ...item, bytes: unitySave(item.file), key: item.key ?? undefined })),
];
const sound = corpus.filter(({ verdict, errors }) => verdict === "ok" && !errors);

test.each(sound)("$file opens without a profile and comes back the same", async ({ bytes, key, format }) => {
  const save = await open(bytes, { key });
  expect(encode(decode(save), save).bytes.equals(bytes)).toBe(true);
  expect(save.seal.state).toBe(/envelope|slot/.test(format) ? "match" : "absent");
  expect(save.document.isEncrypted).toBe(/encrypted|aes|xor/.test(format));
});

describe.each(sound.filter(({ format, file }) => /encrypted|aes|xor/.test(format) && !/empty_|no_content/.test(file)))(
  "$file",
  ({ bytes }) => {
    test.each([undefined, "not-the-secret"])("asks for a key when given %s", async (key) => {
      const { error, report } = await examine(bytes, { key });
      expect(error).toBeInstanceOf(KeyError);
      expect(report).toMatchObject({ checksum: { state: "needs-key" }, game: { state: "unknown" }, keyMayHelp: true });
      expect(JSON.stringify(report)).not.toContain("not-the-secret");
    });
  },
);

test.each([
  ["encrypted_cut_in_half", 102, /cut short.*backup/],
  ["deflate_cut_in_half", 1491, /block 1 of 3 is cut short.*backup/],
  ["deflate_bit_flipped", 28, /block 1 of 3 is damaged.*backup/],
  ["zstd_bit_flipped", 28, /Zstandard block 1 of 3 is damaged.*backup/],
])("%s is refused, with the place", async (name, offset, message) => {
  const { game, problems } = await check(godotSave(`edited/${name}.sav`));
  expect([game.state, problems]).toMatchObject(["refuses", [{ offset, message: expect.stringMatching(message) }]]);
});

test("an encrypted file that was saved as text is diagnosed", async () => {
  const mangled = Buffer.from(godotSave("encrypted/slot_envelope.sav").toString());
  expect((await check(mangled, { key: "lantern" })).problems[0].message).toMatch(/handled as text/);
});

const stacks = fc
  .array(fc.constantFrom(...Object.keys(LAYERS)), { minLength: 1, maxLength: 4 })
  .filter((names) => names.every((name, index) => index === 0 || !LAYERS[name].isForText))
  .filter((names) => ["isSecret", "isFrame"].every((kind) => names.filter((name) => LAYERS[name][kind]).length < 2));
const notes = fc.string({ unit: "grapheme", maxLength: 200 });

test("any stack of layers is detected, and the game reads an edit back through it", async () => {
  const property = fc.property(stacks, notes, async (names, note) => {
    const text = JSON.stringify({ ...DATA, note });
    const bytes = wrapped(names, text);
    const save = await open(bytes, { key: KEY });
    expect(encode(decode(save), save).bytes.equals(bytes)).toBe(true);
    const edit = set(save, "/gold", "7");
    expect([unwrapped(names, edit.bytes).toString(), edit.concerns]).toEqual([text.replace("1250", "7"), []]);
    const stated = await open(edit.bytes, { key: KEY, entry: entryWith({ layers: save.format.layers }) });
    expect(get(stated, "/gold")).toBe("7");
  });
  await fc.assert(property, { seed: 4, endOnFailure: true, numRuns: Number(process.env.RUNS ?? 250) });
});

test("a wrapped save that is cut or has a byte changed gives a report, never a crash", async () => {
  const property = fc.property(stacks, fc.nat(), fc.boolean(), async (names, where, cuts) => {
    const whole = wrapped(names, TEXT);
    const at = where % whole.length;
    const bytes = cuts
      ? whole.subarray(0, at)
      : concat(whole.subarray(0, at), [whole[at] ^ 0x15], whole.subarray(at + 1));
    const { save, error } = await examine(bytes, { key: KEY });
    if (save) expect(encode(decode(save), save).bytes.equals(bytes)).toBe(true);
    else expect([error.reason, error.remedy, error.position.offset]).not.toContain(undefined);
  });
  await fc.assert(property, { seed: 5, endOnFailure: true, numRuns: Number(process.env.RUNS ?? 40) });
});

test.each(["gzip", "zlib", "zstd"])("%s that is cut short says so", async (name) => {
  const { game, problems } = await check(wrapped([name], TEXT).subarray(0, 60));
  expect([game.state, problems[0].message]).toEqual(["refuses", expect.stringMatching(/cut short/)]);
});

test("Base64 and hex keep their lines, case, alphabet, padding and surroundings", async () => {
  const spellings = [
    (data) => `\ufeff${data.toString("base64").replace(/.{76}/g, "$&\r\n")}\r\n`,
    (data) => data.toString("base64url"),
    (data) => data.toString("hex").toUpperCase(),
    (data) => Buffer.from(`\ufeff${data.toString("base64")}`, "utf16le"),
  ];
  const text = `{"gold":1250,"a":"${"???>>>".repeat(20)}"}`;
  for (const spell of spellings) {
    const { bytes } = set(await open(spell(Buffer.from(text))), "/gold", "77");
    expect(bytes).toEqual(Buffer.from(spell(Buffer.from(text.replace("1250", "77")))));
  }
});

test("XOR of an ASCII save asks before writing other characters, unless the profile says how", async () => {
  const [bytes, name] = [wrapped(["xorBytes"], '{"name":"Mira","gold":1250}'), '"Мира"'];
  expect(set(await open(bytes, { key: KEY }), "/name", name).concerns).toMatchObject([{ message: /ASCII/ }]);
  const entry = entryWith({ layers: [{ type: "xor", over: "bytes" }] });
  const edit = set(await open(bytes, { key: KEY, entry }), "/name", name);
  expect([unwrapped(["xorBytes"], edit.bytes).toString(), edit.concerns]).toEqual([`{"name":${name},"gold":1250}`, []]);
});

test("XOR with one number opens", async () => {
  const scrambled = (text) => Buffer.from(text.replace(/./g, (unit) => String.fromCharCode(unit.charCodeAt(0) ^ 129)));
  expect(set(await open(scrambled('{"gold":1250}'), { key: "129" }), "/gold", "7").bytes).toEqual(
    scrambled('{"gold":7}'),
  );
});

test("GCM, a stored salt and CryptoJS's scheme are tried", async () => {
  const schemes = [
    (text) => {
      const running = createCipheriv("aes-256-gcm", digest("sha256", KEY), IV.subarray(0, 12));
      return concat(IV.subarray(0, 12), running.update(text), running.final(), running.getAuthTag());
    },
    (text) => {
      const salt = digest("md5", "salt");
      return concat(
        salt,
        IV,
        cipher(createCipheriv, "aes-256-cbc", pbkdf2Sync(KEY, salt, 10000, 32, "sha256"), IV, text),
      );
    },
    (text) => {
      const next = (last) => digest("md5", concat(last, KEY, "8 bytes!"));
      const [key, iv] = [concat(next(""), next(next(""))), next(next(next("")))];
      return concat("Salted__8 bytes!", cipher(createCipheriv, "aes-256-cbc", key, iv, text));
    },
  ];
  for (const encrypt of schemes)
    expect(set(await open(encrypt(TEXT), { key: KEY }), "/gold", "7").bytes).toEqual(encrypt(EDITED));
});

test("an IV that is only in the game is asked for, and taken from the profile", async () => {
  const encrypt = (text) => cipher(createCipheriv, "aes-128-cbc", KEY, IV, text);
  expect((await check(encrypt(TEXT), { key: KEY })).problems[0].message).toMatch(/needs an IV/);
  const entry = entryWith({ layers: [{ type: "aes", mode: "cbc", iv: { hex: IV.toString("hex") } }] });
  expect(set(await open(encrypt(TEXT), { key: KEY, entry }), "/gold", "7").bytes).toEqual(encrypt(EDITED));
  await expect(open(encrypt(TEXT), { key: "other-key-16-len", entry })).rejects.toBeInstanceOf(KeyError);
});

test("the manual's Hollow Knight profile, and detection, write that layout", async () => {
  const manual = readFileSync(join(ROOT, "docs", "layers.md"), "utf8");
  const entry = entryOf(/Hollow Knight[\s\S]*?```jsonc\n([\s\S]*?)```/.exec(manual)[1]);
  const key = KEY + KEY;
  const layout = (text) => {
    const body = cipher(createCipheriv, "aes-256-ecb", key, null, text).toString("base64");
    const length = body.length < 128 ? [body.length] : [(body.length & 127) | 128, body.length >> 7];
    return concat(Buffer.from("0001000000ffffffff01000000000000000601000000", "hex"), length, body, [0x0b]);
  };
  const text = (name) => `{"playerData":{"geo":5,"scene":"${name}"}}`;
  for (const options of [{ key, entry }, { key }]) {
    const edit = set(await open(layout(text("a")), options), "/playerData/scene", `"${"b".repeat(200)}"`);
    expect([edit.bytes, edit.concerns]).toEqual([layout(text("b".repeat(200))), []]);
  }
});

describe("RPG Maker", () => {
  const text = (gold) => `{"system":{"_saveCount":3},"party":{"_gold":${gold},"@":"Game_Party"},"map":{"name":"é"}}`;

  test("MV is written in whole words, which the engine's old lz-string needs", async () => {
    const save = await open(LZString.compressToBase64(text(5)));
    for (const gold of ["2.5", "77", "123456"]) {
      const edit = set(save, "/party/_gold", gold);
      const words = Buffer.from(edit.text, "base64").swap16().toString("utf16le");
      expect([save.format.id, LZString.decompress(words)]).toEqual(["rpg-maker-mv", text(gold)]);
    }
  });

  test("MZ stays zlib with each byte as a character", async () => {
    const save = await open(deflateSync(text(5), { level: 1 }).toString("latin1"));
    const packed = Buffer.from(set(save, "/party/_gold", "2.5").text, "latin1");
    expect([save.format.id, packed[1], inflateSync(packed).toString()]).toEqual(["rpg-maker-mz", 1, text(2.5)]);
  });
});

test("FastLZ gives back whatever it packs", async () => {
  const pieces = fc.array(fc.tuple(fc.uint8Array({ maxLength: 40 }), fc.integer({ min: 1, max: 200 })), {
    maxLength: 8,
  });
  const property = fc.property(pieces, (runs) => {
    const content = concat(...runs.flatMap(([piece, times]) => Array(times).fill(piece)));
    return unpackFastLz(packFastLz(content), content.length).equals(content);
  });
  await fc.assert(property, { seed: 6 });
});

test("Zstandard without a stated size opens, however well it packs", async () => {
  const zstd = await Zstd.load();
  zstd.reset();
  const stream = concat(zstd.compressChunk(Buffer.from(`{"gold":1,"a":"${" ".repeat(3e6)}"}`)), zstd.compressEnd());
  expect(get(await open(stream), "/gold")).toBe("1");
});

test.each([
  ["gzip", () => concat(...Array(520).fill(gzipSync(Buffer.alloc(2 ** 20))))],
  ["Zstandard", () => concat([0x28, 0xb5, 0x2f, 0xfd, 0xa0], u32(2 ** 30), [1, 0, 0])],
  [
    "Zstandard of no stated size",
    () => concat([0x28, 0xb5, 0x2f, 0xfd, 0, 0x38], ...Array(8000).fill([2, 0, 0x10, 32]), [1, 0, 0]),
  ],
  ["Godot's blocks", () => concat("GCPF", u32(0), u32(4096), u32(2 ** 30))],
])("%s that unpacks past the limit is refused by name", async (_name, bomb) => {
  expect((await check(bomb())).problems[0].message).toMatch(/512 MB/);
});

test.each([
  ["GVAS\x02\0\0\0", /Unreal/],
  ["\0\x01\0\0\0\xff\xff\xff\xff\x01\0\0\0\0\0\0\0\x0c\x02", /BinaryFormatter/],
  ["SQLite format 3\0", /SQLite/],
  ["RSRC\0\0\0\0", /binary Godot resource/],
])("%j is named, also inside gzip", async (start, name) => {
  const bytes = Buffer.from(start.padEnd(64, "\0"), "latin1");
  for (const file of [bytes, gzipSync(bytes)])
    expect(await check(file)).toMatchObject({
      keyMayHelp: false,
      problems: [{ message: expect.stringMatching(name) }],
    });
});

test.each(['{"a":{"b":1}}1}}', '{"a":1}\nx', '"a":1,"b":{"c":2}', '{"a":[1,2],"b":"cut', 'oops\n{"a":1}'])(
  "the damaged text %j is not taken for a frame",
  async (text) => {
    expect((await examine(Buffer.from(text), {})).error).toBeDefined();
  },
);

test("a signature and version that happen to spell a length stay as they are", async () => {
  const text = (gold) => `{"gold":${gold},"a":"${"x".repeat(812)}"}`;
  const save = await open(wrapped(["header"], text(1250)));
  expect(save.bytes.readUInt32LE(3)).toBe(text(1250).length + 5);
  expect(set(save, "/gold", "7").bytes).toEqual(wrapped(["header"], text(7)));
});

test("a save is not mistaken for a layer, nor ciphertext for a save", async () => {
  const stored = concat(u32(376), u32(4), u32(368), "a".repeat(368));
  expect([stored.toString("hex", 0, 2), formatTitle(await open(stored))]).toEqual(["7801", "Godot store_var"]);
  await expect(open(concat("Jh\x04\x10", IV, "=4\x1e#", IV))).rejects.toBeInstanceOf(KeyError);
});

describe("JSON held in a string", () => {
  const held = JSON.stringify;

  test("is shown in place at any nesting, and written back as a string", async () => {
    const text = (gold) => held({ slot: { data: held({ inner: held({ gold }) }) }, note: "[1, 2]", empty: "{}" });
    const save = await open(text(5));
    expect([get(save, "/note"), set(save, "/slot/data/inner/gold", "7").text]).toEqual(['"[1, 2]"', text(7)]);
  });

  test("stays a string in a list whose items are added, removed and moved", async () => {
    const text = (...values) => held({ entries: values.map((value) => ({ json: value ? held(value) : "none" })) });
    const save = await open(text({ a: 1 }, null, { b: 2 }));
    expect(add(save, "/entries/0", '{"json": {"c": 3}}').text).toBe(text({ c: 3 }, { a: 1 }, null, { b: 2 }));
    expect(patch(save, '[{"op": "remove", "path": "/entries/0"}]').text).toBe(text(null, { b: 2 }));
    const moved = patch(save, '[{"op": "move", "from": "/entries/0", "path": "/entries/-"}]');
    expect(moved.text).toBe(text(null, { b: 2 }, { a: 1 }));
    expect(set(save, "/entries/1/json", held(held({ d: 4 }))).text).toBe(text({ a: 1 }, { d: 4 }, { b: 2 }));
  });

  test("is not renamed without a word", async () => {
    const moved = patch(await open(held({ data: held(DATA) })), '[{"op": "move", "from": "/data", "path": "/other"}]');
    expect(moved.concerns).toMatchObject([{ path: "/data" }]);
  });

  test("may be Base64 of a Variant", async () => {
    const save = await open(held({ data: godotSave("binary/slot.bin").toString("base64") }));
    expect(get(save, "/data")).toBe(get(await open(godotSave("binary/slot.bin"))));
  });

  test("makes the save encrypted if it is", async () => {
    const file = held({ data: wrapped(["aesCbc", "base64"], TEXT).toString() });
    const save = await open(file, { key: KEY });
    expect([save.document.isEncrypted, get(save, "/data/gold")]).toEqual([true, "1250"]);
    const entry = entryWith({ embedded: save.format.embedded.map((each) => ({ ...each, optional: false })) });
    await expect(open(file, { entry })).rejects.toBeInstanceOf(KeyError);
  });
});

describe("repair", () => {
  test.each([
    [godotSave("edited/utf16_notepad.json"), "refuses", /UTF-16/],
    [godotSave("edited/utf16_notepad.cfg"), "refuses", /UTF-16/],
    [godotSave("edited/utf8_bom.cfg"), "warns", /byte order mark/],
    [unitySave("edited/utf16_no_bom.json"), "refuses", /UTF-16/],
    [gzipSync(godotSave("edited/utf8_bom.cfg")), "warns", /byte order mark/],
  ])("mends an encoding that the game trips on (%#)", async (bytes, state, title) => {
    const repair = (await diagnosed(bytes)).repair;
    expect([(await check(bytes)).game.state, repair.title]).toEqual([state, expect.stringMatching(title)]);
    expect(["loads", "unknown"]).toContain((await check(repair.save.bytes)).game.state);
    expect(formatTitle(repair.save)).not.toMatch(/BOM|UTF-16/);
  });

  test("opens a framed save that UTF-16 hides", async () => {
    const text = `${digest("md5", TEXT).toString("hex")}\n${TEXT}`;
    const { save } = (await diagnosed(Buffer.from(`\ufeff${text}`, "utf16le"))).repair;
    expect([save.bytes.toString(), save.seal.state]).toEqual([text, "match"]);
  });

  test("is not offered where the game takes the encoding, or the fault is another", async () => {
    const files = [
      godotSave("edited/utf8_bom.json"),
      unitySave("edited/utf16le.json"),
      godotSave("edited/cut_in_half.json"),
    ];
    expect(await Promise.all(files.map(async (bytes) => (await diagnosed(bytes)).repair))).toEqual([
      undefined,
      undefined,
      undefined,
    ]);
  });
});

test.each(["xorBytes", "aesCbc"])(
  "%s whose end was never written is cut short, and the key is not blamed",
  async (name) => {
    const { problems } = await check(wrapped([name], TEXT).fill(0, 64), {
      key: KEY,
      entry: entryWith({ layers: (await open(wrapped([name], TEXT), { key: KEY })).format.layers }),
    });
    expect(problems).toMatchObject([{ fault: "cut", offset: 64 }]);
  },
);
