import { attempt, SaveError } from "../problem";
import { isJsonArray, isJsonObject, type Json, listOf, type Member } from "../readable/json";
import { Place, pointerOf, segmentFor } from "../readable/place";
import { contentOf, entryName, tagged, toJson } from "../readable/to-json";
import { sameSource, sameValue } from "../value/equal";
import { keyIndex } from "../value/keys";
import { findLast, ropeOf, spliced } from "../value/rope";
import type { Scope } from "../value/rules";
import { STRING, type Type } from "../value/type";
import { type Container, isContainer, type Run, type Value } from "../value/value";
import { applyPatch } from "./apply";
import { alignmentOf, haveSameShape } from "./changes";
import { END } from "./children";
import type { Operation } from "./operation";

/** Trying out a longer patch would take much longer than making it. */
export const MAX_TRIED = 2000;

const mayBorrow = (operation: Operation): boolean =>
  operation.op !== "replace" || isJsonArray(operation.value) || isJsonObject(operation.value);

/** The patch that turns `before` into `after`, leaving out the places that `isIgnored`. */
export function makePatch(
  before: Value,
  after: Value,
  scope: Scope,
  isIgnored: (place: Place, value: Value) => boolean,
): Operation[] {
  const plain = new PatchMaker(isIgnored, false).between(before, after);
  if (plain.every((operation) => !mayBorrow(operation))) return plain;
  const explicit = new PatchMaker(isIgnored, true).between(before, after);
  if (explicit.length > MAX_TRIED) return explicit;
  // New values borrow the types of their siblings. Tags prevent that, but are written only where it matters.
  const [fromPlain, fromExplicit] = [plain, explicit].map((patch) =>
    attempt(() => applyPatch(before, scope, patch).root),
  );
  if (fromExplicit instanceof SaveError) return plain;
  return !(fromPlain instanceof SaveError) && sameValue(fromPlain, fromExplicit) ? plain : explicit;
}

class PatchMaker {
  private readonly operations: Operation[] = [];

  constructor(
    private readonly isIgnored: (place: Place, value: Value) => boolean,
    private readonly tagsEverything: boolean,
  ) {}

  between(before: Value, after: Value, place = Place.ROOT, slot?: Type): Operation[] {
    if (sameSource(before, after) || this.isIgnored(place, after)) return this.operations;
    const isPatchable = haveSameShape(before, after) && !hasRepeats(before) && !hasRepeats(after);
    if (isPatchable) this.inside(before as Container, after as Container, place);
    else if (!sameValue(before, after)) {
      const keepsType = before.type.name === after.type.name || before.kind === "null";
      this.operations.push({ op: "replace", path: place.segments, value: this.json(after, slot, !keepsType) });
    }
    return this.operations;
  }

  private inside(before: Container, after: Container, place: Place): void {
    const { pairs, removed, added } = alignmentOf(before, after);
    // First, while the old indexes still hold.
    for (const pair of pairs) {
      const [old, value] = [before.entries.valueAt(pair.before), after.entries.valueAt(pair.after)];
      this.between(old, value, place.child(before, pair.before), after.type.item);
    }
    const gone = removed.filter((index) => !this.isIgnored(place.child(before, index), before.entries.valueAt(index)));
    for (const index of gone.toSorted((a, b) => b - a))
      this.operations.push({ op: "remove", path: place.child(before, index).segments });
    const arrivals = [
      ...pairs.filter(({ moved }) => moved),
      ...added.map((index) => ({ before: undefined, after: index })),
    ];
    arrivals.sort((a, b) => a.after - b.after);
    if (after.kind === "dict") this.arriveInDict(after, place, arrivals);
    else this.arriveInList(before, after, place, arrivals, gone);
  }

  /** From the back, so that the key to go before is always in place. */
  private arriveInDict(after: Container, place: Place, arrivals: Arrival[]): void {
    let tailStart = after.entries.length;
    while (arrivals.at(tailStart - after.entries.length - 1)?.after === tailStart - 1) tailStart--;
    const [middle, tail] = [
      arrivals.filter((each) => each.after < tailStart),
      arrivals.filter((each) => each.after >= tailStart),
    ];
    for (const { before: from, after: index } of [...tail, ...middle.reverse()]) {
      const path = [...place.segments, this.keyName(after, index)];
      const before = index < tailStart ? segmentFor(entryName(after, index + 1)) : undefined;
      const { value } = after.entries.at(index);
      if (from !== undefined) {
        // A move to the same path with nothing to go before changes nothing, so such a key is added anew.
        if (before) this.operations.push({ op: "move", from: path, path, before });
        else
          this.operations.push({ op: "remove", path }, { op: "add", path, value: this.json(value, after.type.item) });
      } else if (!this.isIgnored(place.child(after, index), value)) {
        this.operations.push({ op: "add", path, value: this.json(value, after.type.item), before });
      }
    }
  }

  /** Moved items are parked at the end first, so that each can then be put at its final index. */
  private arriveInList(before: Container, after: Container, place: Place, arrivals: Arrival[], gone: number[]): void {
    const pathOf = (index: number | string): string[] => [...place.segments, String(index)];
    let staying = gone
      .toSorted((a, b) => b - a)
      .reduce((rope, index) => spliced(rope, index, 1, []), ropeOf<never>({ from: 0, to: before.entries.length }));
    let length = before.entries.length - gone.length;
    let parked = 0;
    for (const { before: from } of arrivals) {
      if (from === undefined) continue;
      const { piece, index } = findLast(staying, (run) => run.from > from) as { piece: Run; index: number };
      const position = index + from - piece.from;
      this.operations.push({ op: "move", from: pathOf(position), path: pathOf(END) });
      staying = spliced(staying, position, 1, []);
      parked++;
    }
    for (const { before: from, after: index } of arrivals) {
      if (from !== undefined) this.moveParked(pathOf(length - parked--), pathOf(index));
      else {
        const value = this.json(after.entries.valueAt(index), after.type.item);
        this.operations.push({ op: "add", path: pathOf(index === length++ ? END : index), value });
      }
    }
  }

  private moveParked(from: string[], path: string[]): void {
    const last = this.operations.at(-1);
    const wasJustParked =
      last?.op === "move" &&
      last.path.at(-1) === END &&
      pointerOf(last.path.slice(0, -1)) === pointerOf(path.slice(0, -1));
    if (pointerOf(from) === pointerOf(path)) return;
    if (wasJustParked && this.operations.at(-2)?.op !== "move") last.path = path;
    else this.operations.push({ op: "move", from, path });
  }

  private keyName(container: Container, index: number): string {
    const key = container.entries.keyAt(index);
    const name = entryName(container, index);
    return this.tagsEverything && key?.kind === "text" && key.type === STRING && name === key.text
      ? `$String(${name})`
      : segmentFor(name);
  }

  private json(value: Value, slot: Type | undefined, needsTag = false): Json {
    if (!this.tagsEverything) return needsTag ? tagged(value.type, contentOf(value)) : toJson(value, slot);
    if (!isContainer(value) || value.type.packed || value.type.fields) return tagged(value.type, contentOf(value));
    const children = listOf(value.entries).map(
      (entry, index): Member => [this.keyName(value, index), this.json(entry.value, undefined)],
    );
    return tagged(
      value.type,
      value.kind === "dict" ? { members: children } : { items: children.map(([, child]) => child) },
    );
  }
}

interface Arrival {
  before: number | undefined;
  after: number;
}

const hasRepeats = (value: Value): boolean => value.kind === "dict" && keyIndex(value.entries).shadowed.size > 0;
