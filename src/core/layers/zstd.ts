import { MAX_BYTES, tooLarge } from "../limits";
import { onDemand } from "../on-demand";
import { cutShort, damaged, type Layer, notAsStated, startsWith } from "./layer";

export interface ZstdSpec {
  type: "zstd";
}

interface Heap {
  heapView(block: unknown): Uint8Array;
  heapToUint8Array(block: unknown): Uint8Array;
}

const library = onDemand(async () => {
  const codec = await (await import("@hpcc-js/wasm-zstd")).Zstd.load();
  // The library copies its result through an array of numbers, which takes ten times as long as the unpacking.
  const heap = (codec as unknown as { _mainModule: Heap })._mainModule;
  heap.heapToUint8Array = (block) => heap.heapView(block).slice();
  return codec;
});

const MAGIC = Buffer.of(0x28, 0xb5, 0x2f, 0xfd);
const MAX_BLOCK = 128 * 1024;
const [RAW, REPEATED] = [0, 1];

/** Reads the headers alone: where the frame ends, and how large its content is or can be. Undefined if it is cut short. */
function measure(bytes: Buffer): { end: number; size: number; isExact: boolean } | undefined {
  const flags = bytes[MAGIC.length];
  const isOneSegment = (flags >> 5) & 1;
  const sizeAt = MAGIC.length + 2 - isOneSegment + [0, 1, 2, 4][flags & 3];
  const sizeWidth = [isOneSegment, 2, 4, 8][flags >> 6];
  let [end, bound] = [sizeAt + sizeWidth, 0];
  for (let isLast = 0; !isLast; ) {
    if (end + 3 > bytes.length) return undefined;
    const header = bytes.readUIntLE(end, 3);
    const [kind, size] = [(header >> 1) & 3, header >> 3];
    isLast = header & 1;
    bound += kind === RAW || kind === REPEATED ? size : MAX_BLOCK;
    end += 3 + (kind === REPEATED ? 1 : size);
  }
  if (flags & 4) end += 4;
  if (end > bytes.length) return undefined;
  if (!sizeWidth) return { end, size: bound, isExact: false };
  const size = sizeWidth === 8 ? Number(bytes.readBigUInt64LE(sizeAt)) : bytes.readUIntLE(sizeAt, sizeWidth);
  return { end, size: sizeWidth === 2 ? size + 256 : size, isExact: true };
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
  if (frame.isExact && frame.size > limit) throw tooLarge();
  const codec = library();
  let inner: Uint8Array | undefined;
  try {
    codec.reset();
    // Without a stated size, `decompress` guesses one that may be too small; the other call fails by returning nothing.
    inner = frame.isExact ? codec.decompress(bytes) : codec.decompressChunk(bytes, Math.min(frame.size, limit + 1));
  } catch {
    inner = undefined;
  }
  if (!inner || (!inner.length && frame.size)) throw damaged("the Zstandard data is damaged");
  if (inner.length > limit) throw tooLarge();
  return asBuffer(inner);
}

export function packZstd(content: Buffer): Buffer {
  return asBuffer(library().compress(content));
}

export const zstd: Layer<ZstdSpec> = {
  claims: (bytes) => startsWith(bytes, MAGIC),
  guesses: (bytes) => (startsWith(bytes, MAGIC) ? [{ type: "zstd" }] : []),
  unwrap: (bytes) => ({ inner: unpackZstd(bytes), label: "Zstandard", wrap: packZstd }),
};
