import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { draftForBuild } from "../../src/core/save/other-build";
import { check, open, set } from "../support/saves";

const md5 = (text) => createHash("md5").update(text).digest("hex");
const body = (length) => JSON.stringify({ note: "x".repeat(length - 11) });
const resized = (save, length) => set(save, "/note", JSON.stringify("x".repeat(length - 11)));

test.each([
  ["a digest after it", (text) => `SAVE ${text.length} ${md5(text)}\n${text}`],
  ["zeros before it", (text) => `SAVE ${String(text.length).padStart(6, "0")}\n${text}`],
])("a decimal length with %s can gain and lose a digit", async (_, framed) => {
  const grown = resized(await open(framed(body(998))), 1002);
  expect([grown.text, resized(grown.reopened, 50).text]).toEqual([framed(body(1002)), framed(body(50))]);
});

test("a digest that the profile places by its start is not written where it no longer is", async () => {
  const text = body(998);
  const bytes = `SAVE 998 ${md5(text)}\n${text}`;
  const { layers, syntax, checksum } = (await open(bytes)).format;
  const save = await open(bytes, {
    entry: { files: [], layers, syntax, checksum: { ...checksum, at: { header: 9 } } },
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
