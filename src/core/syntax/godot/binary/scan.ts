import { isUtf8 } from "node:buffer";
import { MAX_DEPTH, tooDeep } from "../../../limits";
import { counted, Damage, SaveError } from "../../../problem";
import {
  arrayOf,
  aType,
  classIn,
  dictionaryOf,
  elementType,
  NODE_PATH,
  objectOf,
  STRING,
  type Type,
} from "../../../value/type";
import { ContainerEnds, Offsets } from "../../offsets";
import { RepeatFinder } from "../../repeats";
import { CUT_REMEDY } from "../../text-scanner";
import { ANY_OBJECT, type GodotVersion, survivesIn, VARIANT_TYPES } from "../variants";
import {
  BY_ID,
  bareSize,
  COUNT_MASK,
  FIRST_TYPE_SHIFT,
  ID_CLASS,
  padded,
  SECOND_TYPE_SHIFT,
  UNTYPED,
  WIDE,
  widened,
} from "./layout";

/** The bytes after the header, for a type that always takes the same number. */
function fixedSize(type: Type, isWide: boolean, version: GodotVersion): number {
  if (type.fields) return bareSize(isWide ? widened(type) : type);
  if (type.kind === "int" || type.kind === "float") return isWide ? 8 : 4;
  if (type === ANY_OBJECT && isWide) return 8;
  if (type.name === "RID") return version === 4 ? 8 : 0;
  return type.kind === "null" || type.name === "Callable" ? 0 : type.kind === "bool" ? 4 : -1;
}

/** What comes before the entries of an Array, a Dictionary or an object. */
export interface Head {
  type: Type;
  count: number;
  /** Where the entries start. */
  first: number;
}

/** Checks Godot's binary values without building any, and afterwards steps over them. */
export class BinaryScanner {
  readonly types: readonly Type[];
  /** How many containers the deepest value is inside. */
  depth = 0;
  entryCount = 0;
  /** The first string that is not UTF-8. */
  badString?: number;
  /** Typed containers that hold something they cannot keep. */
  readonly misfits = new Offsets();
  /** Nothing is read from here on. */
  limit: number;
  private readonly ends = new ContainerEnds();
  /** By twice the type id, plus one if the value is wide. */
  private readonly sizes: Int32Array;
  private readonly view: DataView;
  private suspects?: { found: number[]; repeats: RepeatFinder };
  /** Filled by `readHead`, so that a scan makes no object for each container. */
  private readonly head: Head = { type: ANY_OBJECT, count: 0, first: 0 };

  constructor(
    readonly bytes: Buffer,
    readonly version: GodotVersion,
  ) {
    this.types = VARIANT_TYPES[version];
    this.sizes = Int32Array.from(
      this.types.flatMap((type) => [fixedSize(type, false, version), fixedSize(type, true, version)]),
    );
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.limit = bytes.length;
  }

  u32(offset: number): number {
    if (offset + 4 > this.limit) throw this.cutShort("a number", offset, 4);
    return this.view.getUint32(offset, true);
  }

  /** The end of a value that has been checked. */
  endOf(start: number): number {
    return (this.types[this.bytes[start]].kind === "text" ? undefined : this.ends.get(start)) ?? this.check(start, 0);
  }

  /** The offsets of the values within these that may have a repeated key, a misfit or an object. */
  suspectsIn(starts: Iterable<number>): number[] {
    const found: number[] = [];
    this.suspects = { found, repeats: new RepeatFinder() };
    for (const start of starts) this.check(start, 0);
    this.suspects = undefined;
    return found.sort((a, b) => a - b);
  }

  /** Checks the value at `start`, and returns its end. */
  check(start: number, depth: number): number {
    const header = this.u32(start);
    const type = this.types[header & 0xff];
    if (!type) throw this.damaged(`Godot ${this.version} has no type ${header & 0xff}`, start);
    const size = this.sizes[2 * (header & 0xff) + ((header >> 16) & 1)];
    if (size >= 0) {
      if (start + 4 + size > this.limit) throw this.cutShort(aType(type), start, 4 + size);
      return start + 4 + size;
    }
    if (type.kind === "text") return type === NODE_PATH ? this.nodePathEnd(start + 4) : this.stringEnd(start + 4);
    if (type.kind === "opaque") return this.within("a Signal", this.stringEnd(start + 4), 8);
    const end = type.packed
      ? this.packedEnd(header & WIDE ? widened(type) : type, start + 4)
      : this.entriesEnd(start, depth);
    this.ends.add(start, end);
    return end;
  }

  /** The end of a string that has a length but no header. */
  stringEnd(start: number): number {
    const length = this.u32(start);
    const end = this.within("a string", start + 4, padded(length));
    let bits = length > 64 ? 0x80808080 : 0;
    if (!bits) for (let offset = start + 4; offset < end; offset += 4) bits |= this.view.getInt32(offset, true);
    if (bits & 0x80808080 && !isUtf8(this.stringBytes(start))) this.badString ??= start;
    return end;
  }

  /** A string's content, which a zero byte ends. */
  private stringBytes(start: number): Buffer {
    const content = this.bytes.subarray(start + 4, start + 4 + this.u32(start));
    const zero = content.indexOf(0);
    return zero < 0 ? content : content.subarray(0, zero);
  }

  /** A string as Godot loads it: up to any zero byte, and without one leading byte order mark. */
  stringAt(start: number): string {
    const text = this.bytes.toString("utf8", start + 4, start + 4 + this.u32(start));
    const zero = text.indexOf("\0");
    return text.slice(text.charCodeAt(0) === 0xfeff ? 1 : 0, zero < 0 ? undefined : zero);
  }

  /** The result is good until the next call. An object with no class is null, and has the type `ANY_OBJECT`. */
  readHead(start: number): Head {
    const { head } = this;
    const header = this.u32(start);
    head.type = this.types[header & 0xff];
    head.first = start + 4;
    if (head.type === ANY_OBJECT) {
      head.first = this.stringEnd(start + 4);
      head.count = 0;
      if (this.u32(start + 4) === 0) return head;
      head.type = objectOf(this.stringAt(start + 4));
    } else if (header >>> FIRST_TYPE_SHIFT && this.version === 4) {
      const first = this.readElementType(header >> FIRST_TYPE_SHIFT);
      head.type =
        head.type.kind === "list"
          ? arrayOf(first)
          : dictionaryOf(first, this.readElementType(header >> SECOND_TYPE_SHIFT));
    }
    head.count = this.u32(head.first) & COUNT_MASK;
    head.first += 4;
    return head;
  }

  private readElementType(flags: number): Type | undefined {
    const { head } = this;
    const start = head.first;
    if ((flags & 3) === UNTYPED) return undefined;
    if ((flags & 3) !== BY_ID) {
      head.first = this.stringEnd(start);
      return elementType(this.stringAt(start));
    }
    const id = this.u32(start);
    head.first += 4;
    if (id >= this.types.length) throw this.damaged(`Godot ${this.version} has no type ${id}`, start);
    return id === 0 ? undefined : elementType(this.types[id].base);
  }

  private entriesEnd(start: number, depth: number): number {
    const { type, count, first } = this.readHead(start);
    const { suspects, bytes } = this;
    if (depth === MAX_DEPTH) throw tooDeep({ offset: start });
    if (count * 4 > this.limit - first)
      throw this.cutShort(`${aType(type)} of ${counted(count, "entry", "entries")}`, first, count * 4);
    if (count && depth >= this.depth) this.depth = depth + 1;
    this.entryCount += count;
    const isObject = type.className !== undefined;
    const isDictionary = type.kind === "dict" && !isObject;
    const keys = suspects?.repeats.open() ?? 0;
    let offset = first;
    for (let index = 0; index < count; index++) {
      const key = offset;
      if (isObject) offset = this.stringEnd(key);
      else if (isDictionary) {
        offset = this.check(key, depth + 1);
        if (type.key) this.checkFit(type.key, key, start);
        // Without the header, so that a String and a StringName with the same text collide.
        suspects?.repeats.add(bytes, key + 4, offset);
      }
      const value = offset;
      offset = this.check(value, depth + 1);
      if (type.item) this.checkFit(type.item, value, start);
    }
    const className = classIn(type);
    if (suspects && (suspects.repeats.close(keys) || (className && className !== ID_CLASS))) suspects.found.push(start);
    return offset;
  }

  private checkFit(slot: Type, value: number, container: number): void {
    const type = this.types[this.bytes[value]];
    if (type === slot || slot.base === type.base) return;
    this.suspects?.found.push(value);
    if (!survivesIn(slot, type)) this.misfits.add(container);
  }

  private packedEnd(type: Type, start: number): number {
    const count = this.u32(start);
    const isStrings = type.item === STRING;
    const size = padded(count * (isStrings ? 4 : bareSize(type.item as Type)));
    if (size > this.limit - start - 4)
      throw this.cutShort(`${aType(type)} of ${counted(count, "item")}`, start + 4, size);
    return isStrings ? this.stringsEnd(start + 4, count) : start + 4 + size;
  }

  private nodePathEnd(start: number): number {
    const names = this.u32(start);
    if (names <= COUNT_MASK) throw this.damaged("a NodePath lacks the flag that Godot gives every one", start);
    // An old flag, which adds a property name to the subnames.
    const property = (this.u32(start + 8) >> 1) & 1;
    return this.stringsEnd(start + 12, (names & COUNT_MASK) + this.u32(start + 4) + property);
  }

  private stringsEnd(start: number, count: number): number {
    let offset = start;
    for (let index = 0; index < count; index++) offset = this.stringEnd(offset);
    return offset;
  }

  private within(what: string, start: number, size: number): number {
    if (size > this.limit - start) throw this.cutShort(what, start, size);
    return start + size;
  }

  cutShort(what: string, offset: number, size: number): SaveError {
    const left = Math.max(0, this.limit - offset);
    return new Damage(`${what} needs ${counted(size, "byte")} but has only ${counted(left, "byte")}`, CUT_REMEDY, {
      offset,
    }).of("cut");
  }

  private damaged(reason: string, offset: number): SaveError {
    return new SaveError(reason, "The data is damaged; restore a backup", { offset }).of("corrupt");
  }
}
