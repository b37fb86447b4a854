import { bytesOf } from "../../../value/bytes";
import { BYTES, FLOAT, INT64, NODE_PATH, OBJECT_ID, STRING, type Type } from "../../../value/type";
import { type Container, type Entry, isContainer, isRun, type OpaqueValue, type Value } from "../../../value/value";
import { cannotHold } from "../../json/plain";
import { splitNodePath } from "../node-path";
import { type GodotVersion, isScriptPath, storedPosition, VARIANT_TYPES } from "../variants";
import type { ByteWriter } from "./byte-writer";
import {
  BY_CLASS,
  BY_ID,
  BY_SCRIPT,
  COUNT_MASK,
  FIRST_TYPE_SHIFT,
  isWidened,
  padded,
  SECOND_TYPE_SHIFT,
  UNTYPED,
  WIDE,
} from "./layout";
import { AdjacentChildren } from "./read";

function namingOf(element: Type | undefined): number {
  if (!element?.className) return element ? BY_ID : UNTYPED;
  return isScriptPath(element.className) ? BY_SCRIPT : BY_CLASS;
}

/** Encodes values as the engine's own writer does, and copies whatever is already encoded. */
export class VariantWriter {
  private readonly types: readonly Type[];
  private readonly ids: ReadonlyMap<string, number>;

  constructor(
    private readonly output: ByteWriter,
    private readonly version: GodotVersion,
  ) {
    this.types = VARIANT_TYPES[version];
    this.ids = new Map(this.types.map(({ base }, id) => [base, id]));
  }

  write(value: Value): void {
    if (this.copied(value, this.types)) return;
    const id = this.ids.get(value.type === OBJECT_ID ? "Object" : value.type.base);
    if (id === undefined) throw cannotHold(value, `Godot ${this.version}'s binary data`);
    if (isContainer(value) && !value.type.fields && !value.type.packed) this.container(value, id);
    else this.leaf(value, id);
  }

  private leaf(value: Value, id: number): void {
    const { output } = this;
    const isWide = needsWide(value);
    output.u32(id | (isWide ? WIDE : 0));
    if (value.kind === "bool") output.u32(Number(value.value));
    else if (value.kind === "int" || value.kind === "float") this.number(value, isWide);
    else if (value.kind === "opaque") this.handle(value);
    else if (value.kind === "text") {
      if (value.type === NODE_PATH) this.nodePath(value.text);
      else output.string(value.text);
    } else if (value.kind === "list") {
      if (value.type.packed) this.packed(value);
      else this.components(value, value.type);
    }
  }

  private copied({ origin }: Value, notation: object): boolean {
    if (origin?.notation !== notation) return false;
    this.output.copy(origin.bytes, origin.start, origin.end);
    return true;
  }

  private number(value: Value, isWide: boolean): void {
    if (value.kind === "float") this.output.float(value.value, isWide);
    else if (value.kind !== "int") throw cannotHold(value, "a packed array of numbers or a maths type");
    else if (isWide) this.output.i64(BigInt(value.text));
    else this.output.u32(Number(value.text));
  }

  private bare(value: Value, type: Type, endsInZero = false): void {
    if (this.copied(value, type)) return;
    if (value.kind === "text" && type === STRING) this.output.string(value.text, endsInZero);
    else if (value.kind === "list" && type.fields) this.components(value, type);
    else this.number(value, type === FLOAT || type === INT64);
  }

  private components({ entries }: Container, type: Type): void {
    for (let position = 0; position < entries.length; position++) {
      this.bare(entries.at(storedPosition(type, position)).value, type.item as Type);
    }
  }

  private packed(array: Container): void {
    this.output.u32(array.entries.length);
    if (array.type !== BYTES) this.entries(array, ({ value }) => this.bare(value, array.type.item as Type, true));
    else this.output.copy(bytesOf(array), 0, array.entries.length, padded(array.entries.length));
  }

  private container(container: Container, id: number): void {
    const { output } = this;
    const { type } = container;
    if (type.className) {
      output.u32(id);
      output.string(type.className);
    } else {
      const [first, second] = type.kind === "list" ? [type.item] : [type.key, type.item];
      output.u32(id | (namingOf(first) << FIRST_TYPE_SHIFT) | (namingOf(second) << SECOND_TYPE_SHIFT));
      for (const element of [first, second]) {
        if (element?.className) output.string(element.className);
        else if (element) output.u32(this.ids.get(element.base) as number);
      }
    }
    output.u32(container.entries.length);
    this.entries(container, ({ key, value }) => {
      if (key && type.className) this.bare(key, STRING);
      else if (key) this.write(key);
      this.write(value);
    });
  }

  private entries({ entries }: Container, writeEntry: (entry: Entry) => void): void {
    const { stored } = entries;
    const source = stored instanceof AdjacentChildren && stored.scanner.types === this.types ? stored : undefined;
    for (const piece of source ? entries.pieces : entries) {
      if (!isRun(piece)) writeEntry(piece);
      else if (source) this.output.copy(source.scanner.bytes, source.startOf(piece.from), source.startOf(piece.to));
    }
  }

  private nodePath(text: string): void {
    const { absolute, names, subnames } = splitNodePath(text);
    for (const field of [names.length | ~COUNT_MASK, subnames.length, Number(absolute)]) this.output.u32(field);
    for (const name of [...names, ...subnames]) this.output.string(name);
  }

  private handle({ type, content }: OpaqueValue): void {
    if (type.name === "Callable" || (type.name === "RID" && this.version === 3)) return;
    const [name, id] = content.kind === "list" ? [...content.entries].map(({ value }) => value) : [undefined, content];
    if (type.name === "Signal") this.output.string(name?.kind === "text" ? name.text : "");
    this.output.i64(id?.kind === "int" ? BigInt(id.text) : 0n);
  }
}

/** The engine stores a number in 32 bits whenever that is exact. */
function needsWide(value: Value): boolean {
  if (value.kind === "int") return (Number(value.text) | 0) !== Number(value.text);
  if (value.kind === "float") return Math.fround(value.value) !== value.value;
  return value.type === OBJECT_ID || isWidened(value.type);
}
