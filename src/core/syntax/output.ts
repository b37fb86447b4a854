/** Below this many bytes, copying by hand is quicker than a call or an object. */
const SHORT = 64;
/** Small enough to come from Node's pool. */
const BLOCK = 4000;

/** Collects new text and ranges of existing bytes, and joins them once. Short ones are packed into blocks. */
export class Output {
  private readonly chunks: Buffer[] = [];
  private block = Buffer.allocUnsafe(BLOCK);
  private packedFrom = 0;
  private packedTo = 0;
  /** The range being copied, which the next may continue. */
  private source?: Buffer;
  private start = 0;
  private end = 0;

  text(text: string): void {
    this.flushRange();
    if (text.length > BLOCK / 3) {
      this.add(Buffer.from(text));
      return;
    }
    this.makeRoom(3 * text.length);
    const { block, packedTo } = this;
    let copied = 0;
    if (text.length < SHORT)
      for (; copied < text.length && text.charCodeAt(copied) < 0x80; copied++)
        block[packedTo + copied] = text.charCodeAt(copied);
    this.packedTo += copied === text.length ? copied : block.write(text, packedTo);
  }

  copy(source: Buffer, start = 0, end = source.length): void {
    if (start >= end) return;
    if (source !== this.source || start !== this.end) {
      this.flushRange();
      this.source = source;
      this.start = start;
    }
    this.end = end;
  }

  finish(): Buffer {
    this.flushRange();
    this.flushPacked();
    return Buffer.concat(this.chunks);
  }

  private flushRange(): void {
    const { source, start, end } = this;
    if (!source) return;
    this.source = undefined;
    if (end - start > 4 * SHORT) {
      this.add(source.subarray(start, end));
      return;
    }
    this.makeRoom(end - start);
    for (let offset = start; offset < end; offset++) this.block[this.packedTo++] = source[offset];
  }

  private add(chunk: Buffer): void {
    this.flushPacked();
    this.chunks.push(chunk);
  }

  private makeRoom(size: number): void {
    if (this.packedTo + size <= BLOCK) return;
    this.flushPacked();
    [this.block, this.packedFrom, this.packedTo] = [Buffer.allocUnsafe(BLOCK), 0, 0];
  }

  private flushPacked(): void {
    if (this.packedTo > this.packedFrom) this.chunks.push(this.block.subarray(this.packedFrom, this.packedTo));
    this.packedFrom = this.packedTo;
  }
}
