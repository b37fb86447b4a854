import { brotliCompressSync, brotliDecompressSync, constants, deflateSync, gzipSync } from "node:zlib";
import { MAX_BYTES, tooLarge } from "../limits";
import { attempt, SaveError } from "../problem";
import { AS_FAR_AS_IT_GOES, type DeflateSpec, inflate } from "./deflate";
import { packFastLz, unpackFastLz } from "./fastlz";
import { cutShort, damaged, type Layer, notAsStated, startsWith } from "./layer";
import { packZstd, unpackZstd } from "./zstd";

export interface GodotCompressedSpec {
  type: "godot-compressed";
}

interface Mode {
  name: string;
  unpack(block: Buffer, size: number): Buffer;
  pack(content: Buffer): Buffer;
  /** Set if the start of a block can be unpacked without the rest. */
  stream?: DeflateSpec["type"];
}

const MAGIC = Buffer.from("GCPF");
const [MODE_AT, BLOCK_SIZE_AT, TOTAL_AT, TABLE_AT] = [4, 8, 12, 16];
/** The engine pads anything shorter with zeros before FastLZ sees it. */
const FASTLZ_MINIMUM = 16;

/** By the engine's mode number. */
const MODES: Mode[] = [
  {
    name: "FastLZ",
    unpack: (block, size) => unpackFastLz(block, Math.max(size, FASTLZ_MINIMUM)).subarray(0, size),
    pack: (content) => packFastLz(Buffer.concat([content], Math.max(content.length, FASTLZ_MINIMUM))),
  },
  {
    name: "deflate",
    unpack: (block, size) => inflate("zlib", block, { maxOutputLength: size + 1 }).inner,
    pack: deflateSync,
    stream: "zlib",
  },
  { name: "Zstandard", unpack: unpackZstd, pack: packZstd },
  {
    name: "gzip",
    unpack: (block, size) => inflate("gzip", block, { maxOutputLength: size + 1 }).inner,
    pack: gzipSync,
    stream: "gzip",
  },
  {
    name: "Brotli",
    unpack(block, size) {
      try {
        return brotliDecompressSync(block, { maxOutputLength: size + 1 });
      } catch {
        throw damaged("the Brotli data is damaged");
      }
    },
    pack: (content) => brotliCompressSync(content, { params: { [constants.BROTLI_PARAM_QUALITY]: 5 } }),
  },
];

/** An exact multiple of the block size ends with an empty block. */
const blockCount = (total: number, blockSize: number): number => Math.floor(total / blockSize) + 1;

function unpackBlock(mode: Mode, block: Buffer, size: number): Buffer | undefined {
  const content = attempt(() => mode.unpack(block, size));
  return content instanceof SaveError || content.length !== size ? undefined : content;
}

function startOfBlock({ stream }: Mode, block: Buffer): Buffer {
  return stream && block.length ? inflate(stream, block, AS_FAR_AS_IT_GOES).inner : Buffer.alloc(0);
}

/** `FileAccess.open_compressed`, the same in Godot 3 and 4. */
export const godotCompressed: Layer<GodotCompressedSpec> = {
  claims: (bytes) => startsWith(bytes, MAGIC),
  guesses: (bytes) => (startsWith(bytes, MAGIC) ? [{ type: "godot-compressed" }] : []),

  unwrap(bytes, _spec, { isCut }) {
    if (!startsWith(bytes, MAGIC)) throw notAsStated("the file does not start as Godot's compressed files do");
    if (bytes.length < TABLE_AT) throw cutShort("the compressed file", bytes.length);
    const [modeNumber, blockSize, total] = [MODE_AT, BLOCK_SIZE_AT, TOTAL_AT].map((at) => bytes.readUInt32LE(at));
    const mode = MODES[modeNumber];
    if (!mode) throw damaged(`Godot has no compression mode ${modeNumber}`, MODE_AT);
    if (blockSize === 0) throw damaged("the block size is zero", BLOCK_SIZE_AT);
    if (total > MAX_BYTES) throw tooLarge();
    const count = blockCount(total, blockSize);
    let offset = TABLE_AT + 4 * count;
    if (offset > bytes.length) throw cutShort("the compressed file", bytes.length);
    let inner = Buffer.allocUnsafe(total);
    const blocks: Buffer[] = [];
    for (let index = 0; index < count; index++) {
      const end = offset + bytes.readUInt32LE(TABLE_AT + 4 * index);
      const name = `${mode.name} block ${index + 1} of ${count}`;
      if (end > bytes.length) {
        if (!isCut) throw cutShort(name, bytes.length);
        inner = Buffer.concat([inner.subarray(0, index * blockSize), startOfBlock(mode, bytes.subarray(offset))]);
        break;
      }
      blocks.push(bytes.subarray(offset, end));
      const content = unpackBlock(mode, blocks[index], Math.min(blockSize, total - index * blockSize));
      if (!content) throw damaged(`${name} is damaged`, offset);
      content.copy(inner, index * blockSize);
      offset = end;
    }
    const ending = isCut ? MAGIC : bytes.subarray(offset);
    return {
      inner,
      label: `compressed (${mode.name})`,
      wrap(content) {
        const packed = Array.from({ length: blockCount(content.length, blockSize) }, (_, index) => {
          const [old, plain] = [inner, content].map((all) => all.subarray(index * blockSize, (index + 1) * blockSize));
          return index < blocks.length && old.equals(plain) ? blocks[index] : mode.pack(plain);
        });
        const header = Buffer.concat([bytes.subarray(0, TOTAL_AT)], TABLE_AT + 4 * packed.length);
        header.writeUInt32LE(content.length, TOTAL_AT);
        for (const [index, block] of packed.entries()) header.writeUInt32LE(block.length, TABLE_AT + 4 * index);
        return Buffer.concat([header, ...packed, ending]);
      },
    };
  },
};
