const PAIRWISE_LIMIT = 16;

/** Notices when a container has two keys with the same bytes. A false alarm only costs a closer look. */
export class RepeatFinder {
  /** The hashes of the keys of every open container, outermost first. */
  private hashes = new Float64Array(1024);
  private length = 0;

  /** Call as a container opens, and pass the result to `close`. */
  open(): number {
    return this.length;
  }

  add(bytes: Buffer, start: number, end: number): void {
    let [low, high] = [0x811c9dc5, 0];
    for (let offset = start; offset < end; offset++) {
      low = Math.imul(low ^ bytes[offset], 0x01000193);
      high = (Math.imul(high, 31) + bytes[offset]) | 0;
    }
    if (this.length === this.hashes.length) {
      const larger = new Float64Array(this.length * 2);
      larger.set(this.hashes);
      this.hashes = larger;
    }
    this.hashes[this.length++] = (high & 0xfffff) * 2 ** 32 + (low >>> 0);
  }

  /** Whether any key added since `open` repeats. */
  close(first: number): boolean {
    const { hashes, length } = this;
    this.length = first;
    if (length - first > PAIRWISE_LIMIT) {
      const sorted = hashes.subarray(first, length).sort();
      return sorted.some((hash, index) => hash === sorted[index - 1]);
    }
    for (let a = first + 1; a < length; a++) for (let b = first; b < a; b++) if (hashes[a] === hashes[b]) return true;
    return false;
  }
}
