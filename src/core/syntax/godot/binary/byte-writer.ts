import { padded } from "./layout";

/** A buffer that grows as little-endian numbers, strings and existing bytes are added to it. */
export class ByteWriter {
  length = 0;
  private buffer: Buffer;

  constructor(expectedLength: number) {
    this.buffer = Buffer.alloc(expectedLength + 1024);
  }

  /** Writes over four bytes that have been added already. */
  setU32(offset: number, value: number): void {
    this.buffer.writeUInt32LE(value >>> 0, offset);
  }

  /** Takes negative numbers too, as their two's complement. */
  u32(value: number): void {
    this.setU32(this.advance(4), value);
  }

  i64(value: bigint): void {
    const offset = this.advance(8);
    this.buffer.writeBigInt64LE(value, offset);
  }

  float(value: number, isWide: boolean): void {
    const offset = this.advance(isWide ? 8 : 4);
    if (isWide) this.buffer.writeDoubleLE(value, offset);
    else this.buffer.writeFloatLE(value, offset);
  }

  /** A byte count, UTF-8 and padding. */
  string(text: string, endsInZero = false): void {
    // Godot drops one leading byte order mark, so text that starts with one gets another.
    const stored = text.startsWith("\ufeff") ? `\ufeff${text}` : text;
    const length = Buffer.byteLength(stored) + Number(endsInZero);
    this.u32(length);
    const offset = this.advance(padded(length));
    this.buffer.write(stored, offset);
  }

  /** Adds bytes, then zeros up to `size`. */
  copy(source: Buffer, start = 0, end = source.length, size = end - start): void {
    const offset = this.advance(size);
    source.copy(this.buffer, offset, start, end);
  }

  finish(): Buffer {
    return this.buffer.subarray(0, this.length);
  }

  private advance(size: number): number {
    const offset = this.length;
    this.length += size;
    if (this.length > this.buffer.length) this.buffer = Buffer.concat([this.buffer], Math.ceil(this.length * 1.5));
    return offset;
  }
}
