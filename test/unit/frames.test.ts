import { hash } from "node:crypto";
import { crc32 } from "node:zlib";
import { expect, test } from "vitest";
import { learnFrom } from "../../src/core/save/learn";
import { draftForBuild } from "../../src/core/save/other-build";
import { add, check, open, set } from "../support/saves";

const md5 = (text) => hash("md5", text);
const body = (length) => JSON.stringify({ note: "x".repeat(length - 11) });
const resized = (save, length) => set(save, "/note", JSON.stringify("x".repeat(length - 11)));

const join = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const u32 = (number) => Buffer.from(Uint32Array.of(number).buffer);
const varint = (number) => (number < 128 ? [number] : [(number & 127) | 128, ...varint(number >> 7)]);
const [pascal, dotnet] = [u32, varint].map((length) => (text) => join(length(text.length), text));
const sum = (bytes) => bytes.reduce((all, byte) => all + byte, 0);

/** How each game frames its text. `build` is its version. */
const WORKING = {
  "a line with the length": (text) => join(`${text.length}\n`, text),
  "a length after a signature": (text) => join(`SAVE${String(text.length).padStart(8, "0")}`, text),
  "a version line and then a digest": (text, build) => join(`${build}\n${md5(text)}\n`, text, "\n"),
  "lines as in HTTP": (text, build) =>
    join(`Version: ${build}\r\nLength: ${text.length}\r\nMD5: ${md5(text)}\r\n\r\n`, text),
  "a last line with the length and a digest": (text) => join(text, `\n${text.length} ${md5(text)}\n`),
  "a digest in a comment": (text) => join(`// checksum: ${md5(text)}\n`, text),
  "Godot's strings of version, digest and text": (text, build) => join(...[build, md5(text), text].map(pascal)),
  ".NET's strings of text and digest": (text) => join(dotnet(text), dotnet(md5(text))),
  ".NET's strings of name, version and text": (text, build) => join(...["MYGAME", build, text].map(dotnet)),
  "a 7-bit length and then a CRC": (text) => join("SAV1", varint(text.length), u32(crc32(text)), text),
  ".NET's string of a name, a CRC and the text": (text) => join(dotnet("MYGAME"), u32(crc32(text)), dotnet(text)),
  "a length between dots": (text) => join(`SAVE.${text.length}.`, text),
  "a last line with the length": (text) => join(text, `\nsize=${text.length}\n`),
  "a sum of its bytes": (text) => join("SAVE", u32(text.length), u32(sum(text)), text),
  "store_var of JSON text": (text) => pascal(join(u32(4), pascal(text), Buffer.alloc(-text.length & 3))),
};
const SIZES = [49, 69, 99, 127, 295, 999, 16_383];

test.each(Object.entries(WORKING))(
  "%s is rewritten at any size, also by a profile from another build",
  async (_, wrap) => {
    const framed = (size, build) => wrap(Buffer.from(body(size)), build);
    const learned = { files: [], ...learnFrom([await open(framed(200, "1.9"))]).entry };
    for (const entry of [undefined, learned]) {
      for (const size of SIZES) {
        const { bytes, concerns } = resized(await open(framed(size, "1.10.2"), { entry }), size + 1);
        expect([size, concerns, bytes.toString("latin1")]).toEqual([
          size,
          [],
          framed(size + 1, "1.10.2").toString("latin1"),
        ]);
      }
    }
  },
);

test.each([
  ["a length in hex", (text) => join(`SAVE${text.length.toString(16).toUpperCase().padStart(8, "0")}`, text)],
  ["a copy of the digest", (text) => join(`${md5(text)} ${md5(text)}\n`, text)],
  ["a sum in two bytes", (text) => join("SAVE", text, u32(sum(text)).subarray(0, 2))],
  [
    "a CRC of the header's CRC",
    (text, header = join("SAVE", u32(text.length), u32(crc32(text)))) => join(header, u32(crc32(header)), text),
  ],
  [
    "a size beside the data",
    (text) => JSON.stringify({ size: text.length, hash: md5(text), data: String(text) }),
    "/data",
  ],
  [
    "two digests of the data",
    (text) => JSON.stringify({ data: String(text), md5: md5(text), sha1: hash("sha1", text) }),
    "/data",
  ],
])("%s, which is not rewritten, holds up an edit and a migration", async (_, wrap, at = "") => {
  const save = await open(wrap(Buffer.from(body(300))));
  expect(set(save, `${at}/note`, '"y"').concerns.map(({ kind }) => kind)).toContain("seal");
});

test("a sidecar's digest is found after a longer version, and a size beside it is noticed", async () => {
  const text = body(300);
  const entry = {
    files: [],
    syntax: "json",
    checksum: { at: { sidecar: "{name}.chk", offset: 4 }, algorithm: "md5", covers: { bytes: "file" } },
  };
  const beside = (content) => open(text, { entry, sidecars: { list: () => [], read: () => Buffer.from(content) } });
  const { save, concerns } = resized(await beside(`1.10:${md5(text)}`), 301);
  expect([concerns, String(save.seal.sidecar.contentFor(undefined))]).toEqual([[], `1.10:${md5(body(301))}`]);
  expect(resized(await beside(`300 ${md5(text)}`), 301).concerns).toMatchObject([{ kind: "seal" }]);
});

test.each([
  ["a digest after it", (text) => `SAVE ${text.length} ${md5(text)}\n${text}`],
  ["zeros before it", (text) => `SAVE ${String(text.length).padStart(6, "0")}\n${text}`],
])("a decimal length with %s can gain and lose a digit", async (_, framed) => {
  const grown = resized(await open(framed(body(998))), 1002);
  expect([grown.text, resized(grown.reopened, 50).text]).toEqual([framed(body(1002)), framed(body(50))]);
});

test("a raw digest that the profile places by its start is not written where it no longer is", async () => {
  const wrap = WORKING["a 7-bit length and then a CRC"];
  const bytes = wrap(Buffer.from(body(100)));
  const { layers, syntax, checksum } = (await open(bytes)).format;
  const save = await open(bytes, {
    entry: { files: [], layers, syntax, checksum: { ...checksum, at: { header: 5 } } },
  });
  expect(() => resized(save, 1002)).toThrow("moves the checksum");
});

test("a second Base64 text is not dropped", async () => {
  const [first, second] = [body(1000), body(20)].map((text) => Buffer.from(text).toString("base64"));
  const entry = { files: [], layers: [{ type: "base64" }], syntax: "json" };
  expect((await check(`${first}\n${second}`, { entry })).problems[0].message).toContain("does not belong");
});

test("a key that is not in the recipe's form signs nothing", async () => {
  const checksum = { at: "/mac", algorithm: "sha256", secret: "hmac", keyForm: "hex", covers: { string: "/data" } };
  const options = { entry: { files: [], syntax: "json", checksum }, key: "a1b2" };
  const { reopened } = set(await open('{"data":"a","mac":""}', options), "/data", '"b"');
  expect(() => draftForBuild(reopened, "0xa1b2")).toThrow("key is not hex");
});

test("the last line of wrapped Base64 is no trailer, though it is as long as a digest", async () => {
  const wrapped = (text) => `${Buffer.from(text).toString("base64").replace(/.{76}/g, "$&\r\n")}\r\n`;
  expect(resized(await open(wrapped(body(244))), 245).text).toBe(wrapped(body(245)));
});

const framedBy = (frame, checksum = null) => ({
  entry: { files: [], layers: [{ type: "frame", ...frame }], syntax: "json", checksum },
});
const md5At = (header) => ({ at: { header }, algorithm: "md5", covers: { bytes: "body" } });
const LINE = { header: [{ until: "\n" }] };

test("a digest at its stated place is not mistaken for an id that stands alone", async () => {
  const wrap = (text) => `SAVE${md5(text)} ${md5("player")}\n${text}`;
  expect(resized(await open(wrap(body(300)), framedBy(LINE, md5At(4))), 301).text).toBe(wrap(body(301)));
});

test("what stands in a digest's place is kept, with consent", async () => {
  const { text, concerns } = resized(await open(`SAVE none\n${body(300)}`, framedBy(LINE, md5At(5))), 301);
  expect([text, concerns]).toMatchObject([`SAVE none\n${body(301)}`, [{ kind: "seal" }]]);
});

test("a decimal digest in a string keeps its length right", async () => {
  const wrap = (text) => join(pascal(String(crc32(text))), pascal(text));
  const save = await open(wrap(body(300)));
  for (let size = 258; size < 288; size++) expect(resized(save, size).bytes).toEqual(wrap(body(size)));
});

test.each([
  ["a year near the size", `SAVE 2027-01-04 Forest\n${body(2000)}`],
  ["gold near the size", join("SAVE", u32(1), u32(1250), u32(1230), body(1230))],
  [
    "a picture",
    join(Uint16Array.from({ length: 400 }, (_, at) => at).buffer, body(300)),
    framedBy({ header: [{ keep: 800 }] }),
  ],
  [
    "a stated end marker that is the sum",
    join(body(300), [sum(join(body(300))) & 255]),
    framedBy({ trailer: [{ hex: (sum(join(body(300))) & 255).toString(16).padStart(2, "0") }] }),
  ],
])("%s raises no alarm", async (_, bytes, options = {}) => {
  expect(resized(await open(bytes, options), 77).concerns).toEqual([]);
});

test("a build's hash in a comment is no digest, and a last line that is the size by chance is no length", async () => {
  expect((await open(`; build=${hash("sha1", "")}\n[player]\n\ngold=5\n`)).seal.state).toBe("absent");
  await expect(open(`${body(300)}\ngold 300\n`)).rejects.toThrow("more text after");
});

test.each([
  ["a version line", (text, build) => `${build}\n${crc32(text)}\n${text}`],
  ["a decimal length", (text) => `SAVE ${text.length} ${crc32(text)}\n${text}`],
])("a decimal CRC of any width is found after %s", async (_, wrap) => {
  const saves = await Promise.all([200, 201, 202, 203].map((size) => open(wrap(body(size), "1.9"))));
  const entry = { files: [], ...learnFrom(saves).entry };
  for (let size = 90; size < 130; size++) {
    const { text, concerns } = resized(await open(wrap(body(size), "1.10.2"), { entry }), size + 1);
    expect([text, concerns]).toEqual([wrap(body(size + 1), "1.10.2"), []]);
  }
});

test.each([
  ["two unaligned lengths", (text) => join("SAVES", u32(text.length + 13), u32(text.length), text)],
  ["a long signature and a 7-bit length", (text) => join("MYGAMESAVEFILE", dotnet(text))],
])("%s are rewritten", async (_, wrap) => {
  const { bytes, concerns } = resized(await open(wrap(body(300))), 20_000);
  expect([bytes.equals(wrap(body(20_000))), concerns]).toEqual([true, []]);
});

test.each([
  ["a short sum before a time", "byte-sum", "number", 5, (text) => `SAVE ${sum(join(text))} 1767225600\n${text}`],
  ["a sign after a letter", "crc32", "signed-number", 4, (text) => `SAVE${crc32(text) | 0}\n${text}`],
])("%s is read and written at its stated place", async (_, algorithm, form, header, wrap) => {
  for (let size = 300; size < 310; size++) {
    const save = await open(wrap(body(size)), framedBy(LINE, { ...md5At(header), algorithm, form }));
    expect([save.seal.state, resized(save, size + 1).text]).toEqual(["match", wrap(body(size + 1))]);
  }
});

test("a file size is right or in doubt when a digest changes width", async () => {
  const wrap = (text, rest = join(pascal(String(crc32(text))), pascal(text))) => join(u32(rest.length + 4), rest);
  const save = await open(wrap(body(300)));
  const edits = Array.from({ length: 30 }, (_, more) => [resized(save, 258 + more), wrap(body(258 + more))]);
  const sure = edits.filter(([{ concerns }]) => concerns.length === 0);
  expect([sure.length > 0, sure.every(([{ bytes }, expected]) => bytes.equals(expected))]).toEqual([true, true]);
});

const crcAt = (header, form) => ({ ...md5At(header), algorithm: "crc32", form });
const crcHex = (text) => crc32(text).toString(16).padStart(8, "0");

test.each([
  [
    "a line break that equals its width",
    (text) => join(dotnet("GAME"), `\n${crc32(text)}\n`, text),
    [{ string: "varint" }, { text: "\n" }, { until: "\n" }],
    crcAt(6, "number"),
  ],
  [
    "a string that holds more",
    (text) => join(pascal(`crc=${crc32(text)}`), text),
    [{ string: "u32le" }],
    crcAt(8, "number"),
  ],
  [
    "a prefix of its alphabet",
    (text) => join(`SAVE_${hash("sha256", text, "base64url")}\n`, text),
    LINE.header,
    { ...md5At(5), algorithm: "sha256", form: "base64url" },
  ],
  ...["v1.10.0", "v1.9", "v1", "v1.10.0-beta.12"].map((build) => [
    `${build} and a date`,
    (text) => join(`${build} ${crcHex(text)} 20240101\n`, text),
    LINE.header,
    crcAt(13, "hex"),
  ]),
  [
    "a length, as a short sum that gains and loses a digit",
    (text) => join(`SAVE ${text.length} ${sum(join(text))}\n`, text),
    [{ text: "SAVE " }, { length: "decimal" }, { until: "\n" }],
    { ...md5At(-5), algorithm: "byte-sum", form: "number" },
  ],
])("a digest beside %s is rewritten and nothing else", async (_, wrap, header, checksum) => {
  for (let size = 20; size < 200; size++) {
    const save = await open(wrap(body(size)), framedBy({ header }, checksum));
    const { text, concerns } = resized(save, 220 - size);
    expect([save.seal.state, text, concerns]).toEqual(["match", String(wrap(body(220 - size))), []]);
  }
});

test("a date beside a digest that has moved and is wrong is not signed over", async () => {
  const header = "v1.10.0 b13d8ccb 20240101\n";
  const save = await open(header + body(30), framedBy(LINE, crcAt(13, "hex")));
  const { text, concerns } = resized(save, 31);
  expect([save.seal.state, text, concerns]).toMatchObject(["mismatch", header + body(31), [{ kind: "seal" }]]);
});

test("a size that looks like the moved digest beside it is noticed", async () => {
  const save = await open(`v1.10 ${crcHex(body(300))} 00000300\n${body(300)}`, framedBy(LINE, crcAt(5, "hex")));
  expect(resized(save, 310).concerns).toMatchObject([{ message: expect.stringContaining("size") }]);
});

test.each(["SAVE     99\n", "SAVE 99     \n"])(
  "a length padded as in %j needs consent to gain a digit",
  async (header) => {
    const [before, after] = header.split("99");
    const options = framedBy({ header: [{ text: before }, { length: "decimal" }, { text: after }] });
    const save = await open(header + body(99), options);
    expect([resized(save, 98).concerns, resized(save, 100).concerns]).toMatchObject([[], [{ kind: "seal" }]]);
  },
);

test("a missing digest is added, with consent, to the saves that the game refuses without one", async () => {
  const checksum = { at: "/md5", algorithm: "md5", covers: { string: "/data" } };
  const entry = { files: [], syntax: "json", checksum, onMismatch: { refuseIf: "/hardcore" } };
  const edit = async (hardcore) => set(await open(JSON.stringify({ hardcore, data: "a" }), { entry }), "/data", '"b"');
  expect(await edit(false)).toMatchObject({ text: '{"hardcore":false,"data":"b"}', concerns: [] });
  expect(await edit(true)).toMatchObject({ text: expect.stringContaining(md5("b")), concerns: [{ kind: "seal" }] });
});

const stored = (...values) => join(...values.map(pascal));
const storedInt = (number) => join(u32(2), u32(number));
const storedText = (text) => join(u32(4), pascal(text), Buffer.alloc(-text.length & 3));
const storedList = (number) => join(u32(28), u32(1), storedInt(number));
const sidecarOf = (content, isNamed = true) => ({
  list: () => [{ pattern: "{name}.x", isNamed }],
  read: () => Buffer.from(content),
});
const sealConcerns = ({ concerns }) => concerns.filter(({ kind }) => kind === "seal").map(({ message }) => message);
const SECTION = { note: "a" };
const DIGEST = md5("salted");

test.each([
  ["a size under any name", { orig: 300, data: body(300) }, "/data/note"],
  ["a size in a section", { s: { raw: 300, data: body(300) } }, "/s/data/note"],
  ["a digest in each slot", { slots: [{ data: SECTION, hash: DIGEST }] }, "/slots/0/data/note"],
  ["a table of digests", { data: { a: SECTION }, hashes: { a: DIGEST } }, "/data/a/note"],
  [
    "a digest in a list of pairs",
    {
      all: [
        { key: "save", value: SECTION },
        { key: "checksum", value: DIGEST },
      ],
    },
    "/all/0/value/note",
  ],
  ["a digest beside a list of keys", { keys: ["save", "save_hash"], values: [SECTION, DIGEST] }, "/values/0/note"],
  ["a digest as a list of bytes", { data: SECTION, hash: [...Buffer.from(DIGEST, "hex")] }, "/data/note"],
  ["a number named check", { data: SECTION, check: 4173694801 }, "/data/note"],
  ["a size in the first line", `{"size":300}\n${body(300)}\n`, "/1/note"],
  ["a block of a fixed size", join(body(30), Buffer.alloc(226), u32(42)), "/note"],
  ["a hash after each record", stored(...[1, 2, 3].flatMap((n) => [storedList(n), storedInt(1e9 + n)])), "/0/0", "7"],
])("%s needs consent", async (_, content, path, typed = '"yy"') => {
  const save = await open(content.constructor === Object ? JSON.stringify(content) : content);
  expect(sealConcerns(set(save, path, typed))).toHaveLength(1);
});

test.each([
  ["the hash of a mod", JSON.stringify({ gold: 1, mods: [{ name: "maps", hash: DIGEST }] }), "/gold"],
  [
    "the id of a signature blade",
    JSON.stringify({ gold: 1, bag: [{ name: "Signature Blade", guid: DIGEST }] }),
    "/gold",
  ],
  ["a seal of the story", JSON.stringify({ gold: 1, seal: "DragonOfTheNorthernWastes", check: 12345 }), "/gold"],
  ["a time before the data", stored(storedInt(3), storedInt(1760000000), storedList(1)), "/2/0"],
])("%s is no digest of the save", async (_, content, path) => {
  expect(set(await open(content), path, "2").concerns).toEqual([]);
});

test("a file that is cut just inside its second record is refused", async () => {
  expect((await check(stored(storedList(1), storedList(2)).subarray(0, -12))).game.state).toBe("refuses");
});

test("a short save's length is rewritten in a header that is padded with zeros", async () => {
  const file = (size) => join("SAVE", u32(size), Buffer.alloc(120), body(size));
  expect(resized(await open(file(40)), 41).bytes).toEqual(file(41));
});

test.each([
  ["in a header", join(u32(3), stored(...[1, 2, 3].map(storedList)))],
  ["in a record", stored(storedInt(3), ...[1, 2, 3].map(storedList))],
])("a count of records %s holds up adding one, but not editing one", async (_, bytes) => {
  const save = await open(bytes);
  expect(sealConcerns(add(save, "/-", "[4]"))).toEqual([expect.stringContaining("how many records")]);
  expect(set(save, "/1/0", "9").concerns).toEqual([]);
});

test.each([
  ["one number", [], u32(1500)],
  ["two numbers", [], join(u32(3600), u32(0))],
  ["a picture", [], pascal(join([0x89], "PNG", Buffer.alloc(400, 7)))],
  ["a header that could be a length", join(u32(20), u32(3)), []],
])("a record beside %s is read, and edited in place", async (_, before, after) => {
  const file = (number) => join(before, stored(storedList(number)), after);
  expect((await check(file(1))).game.state).not.toBe("refuses");
  expect(set(await open(file(1)), "/0", "2").bytes).toEqual(file(2));
});

test.each([['{"hash":"336004042"}'], ["336004042"], [stored(storedInt(336004042))]])(
  "a file of the save's name that holds %s may be its digest",
  async (content) => {
    expect((await open(body(30), { sidecars: sidecarOf(content, false) })).seal.state).toBe("unknown");
  },
);

test.each([
  ["a stored int", (crc) => stored(crc < 2 ** 31 ? storedInt(crc) : join(u32(0x10002), u32(crc), u32(0)))],
  ["a stored string", (crc) => stored(storedText(String(crc)))],
  ["a string after its length", (crc) => pascal(String(crc))],
])("a sidecar that is %s takes a digest of any size", async (_, write) => {
  const sidecarFor = (size) => write(crc32(body(size)));
  const first = [30, 31, 32, 33, 34, 35].find((size) => crc32(body(size)) < 2 ** 31 && crc32(body(size)) > 1e9);
  const save = await open(body(first), { sidecars: sidecarOf(sidecarFor(first)) });
  for (let size = 40; size < 60; size++)
    expect(resized(save, size).save.seal.sidecar.contentFor(undefined)).toEqual(sidecarFor(size));
});

test("text beyond ASCII needs consent until a save or the profile shows how it is hashed", async () => {
  const file = (text, hashed = text) => `${md5(hashed)}\n${text}`;
  const save = await open(file(body(30)));
  const entry = { files: [], ...learnFrom([save]).entry };
  const typed = async (options, content = save.bytes) => set(await open(content, options), "/note", '"Zoë"');
  for (const options of [{}, { entry }])
    expect(sealConcerns(await typed(options))).toEqual([expect.stringContaining("all ASCII")]);
  expect((await typed({}, file('{"note":"é"}'))).concerns).toEqual([]);
  const asAscii = await typed({ entry: { ...entry, checksum: { ...entry.checksum, encoding: "ascii" } } });
  expect([asAscii.concerns, asAscii.text]).toEqual([[], file('{"note":"Zoë"}', '{"note":"Zo?"}')]);
});
