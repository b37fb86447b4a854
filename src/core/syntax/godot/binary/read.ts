import { bytesValue } from "../../../value/bytes";
import { LazyChildren, newList, storedEntries } from "../../../value/entries";
import {
  ARRAY,
  BYTES,
  FLOAT,
  FLOAT32,
  INT32,
  INT64,
  NODE_PATH,
  OBJECT_ID,
  STRING,
  type Type,
} from "../../../value/type";
import {
  boolValue,
  containerValue,
  float32Value,
  floatValue,
  intValue,
  nullValue,
  type Origin,
  opaqueValue,
  textValue,
  type Value,
} from "../../../value/value";
import { offsetList } from "../../offsets";
import { joinNodePath } from "../node-path";
import { ANY_OBJECT, storedPosition, withMisfit } from "../variants";
import { bareSize, COUNT_MASK, WIDE, widened } from "./layout";
import type { BinaryScanner, Head } from "./scan";

/** Children that lie one after another, so that a run of them can be copied. */
export abstract class AdjacentChildren extends LazyChildren {
  constructor(readonly scanner: BinaryScanner) {
    super();
  }

  /** Where an entry starts, or for `length` where the last one ends. */
  abstract startOf(index: number): number;
}

/** The entries of an Array, a Dictionary, an object or a PackedStringArray. */
class Entries extends AdjacentChildren {
  readonly length: number;
  private readonly stride: number;
  private starts?: Uint32Array | number[];

  constructor(
    scanner: BinaryScanner,
    private readonly head: Head,
  ) {
    super(scanner);
    this.length = head.count;
    this.stride = head.type.kind === "dict" ? 2 : 1;
  }

  startOf(index: number): number {
    return this.tokenStart(index * this.stride);
  }

  key(index: number): Value | undefined {
    return this.stride === 2 ? this.readToken(2 * index) : undefined;
  }

  protected read(index: number): Value {
    return this.readToken(index * this.stride + this.stride - 1);
  }

  /** Property names and packed strings have no header. */
  private isBare(token: number): boolean {
    const { type } = this.head;
    return type.packed === true || (type.className !== undefined && token % 2 === 0);
  }

  private readToken(token: number): Value {
    const { scanner } = this;
    const [start, end] = [this.tokenStart(token), this.tokenStart(token + 1)];
    if (!this.isBare(token)) return readBinary(scanner, start, end);
    return textValue(scanner.stringAt(start), STRING, { notation: STRING, bytes: scanner.bytes, start, end });
  }

  private tokenStart(token: number): number {
    if (!this.starts) {
      const count = this.length * this.stride;
      const starts = offsetList(count + 1);
      starts[0] = this.head.first;
      for (let at = 0; at < count; at++) {
        starts[at + 1] = this.isBare(at) ? this.scanner.stringEnd(starts[at]) : this.scanner.endOf(starts[at]);
      }
      this.starts = starts;
    }
    return this.starts[token];
  }
}

/** The items of a packed array of numbers or vectors, or the components of a maths type. */
class BareItems extends AdjacentChildren {
  constructor(
    scanner: BinaryScanner,
    private readonly type: Type,
    private readonly first: number,
    readonly length: number,
  ) {
    super(scanner);
  }

  startOf(index: number): number {
    return this.first + index * bareSize(this.type.item as Type);
  }

  key(): undefined {
    return undefined;
  }

  protected read(index: number): Value {
    const item = this.type.item as Type;
    const start = this.startOf(storedPosition(this.type, index));
    // The type is the notation, since the same bytes mean something else in each.
    return readBare(this.scanner, item, start, {
      notation: item,
      bytes: this.scanner.bytes,
      start,
      end: start + bareSize(item),
    });
  }
}

function readBare(scanner: BinaryScanner, type: Type, start: number, origin?: Origin): Value {
  const { bytes } = scanner;
  if (type.fields)
    return containerValue(type, storedEntries(new BareItems(scanner, type, start, type.fields.length)), origin);
  if (type === FLOAT32) return float32Value(bytes.readFloatLE(start), origin);
  if (type === FLOAT) return floatValue(bytes.readDoubleLE(start), undefined, origin);
  return intValue(String(type === INT64 ? bytes.readBigInt64LE(start) : bytes.readInt32LE(start)), origin);
}

/** The checked value from `start` to `end`. */
export function readBinary(scanner: BinaryScanner, start: number, end: number): Value {
  const { bytes, types } = scanner;
  const origin = { notation: types, bytes, start, end };
  const isWide = (scanner.u32(start) & WIDE) !== 0;
  const type = isWide ? widened(types[bytes[start]]) : types[bytes[start]];
  const content = start + 4;
  switch (type.kind) {
    case "null":
      return nullValue(origin);
    case "bool":
      return boolValue(scanner.u32(content) !== 0, origin);
    case "int":
      return readBare(scanner, isWide ? INT64 : INT32, content, origin);
    case "float":
      // However it is stored, the game gets a double.
      return floatValue(isWide ? bytes.readDoubleLE(content) : bytes.readFloatLE(content), undefined, origin);
    case "text":
      return textValue(
        type === NODE_PATH ? readNodePath(scanner, content, end) : scanner.stringAt(content),
        type,
        origin,
      );
    case "opaque":
      return opaqueValue(type, readHandle(scanner, content, end), origin);
    default:
      if (type === ANY_OBJECT && isWide) return opaqueValue(OBJECT_ID, readBare(scanner, INT64, content), origin);
      if (type.fields) return readBare(scanner, type, content, origin);
      return type.packed ? readPacked(scanner, type, origin) : readEntries(scanner, origin);
  }
}

function readEntries(scanner: BinaryScanner, origin: Origin): Value {
  const head = { ...scanner.readHead(origin.start) };
  if (head.type === ANY_OBJECT) return nullValue(origin);
  const container = containerValue(head.type, storedEntries(new Entries(scanner, head)), origin);
  return scanner.misfits.has(origin.start) ? withMisfit(container) : container;
}

function readPacked(scanner: BinaryScanner, type: Type, origin: Origin): Value {
  const [count, first] = [scanner.u32(origin.start + 4), origin.start + 8];
  if (type === BYTES) return { ...bytesValue(scanner.bytes.subarray(first, first + count)), origin };
  const items =
    type.item === STRING ? new Entries(scanner, { type, count, first }) : new BareItems(scanner, type, first, count);
  return containerValue(type, storedEntries(items), origin);
}

function readNodePath(scanner: BinaryScanner, start: number, end: number): string {
  const parts: string[] = [];
  for (let offset = start + 12; offset < end; offset = scanner.stringEnd(offset)) parts.push(scanner.stringAt(offset));
  const names = parts.splice(0, scanner.u32(start) & COUNT_MASK);
  return joinNodePath({ absolute: (scanner.u32(start + 8) & 1) !== 0, names, subnames: parts });
}

/** Null for an empty handle; else a RID's number, or a Signal's name and object id. */
function readHandle(scanner: BinaryScanner, start: number, end: number): Value {
  if (scanner.bytes.subarray(start, end).every((byte) => byte === 0)) return nullValue();
  const id = readBare(scanner, INT64, end - 8);
  return end - start === 8 ? id : newList(ARRAY, [textValue(scanner.stringAt(start)), id]);
}
