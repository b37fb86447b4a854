import { SaveError } from "../problem";

/** One way of storing a length. `read` gives undefined if the bytes do not start with one. */
interface LengthForm {
  read(bytes: Buffer): { value: number; size: number } | undefined;
  /** `old` is the field that it replaces. */
  write(value: number, old?: Buffer): Buffer;
}

function fixed(size: number, isBigEndian = false): LengthForm {
  const ordered = (bytes: Buffer): Buffer => (isBigEndian ? bytes.reverse() : bytes);
  return {
    read(bytes) {
      if (bytes.length < size) return undefined;
      const littleEndian = ordered(Buffer.from(bytes.subarray(0, size)));
      return { value: Number(Buffer.concat([littleEndian], 8).readBigUInt64LE()), size };
    },
    write(value) {
      if (value >= 256 ** size)
        throw new SaveError(`the save no longer fits its ${8 * size}-bit length field`, "Make it smaller");
      const bytes = Buffer.alloc(8);
      bytes.writeBigUInt64LE(BigInt(value));
      return ordered(bytes.subarray(0, size));
    },
  };
}

export const LENGTH_FORMS = {
  u32le: fixed(4),
  u32be: fixed(4, true),
  u64le: fixed(8),
  u64be: fixed(8, true),
  u16le: fixed(2),
  u16be: fixed(2, true),
  /** Seven bits to a byte, as .NET puts before a string. */
  varint: {
    read(bytes) {
      const size = bytes.subarray(0, 5).findIndex((byte) => byte < 0x80) + 1;
      const value = bytes.subarray(0, size).reduceRight((sum, byte) => sum * 128 + (byte & 0x7f), 0);
      return size ? { value, size } : undefined;
    },
    write(value) {
      const bytes: number[] = [];
      for (let rest = value; rest || !bytes.length; rest >>>= 7) bytes.push((rest & 0x7f) | (rest > 0x7f ? 0x80 : 0));
      return Buffer.from(bytes);
    },
  },
  decimal: {
    read(bytes) {
      const [digits] = /^\d+/.exec(bytes.toString("latin1", 0, 12)) ?? [];
      return digits ? { value: Number(digits), size: digits.length } : undefined;
    },
    write: (value, old?: Buffer) =>
      Buffer.from(String(value).padStart(old?.toString().startsWith("0") ? old.length : 0, "0")),
  },
} satisfies Record<string, LengthForm>;

export type LengthFormName = keyof typeof LENGTH_FORMS;
