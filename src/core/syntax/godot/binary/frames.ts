import { attempt, counted, type Problem, SaveError } from "../../../problem";
import type { Type } from "../../../value/type";
import { oncePerBuffer } from "../../once";
import { type GodotVersion, VARIANT_TYPES } from "../variants";
import { BinaryScanner } from "./scan";

const ENGINE_MAX_DEPTH = 1024;
/** With no length before it, a shorter value that holds no others could be a scrap of any binary file. */
const SHORTEST_LONE_VALUE = 256;

/** Whether a value could start at `offset`, as far as the bytes go: a known type, and no unknown flags. */
function isHeader(bytes: Buffer, offset: number): boolean {
  const [id = 0, spare = 0, flags = 0, last = 0] = bytes.subarray(offset, offset + 4);
  return id < VARIANT_TYPES[4].length && spare === 0 && flags < 16 && last === 0;
}

/** Whether a length and a value could start at `offset`. */
function isRecord(bytes: Buffer, offset: number): boolean {
  if (offset + 4 > bytes.length) return false;
  const length = bytes.readUInt32LE(offset);
  return length >= 4 && length % 4 === 0 && length < 2 ** 29 && isHeader(bytes, offset + 4);
}

const isContainerType = (type?: Type): boolean => type?.base === "Dictionary" || type?.base === "Array";

const PICTURE = /^(\x89PNG|\xff\xd8\xff|RIFF)/;

/** One or two numbers at the very end, or a picture after its length. A cut would seldom fall just there. */
function isRawField(bytes: Buffer, offset: number): boolean {
  const left = bytes.length - offset;
  if (left > 8) return PICTURE.test(bytes.toString("latin1", offset + 4, offset + 8));
  const opensContainer = ([3, 4] as const).some((version) =>
    isContainerType(VARIANT_TYPES[version][bytes[offset + 4]]),
  );
  return left % 4 === 0 && !opensContainer && bytes.readUInt32LE(offset) !== left - 4;
}

/** The checked values of a file: one as `var_to_bytes` gives it, or any number, each after its length, as `store_var` does. */
export class Frames {
  readonly scanner: BinaryScanner;
  readonly starts: number[] = [];
  readonly problems: Problem[] = [];
  /** Where the bytes that belong to no value start. */
  tail = 0;
  /** Bytes that the values do not account for, inside records and after them. */
  unexplained = 0;

  constructor(bytes: Buffer, version: GodotVersion, hasLengths: boolean) {
    this.scanner = new BinaryScanner(bytes, version);
    if (hasLengths) this.scanRecords();
    else {
      this.starts.push(0);
      this.tail = this.scanner.check(0, 0);
    }
    this.scanner.limit = bytes.length;
    this.unexplained += bytes.length - this.tail;
    this.listProblems();
  }

  private scanRecords(): void {
    const { bytes } = this.scanner;
    if (bytes.length) this.scanRecord();
    for (let isDamaged = false; this.tail < bytes.length;) {
      if (!isDamaged && (!isRecord(bytes, this.tail) || isRawField(bytes, this.tail))) {
        isDamaged = this.isDamagedAtTail();
        if (!isDamaged) return;
      }
      const failure = attempt(() => this.scanRecord());
      if (!(failure instanceof SaveError)) continue;
      const message = `Record ${this.starts.length + 1} cannot be read, so it and the rest of the file are kept but not shown. ${failure.message}`;
      this.problems.push({ ...failure.problem, message });
      return;
    }
  }

  /** What is left is damage, and not the game's own trailer, if it follows a wrong length or has a record that ends with the file. */
  private isDamagedAtTail(): boolean {
    const { scanner, tail } = this;
    const { bytes } = scanner;
    if (this.unexplained) return true;
    if (bytes.length - tail < 8 || isRawField(bytes, tail)) return false;
    for (let offset = tail; offset + 8 <= bytes.length; offset += 4) {
      if (bytes.readUInt32LE(offset) === bytes.length - offset - 4 && (offset === tail || isHeader(bytes, offset + 4)))
        return true;
    }
    scanner.limit = bytes.length;
    return attempt(() => scanner.check(tail + 4, 0)) === bytes.length;
  }

  private scanRecord(): void {
    const { scanner } = this;
    const start = this.tail + 4;
    scanner.limit = scanner.bytes.length;
    const length = scanner.u32(this.tail);
    if (length > scanner.limit - start) throw scanner.cutShort("the stored value", start, length);
    scanner.limit = start + length;
    this.unexplained += scanner.limit - scanner.check(start, 0);
    this.starts.push(start);
    this.tail = scanner.limit;
  }

  private listProblems(): void {
    const { problems, scanner, unexplained } = this;
    if (unexplained && !problems.length) {
      const message = `The file has ${counted(unexplained, "byte")} outside its values. They are kept; if the game reads on to the end of the file, restore a backup.`;
      problems.push({ severity: "warning", message, offset: this.tail < scanner.limit ? this.tail : undefined });
    }
    if (scanner.badString !== undefined) {
      const message =
        "A string is not valid UTF-8, which makes Godot give up on the whole value. Type that text again, or restore a backup.";
      problems.push({ severity: "error", message, offset: scanner.badString });
    }
    if (scanner.depth > ENGINE_MAX_DEPTH && scanner.version === 4) {
      const message = `Values are nested ${scanner.depth} deep, and Godot stops at ${ENGINE_MAX_DEPTH}. Store the data flatter.`;
      problems.push({ severity: "error", message });
    }
  }
}

/** The first place, before `limit`, at which two or more records lie in a row, and where they end; or else the container that the file starts with. */
export function runOfRecords(bytes: Buffer, version: GodotVersion, limit: number): [number, number] | undefined {
  let first: [number, number] | undefined;
  for (let start = 0; start < limit; start++) {
    const frames = isRecord(bytes, start) && attempt(() => new Frames(bytes.subarray(start), version, true));
    if (!frames || frames instanceof SaveError || frames.unexplained > bytes.length - start - frames.tail) continue;
    if (frames.starts.length > 1) return [start, start + frames.tail];
    if (start === 0 && frames.scanner.entryCount) first = [4, frames.tail];
    start += frames.tail - 1;
  }
  return first;
}

/** One way of framing values, read by each version's type ids. */
export class Framing {
  readonly scan: Record<GodotVersion, (bytes: Buffer) => Frames>;

  constructor(readonly hasLengths: boolean) {
    const scanAs = (version: GodotVersion): ((bytes: Buffer) => Frames) =>
      oncePerBuffer((bytes) => new Frames(bytes, version, hasLengths));
    this.scan = { 3: scanAs(3), 4: scanAs(4) };
  }

  /** No file names its version, so this is the one whose ids explain the most. Undefined if the bytes are not framed so. */
  versionOf(bytes: Buffer): GodotVersion | undefined {
    const start = this.hasLengths ? 4 : 0;
    if (bytes.length < start + 4 || !(this.hasLengths ? isRecord(bytes, 0) : isHeader(bytes, 0))) return undefined;
    const [older, newer] = [this.fit(bytes, 3), this.fit(bytes, 4)];
    const isOlder =
      older.explained > newer.explained || (older.explained === newer.explained && older.entries > newer.entries);
    const { explained, isContainer } = isOlder ? older : newer;
    if (!this.hasLengths && !isContainer && bytes.length < SHORTEST_LONE_VALUE) return undefined;
    // Plenty of other files start with a small number, so a lone scalar must account for every byte.
    if (explained < bytes.length && !isContainer && !(this.hasLengths && explained > start)) return undefined;
    return isOlder ? 3 : 4;
  }

  explainsAll(bytes: Buffer): boolean {
    return this.fit(bytes, 4).explained === bytes.length || this.fit(bytes, 3).explained === bytes.length;
  }

  private fit(bytes: Buffer, version: GodotVersion): { explained: number; entries: number; isContainer: boolean } {
    const isContainer = isContainerType(VARIANT_TYPES[version][bytes[this.hasLengths ? 4 : 0]]);
    const frames = attempt(() => this.scan[version](bytes));
    if (frames instanceof SaveError) {
      // Damage to a container says more than a maths type that fits the first few bytes by chance.
      return { explained: isContainer ? bytes.length - 1 : 0, entries: 0, isContainer };
    }
    const { unexplained, scanner } = frames;
    return {
      explained: bytes.length - unexplained,
      entries: scanner.entryCount,
      isContainer: isContainer && scanner.entryCount > 0,
    };
  }
}
