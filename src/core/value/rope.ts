import { isRun, type Run } from "./value";

/**
 * An immutable sequence of runs and single items, in which a lookup or a splice takes logarithmic time. It is a treap:
 * a tree in the order of the sequence, kept balanced by random priorities.
 */
export type Rope<Item extends object> = Branch<Item> | undefined;

interface Branch<Item extends object> {
  readonly piece: Run | Item;
  readonly priority: number;
  readonly left: Rope<Item>;
  readonly right: Rope<Item>;
  readonly length: number;
}

export const sizeOf = (piece: object): number => (isRun(piece) ? piece.to - piece.from : 1);
export const lengthOf = (rope: Rope<object>): number => rope?.length ?? 0;

function branch<Item extends object>(
  { piece, priority }: Pick<Branch<Item>, "piece" | "priority">,
  left?: Rope<Item>,
  right?: Rope<Item>,
): Branch<Item> {
  return { piece, priority, left, right, length: lengthOf(left) + sizeOf(piece) + lengthOf(right) };
}

export function ropeOf<Item extends object>(piece: Run | Item): Rope<Item> {
  return sizeOf(piece) ? branch({ piece, priority: Math.floor(Math.random() * 2 ** 30) }) : undefined;
}

function join<Item extends object>(a: Rope<Item>, b: Rope<Item>): Rope<Item> {
  if (!a || !b) return a ?? b;
  return a.priority > b.priority ? branch(a, a.left, join(a.right, b)) : branch(b, join(a, b.left), b.right);
}

function before<Item extends object>(rope: Rope<Item>, index: number): Rope<Item> {
  if (!rope || index >= rope.length) return rope;
  const { piece, priority, left, right } = rope;
  const offset = index - lengthOf(left);
  if (offset <= 0) return before(left, index);
  if (offset >= sizeOf(piece)) return branch(rope, left, before(right, offset - sizeOf(piece)));
  const { from } = piece as Run;
  return branch({ piece: { from, to: from + offset }, priority }, left);
}

function after<Item extends object>(rope: Rope<Item>, index: number): Rope<Item> {
  if (!rope || index <= 0) return rope;
  const { piece, left, right } = rope;
  const offset = index - lengthOf(left);
  if (offset <= 0) return join(after(left, index), branch(rope, undefined, right));
  if (offset >= sizeOf(piece)) return after(right, offset - sizeOf(piece));
  const { from, to } = piece as Run;
  return join(ropeOf<Item>({ from: from + offset, to }), right);
}

export function spliced<Item extends object>(
  rope: Rope<Item>,
  index: number,
  removed: number,
  added: readonly Item[],
): Rope<Item> {
  const start = added.reduce<Rope<Item>>((joined, item) => join(joined, ropeOf(item)), before(rope, index));
  return join(start, after(rope, index + removed));
}

/** The item at `index`, or the number that a run has there. */
export function itemAt<Item extends object>(rope: Rope<Item>, index: number): Item | number | undefined {
  if (!rope) return undefined;
  const { piece, left, right } = rope;
  const offset = index - lengthOf(left);
  if (offset < 0) return itemAt(left, index);
  if (offset >= sizeOf(piece)) return itemAt(right, offset - sizeOf(piece));
  return isRun(piece) ? piece.from + offset : piece;
}

/** In a sorted rope, the position of the last piece that `isPast` does not hold for. Undefined if there is none. */
export function findLast<Item extends object>(
  rope: Rope<Item>,
  isPast: (piece: Run | Item) => boolean,
): { piece: Run | Item; index: number } | undefined {
  let found: { piece: Run | Item; index: number } | undefined;
  for (let [at, skipped] = [rope, 0]; at;) {
    if (isPast(at.piece)) at = at.left;
    else {
      found = { piece: at.piece, index: skipped + lengthOf(at.left) };
      skipped = found.index + sizeOf(at.piece);
      at = at.right;
    }
  }
  return found;
}

export function piecesOf<Item extends object>(rope: Rope<Item>, pieces: (Run | Item)[] = []): (Run | Item)[] {
  if (!rope) return pieces;
  piecesOf(rope.left, pieces).push(rope.piece);
  return piecesOf(rope.right, pieces);
}
