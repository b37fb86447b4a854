const PAIRWISE_LIMIT = 16;

/** Notices when a container has two keys with the same bytes. A false alarm only costs a closer look. */
export class RepeatFinder {
  /** Two hashes for each key of every open container, outermost first. One alone would often collide in a large one. */
  private hashes = new Int32Array(1024);
  private length = 0;

  /** Call as a container opens, and pass the result to `close`. */
  open(): number {
    return this.length;
  }

  add(bytes: Buffer, start: number, end: number): void {
    let low = 0x1c9dc5;
    let high = 0;
    for (let offset = start; offset < end; offset++) {
      const byte = bytes[offset];
      low = Math.imul(low ^ byte, 0x01000193);
      high = ((high << 5) - high + byte) | 0;
    }
    if (this.length === this.hashes.length) this.grow();
    this.hashes[this.length++] = low;
    this.hashes[this.length++] = high;
  }

  /** Whether any key added since `open` repeats. */
  close(first: number): boolean {
    const { hashes, length } = this;
    this.length = first;
    if (length - first > 2 * PAIRWISE_LIMIT) return repeatsAmongMany(hashes, first, length);
    for (let a = first + 2; a < length; a += 2)
      for (let b = first; b < a; b += 2) if (hashes[a] === hashes[b] && hashes[a + 1] === hashes[b + 1]) return true;
    return false;
  }

  private grow(): void {
    const larger = new Int32Array(this.length * 2);
    larger.set(this.hashes);
    this.hashes = larger;
  }
}

/** Keys made to crowd one part of the table are a false alarm too, and so cannot make this slow. */
const MAX_PROBES = 200;

function repeatsAmongMany(hashes: Int32Array, first: number, end: number): boolean {
  const shift = Math.clz32(end - first);
  // Each place holds one more than the position of a key.
  const table = new Int32Array(2 ** (32 - shift) + MAX_PROBES);
  for (let key = first; key < end; key += 2) {
    const home = Math.imul(hashes[key], 0x9e3779b1) >>> shift;
    let place = home;
    for (; table[place]; place++) {
      const other = table[place] - 1;
      if (place === home + MAX_PROBES - 1 || (hashes[other] === hashes[key] && hashes[other + 1] === hashes[key + 1]))
        return true;
    }
    table[place] = key + 1;
  }
  return false;
}
