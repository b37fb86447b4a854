// Save formats as small games write them, using none of Savewright's code.
import { createCipheriv, createDecipheriv, createHash, createHmac, pbkdf2Sync } from "node:crypto";
import { Zstd } from "@hpcc-js/wasm-zstd";
import { deflateSync, gunzipSync, gzipSync, inflateSync, unzlibSync, zlibSync } from "fflate";
import LZString from "lz-string";

export const KEY = "marsh-lantern-01";
export const DATA = {
  version: 2,
  name: "Мира 🗝",
  gold: 1250,
  speed: 2.5,
  bag: ["rope", "lamp"],
  flags: { met: true, lost: null },
};

const zstd = await Zstd.load();
const bytes = (value) => Buffer.from(value);
export const concat = (...parts) => Buffer.concat(parts.map(bytes));
export const digest = (name, data) => createHash(name).update(data).digest();
export const hmac = (name, data, key = KEY) => createHmac(name, key).update(data).digest();
export const sha256 = (data) => digest("sha256", data).toString("hex");

export function u32(value, order = "LE") {
  const result = Buffer.alloc(4);
  result[`writeUInt32${order}`](value >>> 0);
  return result;
}

export function crc32(data) {
  let crc = ~0;
  for (const byte of bytes(data)) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc >>> 0;
}

const fold = (units, start, step) => Number(units.reduce((sum, unit) => step(sum, BigInt(unit)) % 2n ** 32n, start));
export const fnv1a = (data) => fold([...bytes(data)], 2166136261n, (sum, unit) => (sum ^ unit) * 16777619n);
export const djb2 = (data) =>
  fold(
    [...data.toString()].map((character) => character.codePointAt(0)),
    5381n,
    (sum, unit) => sum * 33n + unit,
  );

export function cipher(create, name, key, iv, data, padding = true) {
  const running = create(name, key, iv).setAutoPadding(padding);
  return concat(running.update(data), running.final());
}

export const IV = digest("md5", "any IV");
const layer = (wrap, unwrap, more = {}) => ({
  wrap: (data) => bytes(wrap(data)),
  unwrap: (data) => bytes(unwrap(data)),
  ...more,
});
const fixedIv = (name, key, iv) =>
  layer(
    (data) => cipher(createCipheriv, name, key, iv, data),
    (data) => cipher(createDecipheriv, name, key, iv, data),
    { isSecret: true },
  );
const storedIv = (name, keyFor) =>
  layer(
    (data) => concat(IV, cipher(createCipheriv, name, keyFor(IV), IV, data)),
    (data) => cipher(createDecipheriv, name, keyFor(data.subarray(0, 16)), data.subarray(0, 16), data.subarray(16)),
    { isSecret: true },
  );
const xorBytes = (data) => data.map((byte, index) => byte ^ KEY.charCodeAt(index % KEY.length));
const xorChars = (data) =>
  data
    .toString()
    .replace(/[\s\S]/g, (unit, index) => String.fromCharCode(unit.charCodeAt(0) ^ KEY.charCodeAt(index % KEY.length)));

export function must(condition) {
  if (!condition) throw new Error("The game refuses the save.");
  return true;
}

export const LAYERS = {
  base64: layer(
    (data) => data.toString("base64"),
    (data) => Buffer.from(atob(data.toString()), "latin1"),
  ),
  hex: layer(
    (data) => data.toString("hex").toUpperCase(),
    (data) => must(/^[\dA-F]+$/i.test(data)) && Buffer.from(data.toString(), "hex"),
  ),
  gzip: layer((data) => gzipSync(data, { mtime: 0 }), gunzipSync),
  zlib: layer(zlibSync, unzlibSync),
  deflate: layer(deflateSync, inflateSync),
  zstd: layer(
    (data) => zstd.compress(data),
    (data) => zstd.decompress(data),
  ),
  lzString: layer(
    (data) => LZString.compressToBase64(data.toString()),
    (data) => LZString.decompressFromBase64(data.toString()),
    { isForText: true },
  ),
  lzUtf16: layer(
    (data) => LZString.compressToUTF16(data.toString()),
    (data) => LZString.decompressFromUTF16(data.toString()),
    { isForText: true },
  ),
  endMarker: layer(
    (data) => `${data}§§§`,
    (data) => must(data.toString().endsWith("§§§")) && data.toString().slice(0, -3),
    { isForText: true, isFrame: true },
  ),
  header: layer(
    (data) => concat("SAVE", u32(3), u32(data.length), data),
    (data) => must(data.readUInt32LE(8) === data.length - 12) && data.subarray(12),
    { isFrame: true },
  ),
  xorBytes: layer(xorBytes, xorBytes, { isSecret: true }),
  xorChars: layer(xorChars, xorChars, { isSecret: true, isForText: true }),
  aesEcb: fixedIv("aes-128-ecb", KEY, null),
  aesZeroIv: fixedIv("aes-256-cbc", digest("sha256", KEY), Buffer.alloc(16)),
  aesKeyAsIv: fixedIv("aes-128-cbc", KEY, KEY),
  aesCbc: storedIv("aes-256-cbc", () => digest("sha256", KEY)),
  aesCtr: storedIv("aes-128-ctr", () => digest("md5", KEY)),
  aesStretched: storedIv("aes-256-cbc", (iv) => pbkdf2Sync(KEY, iv, 1000, 32, "sha1")),
};

/** `names` are in the order in which the game applies them when saving. */
export const wrapped = (names, data) => names.reduce((inner, name) => LAYERS[name].wrap(inner), bytes(data));
export const unwrapped = (names, data) => names.reduceRight((outer, name) => LAYERS[name].unwrap(outer), data);

const json = JSON.stringify;
const sortedJson = (value) =>
  json(value, (_key, item) =>
    item?.constructor === Object ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1))) : item,
  );
const zeroPadded = (data) => Buffer.concat([bytes(data)], Math.ceil(bytes(data).length / 16) * 16);

/**
 * A game for each place that a digest can have. `sign` turns covered bytes into the digest's text.
 * `save` gives the file, and `load` gives the data or throws.
 */
export const PLACES = {
  "beside a payload string": (sign) => ({
    save: (data) => json({ format: 1, payload: json(data), sig: sign(json(data)) }),
    load(file) {
      const { payload, sig } = JSON.parse(file);
      return must(String(sig) === String(sign(payload))) && JSON.parse(payload);
    },
    root: "/payload",
  }),
  "beside a packed payload, over its decoded bytes": (sign) => ({
    save(data) {
      const packed = wrapped(["gzip"], json(data));
      return json({ hash: sign(packed), data: packed.toString("base64") });
    },
    load(file) {
      const { hash, data } = JSON.parse(file);
      const packed = Buffer.from(data, "base64");
      return must(hash === sign(packed)) && JSON.parse(unwrapped(["gzip"], packed));
    },
    root: "/data",
  }),
  "blanked in indented data, over compact text": (sign) => ({
    save: (data) => json({ ...data, checksum: sign(json({ ...data, checksum: "" })) }, null, 4),
    load(file) {
      const { checksum, ...data } = JSON.parse(file);
      return must(checksum === sign(json({ ...data, checksum: "" }))) && data;
    },
  }),
  "beside a payload object, over sorted keys": (sign) => ({
    save: (data) => json({ checksum: sign(sortedJson(data)), data }, null, "\t"),
    load(file) {
      const { checksum, data } = JSON.parse(file);
      return must(checksum === sign(sortedJson(data))) && data;
    },
    root: "/data",
  }),
  "removed from a section": (sign) => ({
    save: (data) => json({ _meta: { slot: 1, checksum: sign(json({ _meta: { slot: 1 }, ...data })) }, ...data }),
    load(file) {
      const { _meta, ...data } = JSON.parse(file);
      return must(_meta.checksum === sign(json({ _meta: { slot: 1 }, ...data }))) && data;
    },
  }),
  "inside the payload string itself": (sign) => ({
    save: (data) => json({ slot: json({ ...data, checksum: sign(json(data)) }) }),
    load(file) {
      const { checksum, ...data } = JSON.parse(JSON.parse(file).slot);
      return must(checksum === sign(json(data))) && data;
    },
    root: "/slot",
  }),
  "on the first line": (sign) => ({
    save: (data) => `${sign(`${json(data)}\n`)}\n${json(data)}\n`,
    load(file) {
      const [, line, rest] = /^(.*)\n([\s\S]*)$/.exec(file);
      return must(line === String(sign(rest))) && JSON.parse(rest);
    },
  }),
  "after a bar, inside zero-padded AES": (sign) => ({
    save: (data) =>
      cipher(createCipheriv, "aes-128-ecb", KEY, null, zeroPadded(`${json(data)}|${sign(json(data))}`), false),
    load(file) {
      const plain = cipher(createDecipheriv, "aes-128-ecb", KEY, null, file, false).toString();
      const [, text, suffix] = /^(.*)\|(.*?)\0*$/.exec(plain);
      return must(suffix === String(sign(text))) && JSON.parse(text);
    },
  }),
  "beside an IV and ciphertext": (sign) => ({
    save(data) {
      const secret = cipher(createCipheriv, "aes-256-cbc", digest("sha256", KEY), IV, json(data));
      return json({ iv: IV.toString("base64"), cipher: secret.toString("base64"), mac: sign(concat(IV, secret)) });
    },
    load(file) {
      const envelope = JSON.parse(file);
      const [iv, secret] = [envelope.iv, envelope.cipher].map((text) => Buffer.from(text, "base64"));
      must(envelope.mac === sign(concat(iv, secret)));
      return JSON.parse(cipher(createDecipheriv, "aes-256-cbc", digest("sha256", KEY), iv, secret));
    },
    root: "/cipher",
  }),
};

/** Here `sign` gives raw bytes. */
export const BINARY_PLACES = {
  "in a binary header": (sign) => ({
    save: (data) => concat("FMSV", u32(2), sign(json(data)), u32(bytes(json(data)).length), json(data)),
    load(file) {
      const { length } = sign("");
      const body = file.subarray(12 + length);
      must(file.readUInt32LE(8 + length) === body.length);
      return must(file.subarray(8, 8 + length).equals(sign(body))) && JSON.parse(body);
    },
  }),
  "in a binary trailer, over the header and a zstd body": (sign) => ({
    save(data) {
      const start = concat("GSAV", u32(1), u32(bytes(json(data)).length), wrapped(["zstd"], json(data)));
      return concat(start, sign(start));
    },
    load(file) {
      const start = file.subarray(0, -sign("").length);
      const text = unwrapped(["zstd"], start.subarray(12));
      return (
        must(file.subarray(start.length).equals(sign(start)) && text.length === file.readUInt32LE(8)) &&
        JSON.parse(text)
      );
    },
  }),
  "after the ciphertext": (sign) => ({
    save: (data) => concat(wrapped(["aesCbc"], json(data)), sign(wrapped(["aesCbc"], json(data)))),
    load(file) {
      const secret = file.subarray(0, -sign("").length);
      return must(file.subarray(secret.length).equals(sign(secret))) && JSON.parse(unwrapped(["aesCbc"], secret));
    },
  }),
};
