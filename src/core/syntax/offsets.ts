/** A smaller container is scanned again when a reader steps over it, which costs less than remembering it. */
const WORTH_REMEMBERING = 512;

/** Where the large containers of a scanned file end, by where they start. */
export class ContainerEnds {
  private readonly ends = new Map<number, number>();

  add(start: number, end: number): void {
    // A Map holds at most 2^24 entries.
    if (end - start >= WORTH_REMEMBERING && this.ends.size < 1 << 23) this.ends.set(start, end);
  }

  get(start: number): number | undefined {
    return this.ends.get(start);
  }
}

/** Room for `length` offsets. Typed arrays are compact but slow to make. */
export function offsetList(length: number): Uint32Array | number[] {
  return length > 768 ? new Uint32Array(length) : new Array<number>(length);
}

/** Offsets worth a closer look. Only so many are kept, since a Set has a limit and no report lists more. */
export class Offsets extends Set<number> {
  override add(offset: number): this {
    return this.size < 1 << 22 ? super.add(offset) : this;
  }
}
