import { MAX_DEPTH } from "../../../limits";
import { attempt, SaveError } from "../../../problem";
import { STRING, type Type } from "../../../value/type";
import type { Closing } from "../../syntax";
import type { GodotVersion } from "../variants";
import { bareSize, padded, WIDE, widened } from "./layout";
import { BinaryScanner } from "./scan";

/** Lowers the counts and the length of what is open at the cut to what is there. */
export function* binaryClosings(cut: Buffer, version: GodotVersion, hasLengths: boolean): Generator<Closing> {
  // A copy, with room to pad a byte array.
  const bytes = Buffer.concat([cut], cut.length + 3);
  const scanner = new BinaryScanner(cut, version);
  const open = new Set<number>();
  const passes = (step: () => number): number | undefined => {
    const end = attempt(step);
    return end instanceof SaveError ? undefined : end;
  };

  function closePacked(type: Type, start: number): number {
    const [first, stated] = [start + 8, scanner.u32(start + 4)];
    let [count, end] = [0, first];
    if (type.item === STRING) {
      for (let next = passes(() => scanner.stringEnd(end)); next && count < stated; count++) {
        end = next;
        next = passes(() => scanner.stringEnd(end));
      }
    } else {
      const size = bareSize((scanner.u32(start) & WIDE ? widened(type) : type).item as Type);
      count = Math.min(stated, Math.floor((cut.length - first) / size));
      end += padded(count * size);
    }
    bytes.writeUInt32LE(count, start + 4);
    return end;
  }

  function closeEntries(start: number): number {
    const { type, count, first } = scanner.readHead(start);
    const keyEnd = (key: number): number =>
      type.className ? scanner.stringEnd(key) : type.kind === "dict" ? scanner.check(key, 0) : key;
    let [whole, end, isCut] = [0, first, false];
    for (; whole < count && !isCut; whole++) {
      const value = passes(() => keyEnd(end));
      const valueEnd = value && (passes(() => scanner.check(value, 0)) ?? close(value));
      if (!valueEnd) break;
      [end, isCut] = [valueEnd, open.has(value)];
    }
    bytes.writeUInt32LE(whole, first - 4);
    return end;
  }

  /** Undefined unless the value at `start` is a container of which at least the head is there. */
  function close(start: number): number | undefined {
    const type = scanner.types[cut[start]];
    if (!type || type.fields || (type.kind !== "list" && type.kind !== "dict") || open.size > MAX_DEPTH)
      return undefined;
    open.add(start);
    return passes(() => (type.packed ? closePacked(type, start) : closeEntries(start)));
  }

  let record = 0;
  while (hasLengths && record + 4 <= cut.length && record + 4 + cut.readUInt32LE(record) <= cut.length)
    record += 4 + cut.readUInt32LE(record);
  const start = hasLengths ? record + 4 : 0;
  const end = close(start);
  if (end && hasLengths) bytes.writeUInt32LE(end - start, record);
  yield { bytes: bytes.subarray(0, end ?? record), isOpen: (origin) => open.has(origin.start) };
}
