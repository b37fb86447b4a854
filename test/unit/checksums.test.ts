import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { godotFloatText } from "../../src/core/checksum/godot-stringify";
import { withModules } from "../../src/core/on-demand";
import { learnFrom } from "../../src/core/save/learn";
import { draftOf } from "../../src/core/save/write";
import { runScript, scriptEngine } from "../../src/core/script/sandbox";
import { godotSave } from "../support/corpus";
import {
  BINARY_PLACES,
  concat,
  crc32,
  DATA,
  digest,
  djb2,
  fnv1a,
  hmac,
  KEY,
  PLACES,
  sha256,
  u32,
  wrapped,
} from "../support/home-made";
import { add, check, entryOf, envelope, open, set } from "../support/saves";

const json = JSON.stringify;
const entryWith = (more) => entryOf(json({ saves: [{ files: ["*"], ...more }] }));
const noise = sha256("covers nothing");

/** Opens a game's save without a profile, edits it, and has the game load it; then the same by what `init` learns. */
async function expectResigned({ save: write, load, root = "" }, data, isCertain = true) {
  const save = await open(write(data), { key: KEY });
  expect(save.seal.state).toBe("match");
  const stated = await open(write(data), { key: KEY, entry: entryWith(learnFrom([save]).entry) });
  for (const opened of [save, stated]) {
    const { bytes, concerns } = set(opened, `${root}/gold`, "987654");
    if (isCertain) expect(concerns).toEqual([]);
    if (!concerns.length) expect(load(bytes)).toEqual({ ...data, gold: 987654 });
  }
}

test.each(Object.keys(PLACES))("a digest %s is found and signed again", (place) =>
  expectResigned(PLACES[place](sha256), DATA),
);

test.each(Object.keys(BINARY_PLACES))("a digest %s is found and signed again", (place) =>
  expectResigned(
    BINARY_PLACES[place]((data) => hmac("sha256", data)),
    DATA,
  ),
);

const salted = (hash) =>
  fc.constantFrom(
    hash,
    (data) => hash(concat(data, KEY)),
    (data) => hash(concat(KEY, data)),
    (data) => hash(concat(data, "|", KEY)),
  );
const long = fc.constantFrom("sha256", "sha1", "sha512", "md5").chain((name) =>
  fc.oneof(
    salted((data) => digest(name, data)),
    fc.constant((data) => hmac(name, data)),
  ),
);
const spellings = fc.constantFrom(
  (bytes) => bytes.toString("hex"),
  (bytes) => bytes.toString("hex").toUpperCase(),
  (bytes) => bytes.toString("base64"),
  (bytes) => `v1:${bytes.toString("hex")}`,
);
const short = fc.constantFrom(crc32, fnv1a).chain(salted);
const composed = (inner, outer) =>
  fc.tuple(inner, outer).map(
    ([first, second]) =>
      (data) =>
        second(first(data)),
  );
const saves = fc.record({ note: fc.string({ unit: "grapheme" }), day: fc.nat() }).map((more) => ({ ...DATA, ...more }));
const RUNS = Number(process.env.RUNS ?? 80);

test("any algorithm, secret and form is found in any place", async () => {
  const places = fc.constantFrom(...Object.keys(PLACES));
  const property = fc.property(places, composed(long, spellings), saves, (place, sign, data) =>
    expectResigned(PLACES[place](sign), data),
  );
  await fc.assert(property, { seed: 7, endOnFailure: true, numRuns: RUNS });
});

test("32-bit checksums are found as numbers and as hex; an edit loads unless a doubt is raised", async () => {
  const forms = fc.constantFrom(
    Number,
    String,
    (sum) => sum | 0,
    (sum) => sum.toString(16).padStart(8, "0"),
  );
  const places = fc.constantFrom(...Object.keys(PLACES));
  const property = fc.property(places, composed(short, forms), saves, (place, sign, data) =>
    expectResigned(PLACES[place](sign), data, false),
  );
  await fc.assert(property, { seed: 8, endOnFailure: true, numRuns: RUNS });
});

test("raw digests are found in binary frames", async () => {
  const raw = fc.oneof(
    long,
    composed(
      short,
      fc.constantFrom(u32, (sum) => u32(sum, "BE")),
    ),
  );
  const property = fc.property(fc.constantFrom(...Object.keys(BINARY_PLACES)), raw, saves, (place, sign, data) =>
    expectResigned(BINARY_PLACES[place](sign), data, !place.includes("zstd")),
  );
  await fc.assert(property, { seed: 9, endOnFailure: true, numRuns: RUNS / 2 });
});

test.each([
  ["cut to 16 digits", (text) => sha256(text).slice(0, 16)],
  ["by Godot's hash()", djb2],
  ["with dashes", (text) => digest("md5", text).toString("hex").toUpperCase().match(/../g).join("-")],
  ["of UTF-16", (text) => sha256(Buffer.from(text, "utf16le"))],
  ["keyed by a hash of the key", (text) => hmac("sha256", text, digest("sha256", KEY)).toString("base64url")],
])("a digest %s is found", (_name, sign) => expectResigned(PLACES["beside a payload string"](sign), DATA));

test("a digest over the version and the payload follows both", async () => {
  const file = (version) => json({ version, data: json(DATA), h: sha256(`${version}|${json(DATA)}`) });
  expect(set(await open(file(2)), "/version", "3").text).toBe(file(3));
});

test.each([
  ["a named field", json({ ...DATA, checksum: noise })],
  ["a home-made sum", json({ ...DATA, checksum: 4821 })],
  ["an unnamed hash", json({ ...DATA, x: noise })],
  ["a first line", `${noise}\n${json(DATA)}`],
  ["a header", concat("SAVE", u32(0x9a3c51e7), json(DATA))],
  ["a trailer", concat(wrapped(["gzip"], json(DATA)), digest("sha256", "other"))],
])("%s that nothing explains is unknown, and writing needs consent", async (_name, file) => {
  expect(await check(file)).toMatchObject({
    checksum: { state: "unknown" },
    game: { state: "unknown" },
    keyMayHelp: true,
  });
  expect(set(await open(file), "/gold", "7").concerns).toMatchObject([{ kind: "seal" }]);
  expect((await check(file, { entry: entryWith({ checksum: null }) })).checksum.state).toBe("absent");
});

test("ids, times and seeds are not digests", async () => {
  const file = json({ ...DATA, id: noise.slice(0, 32), savedAt: 1700000000, seed: "9007199254740993", hashtag: "#go" });
  expect((await check(file)).checksum.state).toBe("absent");
});

test("a second digest that is not explained needs consent", async () => {
  const save = await open(json({ data: json(DATA), hash: sha256(json(DATA)), signature: noise }));
  expect(set(save, "/data/gold", "7").concerns).toMatchObject([{ message: expect.stringMatching(/\/signature/) }]);
});

test("a save changed by hand is judged by the recipe of its backup", async () => {
  const game = PLACES["beside a payload string"](sha256);
  const save = await open(game.save(DATA).replace("1250", "9"), { neighbours: () => [Buffer.from(game.save(DATA))] });
  expect(save.seal.state).toBe("mismatch");
  expect(game.load(draftOf(save, save.root, true).save.bytes).gold).toBe(9);
});

test("recipes that the save cannot tell apart matter only for an edit that they sign differently", async () => {
  const save = await open(PLACES["beside a payload string"]((text) => `${fnv1a(text)}`).save({ name: "a" }));
  expect(set(save, "/payload/name", '"é"').concerns).toMatchObject([{ message: expect.stringMatching(/several/) }]);
});

test("where the game serialises its own types, a float or a new key is not written without a word", async () => {
  const save = await open(PLACES["blanked in indented data, over compact text"](sha256).save(DATA));
  expect(set(save, "/speed", "3.25").concerns).toEqual([]);
  expect(set(save, "/speed", "0.1").concerns).toMatchObject([
    { message: expect.stringMatching(/0.10000000149011612/) },
  ]);
  expect(add(save, "/extra", "1").concerns).toContainEqual(expect.objectContaining({ kind: "edit", path: "/extra" }));
});

test("where the game escapes more than JSON requires, such text is not written without a word", async () => {
  const text = (checksum) => json({ name: "Zoë", gold: 1, checksum }).replace("ë", "\\u00eb");
  const save = await open(text(sha256(text())));
  expect([set(save, "/name", '"my ann"').concerns, set(save, "/name", '"é é"').concerns.length]).toEqual([[], 2]);
});

describe("another game's body and sha256", () => {
  const native = '{"args":["s:gold","i:5"],"type":"Dictionary"}';
  test.each([
    ["plain JSON", envelope(json(DATA)), "match"],
    ["Base64", envelope(btoa('{"gold":1250,"name":"Mira"}')), "match"],
    ["an object", json({ body: DATA, sha256: sha256(json(DATA)) }), "match"],
    ["a version that is text", envelope(native, "1.2"), "match"],
    ["a salt", json({ body: native, sha256: sha256(native + KEY) }), "match"],
    ["a digest under another name", json({ body: native, md5: digest("md5", native).toString("hex") }), "match"],
    ["an unknown recipe", json({ body: json(DATA), sha256: noise }), "unknown"],
  ])("with %s is not refused", async (_name, file, state) => {
    const { checksum, game } = await check(file, { key: KEY });
    expect([checksum.state, game.state]).toEqual([state, "unknown"]);
  });
});

test("floats are spelled as Godot's JSON.stringify spells them", () => {
  const vectors = godotSave("numbers.jsonl")
    .toString()
    .trim()
    .split("\n")
    .map(JSON.parse)
    .filter(({ bits, json }) => bits && json);
  expect(vectors.length).toBeGreaterThan(50);
  for (const { bits, json, json_full } of vectors) {
    const value = Buffer.from(bits, "hex").readDoubleBE();
    expect([godotFloatText(value), godotFloatText(value, true)]).toEqual([json[0], json_full[0]]);
  }
});

test("the search gives up soon on an ordinary save", async () => {
  const items = Array.from({ length: 1500 }, (_, id) => ({ id, x: id / 7, name: `item ${id}`, seen: false }));
  const before = process.cpuUsage();
  const save = await open(json({ meta: { hash: noise }, checksum: noise, items, ...DATA }), { key: KEY });
  expect([save.seal.state, process.cpuUsage(before).user < 3e6]).toEqual(["unknown", true]);
});

describe("a script", () => {
  const scripted = (source, more = {}) => {
    const entry = entryWith({
      checksum: { at: "/sum", script: "sum.js", covers: { serialiser: "tokens", blank: "omit" }, ...more },
    });
    entry.checksum.source = source;
    return { entry, key: KEY };
  };
  const file = (gold, sum) => json({ gold, level: 3, sum });

  test("verifies and signs from the values", async () => {
    const options = scripted("const checksum = ({ data }) => data.gold * 31 + data.level;");
    expect(set(await open(file(2, 65), options), "/gold", "10").text).toBe(file(10, 313));
    expect((await check(file(3, 65), options)).checksum.state).toBe("mismatch");
  });

  test("has the covered bytes, the key and the hashes", async () => {
    const source =
      'function checksum({ text, bytes, key, hash }) { return hash("md5", hash("sha256", bytes, key) + text); }';
    const signed = (gold) =>
      file(gold, digest("md5", hmac("sha256", file(gold)).toString("hex") + file(gold)).toString("hex"));
    expect(set(await open(signed(2), scripted(source, { secret: "script" })), "/gold", "10").text).toBe(signed(10));
  });

  test.each([
    ["\nfunction checksum() { return require('fs'); }", /sum.js failed at line 2: 'require' is not defined/],
    ["function checksum({ key }) { throw new Error('bad ' + key); }", /failed at line 1: bad …/],
    ["function checksum() { return checksum() + 1; }", /stack/],
    ["function checksum() {}", /no string or number/],
    ["let a = ;", /failed at line 1/],
    ["", /no function named checksum/],
  ])("%j leaves the checksum unknown, with the reason", async (source, cause) => {
    const { checksum } = await check(file(2, 65), scripted(source, { secret: "script" }));
    expect(checksum).toEqual({ state: "unknown", cause: expect.stringMatching(cause) });
  });

  test.each([
    ["for (;;);", { milliseconds: 50 }, /limit of 0.05 s/],
    ["const all = []; for (;;) all.push(new Array(1e6).fill(1));", { bytes: 2 ** 22 }, /limit of 4 MB/],
  ])("%j is stopped", async (source, limits, message) => {
    await withModules(scriptEngine);
    expect(() => runScript({ file: "a.js", source }, { expression: "''", functions: {}, limits })).toThrow(message);
  });
});

test.each([
  [{}, /either "algorithm" or "script"/],
  [{ algorithm: "sha256", form: "number" }, /32-bit/],
  [{ algorithm: "crc32", secret: "hmac" }, /no HMAC/],
  [{ algorithm: "md5", at: { sidecar: "../{name}.md5" } }, /in the save's folder/],
  [{ algorithm: "md5", salt: "pepper" }, /no key "salt"/],
])("the recipe %j is refused", (recipe, message) => {
  expect(() => entryWith({ checksum: { at: "/sum", covers: { string: "/data" }, ...recipe } })).toThrow(message);
});
