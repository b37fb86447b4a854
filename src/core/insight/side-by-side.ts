import { alignmentOf, haveSameShape } from "../patch/changes";
import { counted } from "../problem";
import { isJsonArray, type Json, type Member } from "../readable/json";
import { Place } from "../readable/place";
import { entryName, needsTag, preview, tagged, toJson } from "../readable/to-json";
import { sameSource } from "../value/equal";
import type { Type } from "../value/type";
import { type Container, isContainer, type Value } from "../value/value";
import type { Comparison } from "./compare";
import { formatBytes, sizeOf } from "./sizes";

const SMALL_RECORD = 16;
const HIDDEN = "(hidden)";
/** With `fold`, for both sides together. Much more would crash the window. */
const [MAX_BYTES, MAX_VALUE_BYTES, LINE_BYTES, EXCERPT] = [8_000_000, 1_000_000, 20, 200];

function beforeDifference(a: string, b: string): number {
  let same = 0;
  while (same < a.length && a[same] === b[same]) same++;
  return Math.max(0, same - EXCERPT / 4);
}

/**
 * Readable JSON of both saves for a diff editor. The left side's entries are put in the right side's order, so
 * that an item which only moved does not hide what changed in it. With `fold`, unchanged entries are left out, and
 * the text is kept to a size that the editor can take.
 */
export function sideBySide({ before, after, isHidden }: Comparison, fold: boolean): [Json, Json] {
  let bytesLeft = fold ? MAX_BYTES : Infinity;
  const shown = (value: Value, slot?: Type, from = 0): Json => {
    const size = fold ? sizeOf(value) : 0;
    bytesLeft -= Math.min(size, MAX_VALUE_BYTES) + LINE_BYTES;
    if (size <= MAX_VALUE_BYTES) return toJson(value, slot);
    const excerpt = value.kind === "text" ? value.text.slice(from, from + EXCERPT) : preview(value, EXCERPT);
    return `(${formatBytes(size)}${from ? `, from character ${from}` : ""}) ${excerpt}`;
  };

  const both = (old: Value, value: Value, place: Place, slot?: Type): [Json, Json] => {
    if (sameSource(old, value)) return [shown(old, slot), shown(value, slot)];
    if (isHidden(place, value)) return [HIDDEN, HIDDEN];
    if (!haveSameShape(old, value)) {
      const from = old.kind === "text" && value.kind === "text" ? beforeDifference(old.text, value.text) : 0;
      return [shown(old, slot, from), shown(value, slot, from)];
    }
    const sides = children(old as Container, value as Container, place);
    const originals = [toJson(old, value.type), toJson(value, value.type)];
    const inline = originals.every((json) => isJsonArray(json) && json.inline);
    const [left, right] = sides.map((members) => {
      const content = value.kind === "dict" ? { members } : { items: members.map(([, json]) => json), inline };
      return needsTag(value, slot) ? tagged(value.type, content) : content;
    });
    return [left, right];
  };

  const children = (old: Container, value: Container, place: Place): [Member[], Member[]] => {
    const { pairs, removed, added } = alignmentOf(old, value);
    const [left, right]: Member[][] = [[], []];
    const member = (container: Container, index: number): Member => [
      entryName(container, index),
      shown(container.entries.valueAt(index), container.type.item),
    ];
    const [paired, isAdded, gone] = [
      new Map(pairs.map((pair) => [pair.after, pair])),
      new Set(added),
      removed.toSorted((a, b) => b - a),
    ];
    const movedAway = new Set(pairs.filter(({ moved }) => moved).map((pair) => pair.before));
    let [oldIndex, unchanged] = [0, 0];
    const closeFold = (): void => {
      const folded: Member = ["…", counted(unchanged, "unchanged entry", "unchanged entries")];
      if (unchanged) for (const side of [left, right]) side.push(folded);
      unchanged = 0;
    };
    const passRemoved = (): void => {
      for (; bytesLeft > 0 && (movedAway.has(oldIndex) || gone.at(-1) === oldIndex); oldIndex++) {
        if (movedAway.has(oldIndex)) continue;
        closeFold();
        left.push(member(old, gone.pop() as number));
      }
    };
    for (let index = 0; index < value.entries.length && bytesLeft > 0; index++) {
      passRemoved();
      const pair = paired.get(index);
      if (!isAdded.has(index) && !pair?.moved) oldIndex++;
      const [oldChild, child] = pair ? [old.entries.valueAt(pair.before), value.entries.valueAt(index)] : [];
      const isUnchanged = !isAdded.has(index) && (!oldChild || !child || sameSource(oldChild, child));
      // The plain members of a small record say which record it is.
      if (fold && isUnchanged && (value.entries.length > SMALL_RECORD || isContainer(value.entries.valueAt(index)))) {
        unchanged++;
        continue;
      }
      closeFold();
      const name = entryName(value, index);
      const [oldJson, newJson = oldJson] =
        oldChild && child
          ? both(oldChild, child, place.child(value, index), value.type.item)
          : [member(value, index)[1]];
      if (!isAdded.has(index)) left.push([name, oldJson]);
      right.push([name, newJson]);
    }
    passRemoved();
    closeFold();
    if (bytesLeft <= 0)
      for (const side of [left, right]) side.push(["…", "Too much differs, so the rest is not shown"]);
    return [left, right];
  };
  return both(before, after, Place.ROOT);
}
