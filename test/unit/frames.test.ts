import { hash } from "node:crypto";
import { crc32 } from "node:zlib";
import { expect, test } from "vitest";
import { learnFrom } from "../../src/core/save/learn";
import { draftForBuild } from "../../src/core/save/other-build";
import { check, open, set } from "../support/saves";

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
