import { bytesOf } from "../../../value/bytes";
import {
  ARRAY,
  BYTES,
  DICTIONARY,
  INVALID,
  NODE_PATH,
  RECORDS,
  STRING,
  STRING_NAME,
  type Type,
} from "../../../value/type";
import { type Container, type FloatValue, isContainer, type OpaqueValue, type Value } from "../../../value/value";
import { cannotHold } from "../../json/plain";
import type { Notation, Style, TextWriter } from "../../text-writer";
import { spellInfinity } from "../json";
import { readGodotNumber, spellGodotNumber } from "../numbers";
import { type GodotVersion, isScriptPath, storedPosition } from "../variants";
import { nameIn } from "./names";
import { spellString } from "./strings";

/** How one file's text differs from another's. */
export interface Flavour {
  readonly version: GodotVersion;
  /** The engine parses it straight from the file, as it does a ConfigFile or a resource. */
  readonly isStreamed: boolean;
  /** Byte arrays are written in Base64, as resources do from Godot 4.3. */
  readonly hasBase64: boolean;
}

/** The spacing that the engine writes, with the line end of `bytes`. */
export function styleFor(bytes: Buffer): Style {
  return { newline: bytes[bytes.indexOf("\n") - 1] === 0x0d ? "\r\n" : "\n", indent: "", colon: ": ", comma: ", " };
}

const notations = new Map<string, TextNotation>();

/** The text of `var_to_str`. */
export class TextNotation implements Notation {
  private readonly bareNotations = new Map<Type, Notation>();

  private constructor(readonly flavour: Flavour) {}

  /** One object for each flavour, so that bytes are copied between files that spell alike. */
  static of(flavour: Flavour): TextNotation {
    const id = `${flavour.version} ${flavour.isStreamed} ${flavour.hasBase64}`;
    const notation = notations.get(id) ?? new TextNotation(flavour);
    notations.set(id, notation);
    return notation;
  }

  spell(value: Value, writer: TextWriter): void {
    if (value.type === INVALID || value.type === RECORDS) throw cannotHold(value, "Godot's text");
    if (value.kind === "null") writer.text("null");
    else if (value.kind === "bool") writer.text(String(value.value));
    else if (value.kind === "int") writer.text(value.text);
    else if (value.kind === "float") writer.text(this.float(value));
    else if (value.kind === "opaque") writer.text(this.handle(value));
    else if (isContainer(value)) this.container(value, writer);
    else if (value.type === NODE_PATH) writer.text(`NodePath(${this.string(value.text)})`);
    else writer.text((value.type === STRING_NAME ? "&" : "") + this.string(value.text));
  }

  inside({ type }: Container): ReturnType<Notation["inside"]> {
    const value = type.packed || type.fields ? this.bare(type.item as Type) : this;
    return { key: this, value, between: type.className ? ":" : ": " };
  }

  /** The items of packed arrays and maths types, which have no name or brackets. Each type's bytes mean something else. */
  bare(type: Type): Notation {
    const notation = this.bareNotations.get(type) ?? {
      spell: (value: Value, writer: TextWriter) => this.spellBare(value, type, writer),
      inside: (container: Container) => this.inside(container),
    };
    this.bareNotations.set(type, notation);
    return notation;
  }

  string(text: string): string {
    return spellString(text, this.flavour.isStreamed);
  }

  private float({ value, text }: FloatValue, float32 = false): string {
    if (Number.isNaN(value)) return "nan";
    if (!Number.isFinite(value))
      return this.flavour.version === 3 ? spellInfinity(value) : value > 0 ? "inf" : "inf_neg";
    const isReadBack = float32 && Object.is(Math.fround(readGodotNumber(text)), value);
    // Godot 3 knows only a small e.
    return (isReadBack ? text : spellGodotNumber(value, text, float32)).toLowerCase();
  }

  private spellBare(value: Value, type: Type, writer: TextWriter): void {
    if (value.kind === "float")
      writer.text(this.float(value, type.float32).replace(/^(?!-0\.0$)(-?\d{1,15})\.0$/, "$1"));
    else if (value.kind === "list") this.items(value, writer);
    else if (value.kind === "int" || value.type === STRING) this.spell(value, writer);
    else throw cannotHold(value, "a packed array or maths type");
  }

  private items(list: Container, writer: TextWriter): void {
    const notation = this.inside(list).value;
    for (let position = 0; position < list.entries.length; position++) {
      if (position) writer.text(", ");
      writer.write(list.entries.at(storedPosition(list.type, position)).value, notation);
    }
  }

  private container(container: Container, writer: TextWriter): void {
    const { type } = container;
    const { version, hasBase64 } = this.flavour;
    const pad = version === 3 ? " " : "";
    if (type === BYTES && hasBase64 && container.entries.length) {
      writer.text(`PackedByteArray("${bytesOf(container).toString("base64")}")`);
    } else if (type.packed || type.fields) {
      writer.text(`${nameIn(version, type)}(${pad}`);
      if (type === BYTES) writer.text(bytesOf(container).join(", "));
      else this.items(container, writer);
      writer.text(`${pad})`);
    } else if (type.className) {
      writer.text(`Object(${type.className},`);
      this.pairs(container, ",", writer);
      writer.text(")");
    } else {
      const elements = type.kind === "list" ? [type.item] : [type.key, type.item];
      const isTyped = type !== ARRAY && type !== DICTIONARY;
      if (isTyped) writer.text(`${type.base}[${elements.map((element) => this.elementName(element)).join(", ")}](`);
      const newline = container.entries.length ? writer.style.newline : "";
      writer.text(type.kind === "list" ? `[${pad}` : `{${newline}`);
      if (type.kind === "list") this.items(container, writer);
      else this.pairs(container, `,${newline}`, writer);
      writer.text((type.kind === "list" ? `${pad}]` : `${newline}}`) + (isTyped ? ")" : ""));
    }
  }

  private pairs(container: Container, separator: string, writer: TextWriter): void {
    const { between } = this.inside(container);
    for (let index = 0; index < container.entries.length; index++) {
      const { key, value } = container.entries.at(index);
      if (index) writer.text(separator);
      writer.write(key as Value, this);
      writer.text(between);
      writer.write(value, this);
    }
  }

  private elementName(element: Type | undefined): string {
    if (!element) return "Variant";
    return isScriptPath(element.name) ? `Resource(${this.string(element.name)})` : element.name;
  }

  private handle({ type, content }: OpaqueValue): string {
    const parts = content.kind === "list" ? [...content.entries].map(({ value }) => value) : [content];
    const spelled = parts.map((part) =>
      part.kind === "text" ? this.string(part.text) : part.kind === "int" ? part.text : "",
    );
    const pad = this.flavour.version === 3 ? " " : "";
    return `${type.name}(${pad}${spelled.join(", ")}${pad})`;
  }
}
