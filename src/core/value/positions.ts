import { findLast, itemAt, type Rope, ropeOf, spliced } from "./rope";
import { isRun, type Run } from "./value";

/** Where each key of a dict is, by its identity. */
export interface Positions {
  get(identity: string): number | undefined;
}

/** Differs between runs, so that no file can be made of keys that collide. */
const SEED = Math.floor(Math.random() * 2 ** 30);

function hashOf(identity: string): number {
  let hash = SEED;
  for (let index = 0; index < identity.length; index++) {
    hash = Math.imul(hash ^ identity.charCodeAt(index), 0x5bd1e995);
    hash ^= hash >>> 15;
  }
  return hash;
}

/** For many keys. A Map would keep every one as a string, take longer, and fail at 16 million. */
export class HashedPositions implements Positions {
  /** Pairs of a hash and a position plus one. */
  private readonly cells: Int32Array;

  constructor(
    count: number,
    private readonly identityAt: (position: number) => string,
  ) {
    this.cells = new Int32Array(2 * 2 ** Math.ceil(Math.log2(1.4 * count)));
  }

  get(identity: string): number | undefined {
    const position = this.cells[this.cellFor(identity, hashOf(identity)) + 1];
    return position ? position - 1 : undefined;
  }

  set(identity: string, position: number): void {
    const hash = hashOf(identity);
    const cell = this.cellFor(identity, hash);
    this.cells[cell] = hash;
    this.cells[cell + 1] = position + 1;
  }

  private cellFor(identity: string, hash: number): number {
    const { cells } = this;
    const mask = cells.length - 1;
    let cell = (2 * hash) & mask;
    while (cells[cell + 1] && (cells[cell] !== hash || this.identityAt(cells[cell + 1] - 1) !== identity))
      cell = (cell + 2) & mask;
    return cell;
  }
}

/** An added key's place among the others, which no later splice changes: just before the indexed key at `gap`, by `order`. */
interface Mark {
  gap: number;
  order: number;
}

/** The positions in an earlier version, followed through the splices since. */
export class ShiftedPositions implements Positions {
  private constructor(
    private readonly earlier: Positions,
    /** Its runs count positions in the earlier version. */
    private readonly keys: Rope<Mark>,
    /** Shared by all later versions. Each tells its own marks by finding them in `keys`. */
    private readonly marks: Map<string, Mark[]>,
  ) {}

  static following(positions: Positions, length: number): ShiftedPositions {
    if (positions instanceof ShiftedPositions) return positions;
    return new ShiftedPositions(positions, ropeOf<Mark>({ from: 0, to: length }), new Map());
  }

  get(identity: string): number | undefined {
    const mark = this.marks.get(identity)?.findLast((each) => this.find(each)?.piece === each);
    if (mark) return this.find(mark)?.index;
    const position = this.earlier.get(identity);
    if (position === undefined) return undefined;
    const found = this.find({ gap: position, order: Infinity });
    if (!found || !isRun(found.piece) || position >= found.piece.to) return undefined;
    return found.index + position - found.piece.from;
  }

  /** `added` is the identity of a new key. Undefined if no mark fits between its neighbours. */
  spliced(index: number, removed: number, added?: string): ShiftedPositions | undefined {
    const marks: Mark[] = [];
    if (added !== undefined) {
      const mark = markBetween(itemAt(this.keys, index - 1) ?? -1, itemAt(this.keys, index + removed));
      if (!mark) return undefined;
      marks.push(mark);
      if (!this.marks.get(added)?.push(mark)) this.marks.set(added, [mark]);
    }
    return new ShiftedPositions(this.earlier, spliced(this.keys, index, removed, marks), this.marks);
  }

  private find({ gap, order }: Mark): { piece: Run | Mark; index: number } | undefined {
    return findLast(this.keys, (piece) =>
      isRun(piece)
        ? piece.from > gap || (piece.from === gap && order < Infinity)
        : (piece.gap - gap || piece.order - order) > 0,
    );
  }
}

function markBetween(previous: Mark | number, next: Mark | number | undefined): Mark | undefined {
  if (typeof previous === "number")
    return typeof next === "object" ? { gap: next.gap, order: next.order - 1 } : { gap: previous + 1, order: 0 };
  const { gap, order } = previous;
  if (typeof next !== "object" || next.gap !== gap) return { gap, order: order + 1 };
  const middle = (order + next.order) / 2;
  return order < middle && middle < next.order ? { gap, order: middle } : undefined;
}
