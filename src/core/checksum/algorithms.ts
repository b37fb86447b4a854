import { hash } from "node:crypto";
import { crc32, deflateSync } from "node:zlib";
import { godotBytesHash, godotStringHash } from "./godot-hash";

interface Algorithm {
  title: string;
  size: number;
  /** Numbers are given high byte first. */
  hash(bytes: Buffer): Buffer;
}

const cryptographic = (name: string, title: string, size: number): Algorithm => ({
  title,
  size,
  hash: (bytes) => hash(name, bytes, "buffer"),
});

const of32Bits = (title: string, compute: (bytes: Buffer) => number): Algorithm => ({
  title,
  size: 4,
  hash(bytes) {
    const digest = Buffer.alloc(4);
    digest.writeUInt32BE(compute(bytes) >>> 0);
    return digest;
  },
});

export function byteSum(bytes: Buffer): number {
  let sum = 0;
  for (let index = 0; index < bytes.length; index++) sum = (sum + bytes[index]) | 0;
  return sum >>> 0;
}

function fnv1a(units: ArrayLike<number>): number {
  let state = 0x811c9dc5;
  for (let index = 0; index < units.length; index++) state = Math.imul(state ^ units[index], 0x01000193);
  return state;
}

const utf16Units = (bytes: Buffer): Uint16Array =>
  new Uint16Array(new Uint8Array(Buffer.from(bytes.toString(), "utf16le")).buffer);

export const ALGORITHMS = {
  sha256: cryptographic("sha256", "SHA-256", 32),
  md5: cryptographic("md5", "MD5", 16),
  sha1: cryptographic("sha1", "SHA-1", 20),
  sha512: cryptographic("sha512", "SHA-512", 64),
  crc32: of32Bits("CRC-32", crc32),
  // It is how a zlib stream ends.
  adler32: of32Bits("Adler-32", (bytes) => deflateSync(bytes, { level: 0 }).subarray(-4).readUInt32BE()),
  "byte-sum": of32Bits("byte sum", byteSum),
  "godot-hash": of32Bits("Godot hash()", (bytes) => godotStringHash(bytes.toString())),
  fnv1a: of32Bits("FNV-1a", fnv1a),
  "fnv1a-chars": of32Bits("FNV-1a of characters", (bytes) => fnv1a(utf16Units(bytes))),
  "godot-bytes-hash": of32Bits("Godot hash()", godotBytesHash),
  // It walks the values themselves, so the part that covers them gives the finished hash.
  "godot-value-hash": of32Bits("Godot hash()", (bytes) => (bytes.length === 4 ? bytes.readUInt32BE() : 0)),
} satisfies Record<string, Algorithm>;

export type AlgorithmName = keyof typeof ALGORITHMS;
export const ALGORITHM_NAMES = Object.keys(ALGORITHMS) as AlgorithmName[];

export const hasHmac = (name: AlgorithmName): boolean => ALGORITHMS[name].size > 4;
