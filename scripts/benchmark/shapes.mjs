// Saves of any size in every syntax and layer, and in shapes that the reference games do not write.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { crc32, deflateRawSync, deflateSync, zstdCompressSync } from "node:zlib";
import LZString from "lz-string";
import { REFERENCE } from "../setup.mjs";
import { SHAPES as GAME_SHAPES, loadSource, saveOf } from "./saves.mjs";

const corpus = (file) => readFileSync(join(REFERENCE, "saves", file));
const unityKeyOf = (file) => JSON.parse(corpus("unity/manifest.json")).find((each) => each.file === file).key;

function randomFrom(seed) {
  let state = createHash("sha256").update(String(seed)).digest().readUInt32LE();
  return (below) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}

/** As many items as make about `size` bytes. */
function repeated(size, seed, item) {
  const random = randomFrom(seed);
  const items = [];
  for (let length = 0; length < size; length += items.at(-1).length + 1) items.push(item(random, items.length));
  return items;
}

const record = (random, index) =>
  JSON.stringify({
    id: index,
    name: `npc_${random(5000)}`,
    hp: random(1000) / 8,
    met: random(2) === 1,
    at: { x: random(4000), y: random(4000) },
    tags: Array.from({ length: random(4) }, () => `tag${random(40)}`),
  });
const variant = (random, index) =>
  `{\n"id": ${index},\n"name": "npc_${random(5000)}",\n"at": Vector2(${random(4000)}.5, ${random(4000)}),\n"tags": [&"tag${random(40)}"]\n}`;

const u32 = (...numbers) => Buffer.from(Uint32Array.from(numbers).buffer);
const text = (string) =>
  Buffer.concat([u32(4, string.length), Buffer.from(string)], 8 + Math.ceil(string.length / 4) * 4);
const dictionary = (entries) =>
  Buffer.concat([u32(27, entries.length), ...entries.flatMap(([key, value]) => [text(key), value])]);

function storeVar(size, seed) {
  const items = repeated(size, seed, (random, index) =>
    dictionary([
      ["id", u32(2, index)],
      ["name", text(`npc_${random(5000)}`)],
      ["at", u32(6, random(4000), random(4000))],
    ]),
  );
  const value = dictionary([
    ["version", u32(2, 1)],
    ["gold", u32(2, 5)],
    ["world", Buffer.concat([u32(28, items.length), ...items])],
  ]);
  return Buffer.concat([u32(value.length), value]);
}

const json = (world) => `{"version":1,"gold":5,"world":${world}}`;
const records = (size, seed) => json(`[${repeated(size, seed, record)}]`);

/** `records` inside the layers of a save from the corpus. */
const wrappedLike = (file, key = "") => ({
  isWrapper: true,
  key,
  async make(size, seed) {
    const { openSave } = loadSource("src/core/save/open.ts");
    const { document } = await openSave(corpus(file), { key });
    return document.wrap(Buffer.from(records(size, seed)));
  },
});

const wrappedBy = (wrap) => ({ isWrapper: true, make: (size, seed) => wrap(Buffer.from(records(size, seed))) });

/**
 * `gold` is the path of a number that can be set, `item` that of one of many, and `each` the pattern of a number in all
 * of those. `version` is where the number `from` is.
 */
export const SHAPES = {
  records: { make: records, item: (index) => `/world/${index}` },
  envelope: {
    gold: "/body/gold",
    each: "/body/world/*/id",
    from: 3,
    make: (size, seed) => readFileSync(saveOf(GAME_SHAPES[0], size / 1e6, seed)),
  },
  "flat list": {
    each: "/world/*",
    make: (size, seed) => json(`[${repeated(size, seed, (random) => String(random(1e6)))}]`),
  },
  "one string": {
    each: undefined,
    make: (size, seed) => json(JSON.stringify(repeated(size, seed, (random) => `word${random(1e4)}`).join(" "))),
  },
  "wide object": {
    each: "/world/*",
    item: (index) => `/world/flag_${index}`,
    make: (size, seed) => json(`{${repeated(size, seed, (random, index) => `"flag_${index}":${random(99)}`)}}`),
  },
  "JSON lines": {
    gold: "/0/gold",
    version: "/0/version",
    each: "/*/id",
    make: (size, seed) => `${[json(0), ...repeated(size, seed, record)].join("\n")}\n`,
  },
  store_var: { make: storeVar },
  var_to_str: {
    make: (size, seed) => `{\n"version": 1,\n"gold": 5,\n"world": [${repeated(size, seed, variant).join(", ")}]\n}`,
  },
  ConfigFile: {
    gold: "/save/gold",
    version: "/save/version",
    make: (size, seed) =>
      `[save]\n\nversion=1\ngold=5\n\n[world]\n\n${repeated(size, seed, (random, index) => `npc_${index}=${variant(random, index)}`).join("\n")}\n`,
  },
  ".tres": {
    gold: "/resource/gold",
    version: "/resource/version",
    each: "/resource/world/*/id",
    make: (size, seed) =>
      `[gd_resource type="Resource" format=3]\n\n[resource]\nversion = 1\ngold = 5\nworld = [${repeated(size, seed, variant).join(", ")}]\n`,
  },
  "Easy Save": {
    gold: "/gold/value",
    version: "/version/value",
    each: "/*/value/id",
    make: (size, seed) =>
      `{"version":{"__type":"int","value":1},"gold":{"__type":"int","value":5},${repeated(size, seed, (random, index) => `"npc${index}":{"__type":"Npc,Assembly-CSharp","value":${record(random, index)}}`)}}`,
  },
  "found digest": {
    isWrapper: true,
    make(size, seed) {
      const content = records(size, seed);
      return `${createHash("md5").update(content).digest("hex")}\n${content}`;
    },
  },
  "unknown digest": {
    isWrapper: true,
    make: (size, seed) => records(size, seed).replace("{", `{"checksum":"${createHash("md5").digest("hex")}",`),
  },
  "gzip, Base64": wrappedLike("unity/wrapped/gzip_base64.sav"),
  "AES, Base64": wrappedLike("unity/wrapped/aes_base64.sav", unityKeyOf("wrapped/aes_base64.sav")),
  XOR: wrappedLike("unity/wrapped/xor_bytes.sav", unityKeyOf("wrapped/xor_bytes.sav")),
  "Godot encrypted": wrappedLike("godot/encrypted/slot_envelope.sav", "lantern"),
  "Godot Zstandard": wrappedLike("godot/compressed/zstd.sav"),
  "lz-string": wrappedBy((bytes) => LZString.compressToBase64(bytes.toString())),
  zlib: wrappedBy(deflateSync),
  deflate: wrappedBy(deflateRawSync),
  "bare Zstandard": wrappedBy(zstdCompressSync),
  "frame, CRC": wrappedBy((bytes) => Buffer.concat([Buffer.from("SAVE"), u32(bytes.length), bytes, u32(crc32(bytes))])),
  "Godot FastLZ": wrappedLike("godot/compressed/fastlz.sav"),
};

/** Each shape whose name matches `only`, at each size. */
export function casesOf(sizes, only) {
  return Object.entries(SHAPES)
    .filter(([name]) => only.test(name))
    .flatMap(([name, shape]) =>
      sizes.map((megabytes) => ({ gold: "/gold", each: "/world/*/id", key: "", ...shape, name, megabytes })),
    );
}

/** About half of a save. Cut after a whole entry, one that is made of lines would be a good save. */
export function cutOf(save) {
  const half = save.subarray(0, save.length >> 1);
  return /\}\n?\w*$/.test(half.subarray(-20).toString()) ? half.subarray(0, -20) : half;
}
