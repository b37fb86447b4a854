import { diffArrays } from "diff";
import { range } from "../readable/align";
import { inlineJson } from "../readable/format";
import { toJson } from "../readable/to-json";
import { sameSource } from "../value/equal";
import { keyIdentity } from "../value/keys";
import { type Container, type Entries, isRun, type Value } from "../value/value";
import { itemName } from "./item-name";

export interface Pair {
  before: number;
  after: number;
  /** It is no longer in the same order as the entries around it. */
  moved?: boolean;
}

/** How the entries of two versions of a container correspond. Entries known to be untouched are not listed. */
export interface Alignment {
  /** In the order of `after`. */
  pairs: Pair[];
  removed: number[];
  added: number[];
}

/** The indexes on both sides among which nothing is known to be shared. */
interface Gap {
  before: number[];
  after: number[];
}

/** Past this many entries out of order, all count as moved. */
const MAX_EDITS = 2000;

/** Matches keys by name, and list items by their id, else their content, else their position. */
export function alignEntries(before: Container, after: Container): Alignment {
  const isLoneList = (list: Container): boolean =>
    list.kind === "list" && list.entries.length === 1 && list.entries.valueAt(0).kind === "list";
  if (isLoneList(before) && isLoneList(after)) return { pairs: [{ before: 0, after: 0 }], removed: [], added: [] };
  const pairs: Pair[] = [];
  const gaps = gapsBetween(before.entries, after.entries, pairs).map((gap) =>
    trimmed(gap, before.entries, after.entries),
  );
  const [oldLabel, newLabel] = [labeller(before), labeller(after)];
  const unmatched = gaps.flatMap((gap) => matchInOrder(gap, oldLabel, newLabel, pairs, after.kind === "dict"));

  const waiting = new Map<string, number[]>();
  for (const index of unmatched.flatMap((gap) => gap.before).reverse()) {
    if (!waiting.get(oldLabel(index))?.push(index)) waiting.set(oldLabel(index), [index]);
  }
  const [movedFrom, movedTo] = [new Set<number>(), new Set<number>()];
  for (const gap of unmatched) {
    for (const index of gap.after) {
      // A number that replaces another has not come from wherever the same number was overwritten.
      const from =
        isEvenSwap(gap) && newLabel(index).startsWith(SCALAR) ? undefined : waiting.get(newLabel(index))?.pop();
      if (from === undefined) continue;
      pairs.push({ before: from, after: index, moved: true });
      movedFrom.add(from);
      movedTo.add(index);
    }
  }

  const [removed, added]: number[][] = [[], []];
  for (const gap of unmatched) {
    const [olds, news] = [
      gap.before.filter((index) => !movedFrom.has(index)),
      gap.after.filter((index) => !movedTo.has(index)),
    ];
    for (let order = 0; order < Math.max(olds.length, news.length); order++) {
      const [old, now] = [olds[order], news[order]];
      const isReplaced =
        old !== undefined && now !== undefined && !(oldLabel(old).startsWith(NAMED) && newLabel(now).startsWith(NAMED));
      if (isReplaced) pairs.push({ before: old, after: now });
      if (!isReplaced && old !== undefined) removed.push(old);
      if (!isReplaced && now !== undefined) added.push(now);
    }
  }
  return { pairs: pairs.sort((a, b) => a.after - b.after), removed, added };
}

const isEvenSwap = (gap: Gap): boolean => gap.before.length === gap.after.length;

/** The stretches of stored entries that a version still has, each at its `index`. */
function storedRuns(entries: Entries): { from: number; to: number; index: number; isEdited: boolean }[] {
  const runs = [];
  let index = 0;
  for (const piece of entries.pieces) {
    const { from, to } = isRun(piece) ? piece : { from: piece.slot ?? -1, to: (piece.slot ?? -1) + 1 };
    if (from >= (runs.at(-1)?.to ?? 0)) runs.push({ from, to, index, isEdited: !isRun(piece) });
    index += to - from;
  }
  return runs;
}

/** Two versions of one stored container share most of it, which is found without reading any entry. */
function gapsBetween(before: Entries, after: Entries, pairs: Pair[]): Gap[] {
  const gaps: Gap[] = [];
  let [oldEnd, newEnd] = [0, 0];
  const closeGap = (oldStart: number, newStart: number): void => {
    if (oldStart > oldEnd || newStart > newEnd)
      gaps.push({ before: range(oldEnd, oldStart), after: range(newEnd, newStart) });
  };
  const [olds, news] =
    before.stored && before.stored === after.stored ? [storedRuns(before), storedRuns(after)] : [[], []];
  for (let [i, j] = [0, 0]; i < olds.length && j < news.length; olds[i].to < news[j].to ? i++ : j++) {
    const [old, now] = [olds[i], news[j]];
    const [from, to] = [Math.max(old.from, now.from), Math.min(old.to, now.to)];
    const [oldStart, newStart] = [old.index + from - old.from, now.index + from - now.from];
    if (from >= to || !sameKey(before.keyAt(oldStart), after.keyAt(newStart))) continue;
    closeGap(oldStart, newStart);
    if (old.isEdited || now.isEdited) pairs.push({ before: oldStart, after: newStart });
    [oldEnd, newEnd] = [oldStart + to - from, newStart + to - from];
  }
  closeGap(before.length, after.length);
  return gaps;
}

const keyLabel = (key: Value): string => `${key.type.name} ${keyIdentity(key)}`;
const sameKey = (a?: Value, b?: Value): boolean => !a || !b || keyLabel(a) === keyLabel(b);

/** Drops the entries at both ends that have the same bytes, which is cheaper than labelling them. */
function trimmed(gap: Gap, before: Entries, after: Entries): Gap {
  const isSame = (from: number): boolean => {
    const [old, now] = [before.at(gap.before.at(from) as number), after.at(gap.after.at(from) as number)];
    return sameSource(old.value, now.value) && sameKey(old.key, now.key);
  };
  const shorter = Math.min(gap.before.length, gap.after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && isSame(head)) head++;
  while (head + tail < shorter && isSame(-1 - tail)) tail++;
  return {
    before: gap.before.slice(head, gap.before.length - tail),
    after: gap.after.slice(head, gap.after.length - tail),
  };
}

const [NAMED, SCALAR, CONTENT] = ["name ", "scalar ", "content "];

function labeller({ entries }: Container): (index: number) => string {
  const labels = new Map<number, string>();
  const labelOf = (index: number): string => {
    const key = entries.keyAt(index);
    if (key) return NAMED + keyLabel(key);
    const { value } = entries.at(index);
    const name = itemName(value);
    if (name !== undefined) return NAMED + name;
    return (
      (value.kind === "int" || value.kind === "float" || value.kind === "bool" ? SCALAR : CONTENT) +
      inlineJson(toJson(value))
    );
  };
  return (index) => {
    const label = labels.get(index) ?? labelOf(index);
    labels.set(index, label);
    return label;
  };
}

type Labeller = (index: number) => string;

/** Pairs the longest stretch of labels that is in the same order on both sides, and returns what is left between. */
function matchInOrder(gap: Gap, oldLabel: Labeller, newLabel: Labeller, pairs: Pair[], isDict: boolean): Gap[] {
  if (!gap.before.length || !gap.after.length) return [gap];
  // What only one side has cannot match, and would use up the edits.
  const sharedOf = (indexes: number[], label: Labeller, others: Set<string>): number[] =>
    indexes.filter((index) => others.has(label(index)));
  const olds = sharedOf(gap.before, oldLabel, new Set(gap.after.map(newLabel)));
  const news = sharedOf(gap.after, newLabel, new Set(gap.before.map(oldLabel)));
  const parts = diffArrays(olds.map(oldLabel), news.map(newLabel), { maxEditLength: MAX_EDITS });
  if (!parts) return [gap];
  const matched: Pair[] = [];
  let [old, now] = [0, 0];
  for (const { added, removed, count } of parts) {
    if (removed) old += count;
    else if (added) now += count;
    else for (let step = 0; step < count; step++) matched.push({ before: olds[old++], after: news[now++] });
  }
  // Among numbers, chance matches would turn a few changed values into a run of insertions and removals.
  const isRecord = !isDict && isEvenSwap(gap) && gap.after.every((index) => newLabel(index).startsWith(SCALAR));
  const differing = isRecord
    ? gap.after.filter((index, order) => newLabel(index) !== oldLabel(gap.before[order])).length
    : Infinity;
  if (differing <= 2 * (gap.after.length - matched.length)) return [gap];
  const rest: Gap[] = [];
  let last: Pair = { before: gap.before[0] - 1, after: gap.after[0] - 1 };
  const end: Pair = { before: last.before + gap.before.length + 1, after: last.after + gap.after.length + 1 };
  for (const pair of [...matched, end]) {
    if (pair.before > last.before + 1 || pair.after > last.after + 1)
      rest.push({ before: range(last.before + 1, pair.before), after: range(last.after + 1, pair.after) });
    if (pair !== end) pairs.push(pair);
    last = pair;
  }
  return rest;
}
