import type { Zstd } from "@hpcc-js/wasm-zstd";
import { MAX_BYTES, tooLarge } from "../limits";
import { onDemand } from "../on-demand";
import { cutShort, damaged, type Layer, notAsStated, startsWith } from "./layer";

export interface ZstdSpec {
  type: "zstd";
}

// The zlib of VS Code's Node has Zstandard too, but over thousands of blocks it holds more than ten times their size.
const library = onDemand(async () => (await import("@hpcc-js/wasm-zstd")).Zstd.load());

const MAGIC = Buffer.of(0x28, 0xb5, 0x2f, 0xfd);
const REPEATED = 1;
/** So many bytes unpack to 32 MB at most. */
const SLICE = 1024;

/** Reads the headers alone: where the frame ends, and the size that it states. Undefined if it is cut short. */
function measure(bytes: Buffer): { end: number; size?: number } | undefined {
  const flags = bytes[MAGIC.length];
  const isOneSegment = (flags >> 5) & 1;
  const sizeAt = MAGIC.length + 2 - isOneSegment + [0, 1, 2, 4][flags & 3];
  const sizeWidth = [isOneSegment, 2, 4, 8][flags >> 6];
  let end = sizeAt + sizeWidth;
  for (let isLast = 0; !isLast;) {
    if (end + 3 > bytes.length) return undefined;
    const header = bytes.readUIntLE(end, 3);
    const [kind, size] = [(header >> 1) & 3, header >> 3];
    isLast = header & 1;
    end += 3 + (kind === REPEATED ? 1 : size);
  }
  if (flags & 4) end += 4;
  if (end > bytes.length) return undefined;
  if (!sizeWidth) return { end };
  const size = sizeWidth === 8 ? Number(bytes.readBigUInt64LE(sizeAt)) : bytes.readUIntLE(sizeAt, sizeWidth);
  return { end, size: sizeWidth === 2 ? size + 256 : size };
}

export function zstdEnd(bytes: Buffer): number | undefined {
  return startsWith(bytes, MAGIC) ? measure(bytes)?.end : undefined;
}

const asBuffer = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

export function unpackZstd(bytes: Buffer, limit = MAX_BYTES): Buffer {
  if (!startsWith(bytes, MAGIC)) throw notAsStated("this is not Zstandard data");
  const frame = measure(bytes);
  if (!frame) throw cutShort("the Zstandard data", bytes.length);
  if (frame.end < bytes.length) throw damaged("there are more bytes after the end of the Zstandard data", frame.end);
  if ((frame.size ?? 0) > limit) throw tooLarge();
  const codec = library();
  let inner: Buffer | undefined;
  try {
    inner = frame.size === undefined ? unpackUpTo(limit, bytes, codec) : asBuffer(codec.decompress(bytes));
  } catch {
    throw damaged("the Zstandard data is damaged");
  }
  if (!inner) throw tooLarge();
  return inner;
}

function unpackUpTo(limit: number, bytes: Buffer, codec: Zstd): Buffer | undefined {
  const parts: Uint8Array[] = [];
  codec.resetDecompression();
  for (let [start, size] = [0, 0]; start < bytes.length; start += SLICE) {
    const part = codec.decompressChunk(bytes.subarray(start, start + SLICE));
    size += part.length;
    if (size > limit) return undefined;
    parts.push(part);
  }
  codec.decompressEnd();
  return Buffer.concat(parts);
}

export function packZstd(content: Buffer): Buffer {
  return asBuffer(library().compress(content));
}

export const zstd: Layer<ZstdSpec> = {
  claims: (bytes) => startsWith(bytes, MAGIC),
  guesses: (bytes) => (startsWith(bytes, MAGIC) ? [{ type: "zstd" }] : []),
  unwrap: (bytes) => ({ inner: unpackZstd(bytes), label: "Zstandard", wrap: packZstd }),
};
