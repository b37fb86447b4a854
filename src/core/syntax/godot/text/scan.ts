import { MAX_DEPTH, tooDeep } from "../../../limits";
import { SaveError, shorten } from "../../../problem";
import {
  ARRAY,
  arrayOf,
  aType,
  BYTE,
  BYTES,
  COLOR,
  classIn,
  DICTIONARY,
  dictionaryOf,
  elementType,
  FLOAT,
  INT,
  INT64,
  NODE_PATH,
  objectOf,
  RESOURCE,
  STRING,
  STRING_NAME,
  type Type,
} from "../../../value/type";
import {
  CLOSE_BRACE,
  CLOSE_BRACKET,
  COLON,
  COMMA,
  isDigit,
  OPEN_BRACE,
  OPEN_BRACKET,
  QUOTE,
  ZERO,
} from "../../json/lexer";
import { ContainerEnds, Offsets } from "../../offsets";
import { positionIn } from "../../position";
import { RepeatFinder } from "../../repeats";
import { ANY_OBJECT, type GodotVersion, survivesIn } from "../variants";
import { CLOSE_PAREN, HASH, isNameSign, OPEN_PAREN, TextLexer } from "./lexer";
import { wordAt } from "./names";
import { readString } from "./strings";

/** What comes before the entries of a container or the arguments of a constructor. */
export interface Head {
  type: Type;
  /** The offset after the opening bracket. */
  first: number;
}

/** Whether a number token has only digits, so that Godot takes it for an int. */
function isWhole(bytes: Buffer, start: number, end: number): boolean {
  for (let offset = start + 1; offset < end; offset++) if (!isDigit(bytes[offset])) return false;
  return true;
}

/** Whether a number token is sure to fit `type`, by a quick look at its digits. */
function isPlainInt(bytes: Buffer, start: number, end: number, type: Type): boolean {
  if (!isDigit(bytes[end - 1]) || !isWhole(bytes, start, end)) return false;
  if (type !== BYTE) return end - start <= (type === INT64 ? 18 : 9);
  const value =
    end - start === 3 ? (bytes[start] - ZERO) * 100 + (bytes[start + 1] - ZERO) * 10 + bytes[end - 1] - ZERO : 0;
  return isDigit(bytes[start]) && end - start <= 3 && value < 256;
}

/** Checks values in the text of `var_to_str` without building any, and afterwards steps over them. */
export class VariantScanner extends TextLexer {
  /** Values that may have a flaw, a repeated key or an object. */
  readonly suspects = new Offsets();
  /** Typed containers that hold something they cannot keep. */
  readonly misfits = new Offsets();
  /** Where each `ExtResource(…)` and `SubResource(…)` starts. */
  readonly references = new Offsets();
  hasBase64 = false;
  /** The type of the value that `check` last passed. */
  private found: Type = INT;
  private readonly seen = { 3: false, 4: false };
  private readonly ends = new ContainerEnds();
  private readonly repeats = new RepeatFinder();

  /** Only in a resource file can values refer to its other resources, and are scripts to be expected. */
  constructor(
    bytes: Buffer,
    private readonly isResource = false,
  ) {
    super(bytes);
  }

  /** Godot 3 pads its brackets and has older names. Text that shows neither is spelled alike in both. */
  get version(): GodotVersion {
    return this.seen[3] && !this.seen[4] ? 3 : 4;
  }

  allSuspects(): number[] {
    return [...this.suspects, ...this.escapedStrings].sort((a, b) => a - b);
  }

  /** The end of a value that has been checked. */
  endOf(start: number): number {
    return (this.bytes[start] > 0x40 ? this.ends.get(start) : undefined) ?? this.check(start, 0, start);
  }

  /** Checks the value at `start`, which is inside the one at `container`, and returns its end. */
  check(start: number, depth: number, container: number): number {
    const { bytes } = this;
    const first = bytes[start];
    if (first === QUOTE || isNameSign(first)) {
      this.found = first === QUOTE ? STRING : STRING_NAME;
      if (first !== QUOTE) this.seen[4] = true;
      return this.stringEnd(first === QUOTE ? start : start + 1);
    }
    let end = this.numberEnd(start);
    if (end > start) {
      this.found = isDigit(bytes[end - 1]) && isWhole(bytes, start, end) ? INT : FLOAT;
      if (this.found === INT && end - start > 18) this.suspects.add(start);
      return end;
    }
    if (first === HASH) return this.colorEnd(start);
    const { type, first: inside } = this.readHead(start, container);
    if (type.kind === "null" || type.kind === "bool") end = inside;
    else if (type.fields || (type.packed && type.item !== STRING)) end = this.numbersEnd(type, start, inside);
    else if (type.kind === "text" || type.kind === "opaque") end = this.argumentsEnd(type, start, inside);
    else end = this.entriesEnd(type, start, inside, depth);
    this.ends.add(start, end);
    this.found = type;
    return end;
  }

  readHead(start: number, container = start): Head {
    const { bytes } = this;
    if (bytes[start] === OPEN_BRACE) return { type: DICTIONARY, first: start + 1 };
    if (bytes[start] === OPEN_BRACKET) {
      if (bytes[start + 1] === 0x20) this.seen[3] = true;
      return { type: ARRAY, first: start + 1 };
    }
    const wordEnd = this.wordEnd(start);
    const word = wordAt(bytes, start, wordEnd);
    if (!word) throw this.unknownWord(start, wordEnd, container);
    const { type, version } = word;
    if (type.kind === "null" || type.kind === "bool") return { type, first: wordEnd };
    if (version) this.seen[version] = true;
    if (type === ARRAY || type === DICTIONARY) return this.readTypedHead(type, start, wordEnd);
    const first = this.after(OPEN_PAREN, wordEnd, start);
    if (type.kind === "list" && bytes[first] === 0x20) this.seen[3] = true;
    if (type !== ANY_OBJECT) return { type, first };
    const name = this.skipSpace(first);
    const nameEnd = this.wordEnd(name);
    if (nameEnd === name) throw this.missing(name, "a class name", start);
    return { type: objectOf(bytes.toString("latin1", name, nameEnd)), first: this.after(COMMA, nameEnd, start) };
  }

  private readTypedHead(base: Type, start: number, wordEnd: number): Head {
    const first = this.readElementType(this.after(OPEN_BRACKET, wordEnd, start), start);
    const last = base === ARRAY ? first : this.readElementType(this.after(COMMA, first.end, start), start);
    const open = this.after(OPEN_PAREN, this.after(CLOSE_BRACKET, last.end, start), start);
    return base === ARRAY
      ? { type: arrayOf(first.type), first: this.after(OPEN_BRACKET, open, start) }
      : { type: dictionaryOf(first.type, last.type), first: this.after(OPEN_BRACE, open, start) };
  }

  /** A script is named by its path, or in a resource file by the reference to it as that is written. */
  private readElementType(from: number, container: number): { type?: Type; end: number } {
    const { bytes } = this;
    const start = this.skipSpace(from);
    const wordEnd = this.wordEnd(start);
    if (wordEnd === start) throw this.missing(start, "a type", container);
    const word = wordAt(bytes, start, wordEnd);
    if (!word?.type.reference || bytes[this.skipSpace(wordEnd)] !== OPEN_PAREN) {
      return { type: elementType(bytes.toString("latin1", start, wordEnd)), end: wordEnd };
    }
    const end = this.check(start, 0, container);
    if (word.type !== RESOURCE) return { type: elementType(bytes.toString("utf8", start, end)), end };
    const path = this.tokensFrom(this.after(OPEN_PAREN, wordEnd, start)).slice(-2);
    return { type: elementType(readString(bytes, path[0], path[1], false).text), end };
  }

  /** The start and end of each key and value of a checked container, from the offset after its opening bracket. */
  tokensFrom(first: number): number[] {
    const { bytes } = this;
    const spans: number[] = [];
    for (let start = this.skipSpace(first); !isCloser(bytes[start]);) {
      const end = this.endOf(start);
      spans.push(start, end);
      start = this.skipSpace(end);
      if (bytes[start] === COMMA || bytes[start] === COLON) start = this.skipSpace(start + 1);
    }
    return spans;
  }

  private entriesEnd(type: Type, start: number, first: number, depth: number): number {
    const { bytes, repeats } = this;
    if (depth === MAX_DEPTH) throw tooDeep({ offset: start });
    const isBare = type.packed === true || type.className !== undefined;
    const closer = isBare ? CLOSE_PAREN : type.kind === "list" ? CLOSE_BRACKET : CLOSE_BRACE;
    const keys = repeats.open();
    let offset = this.skipSpace(first);
    while (bytes[offset] !== closer) {
      if (type.kind === "dict") {
        const keyEnd = isBare ? this.stringEnd(offset) : this.checkAs(type.key, offset, depth, start);
        // Without the sign, so that a String and a StringName with the same text collide.
        repeats.add(bytes, isNameSign(bytes[offset]) ? offset + 1 : offset, keyEnd);
        offset = this.skipSpace(this.after(COLON, keyEnd, start));
      }
      offset = this.skipSpace(type.packed ? this.stringEnd(offset) : this.checkAs(type.item, offset, depth, start));
      if (bytes[offset] === COMMA) offset = this.skipSpace(offset + 1);
      else if (bytes[offset] !== closer) throw this.missing(offset, `a comma or ${String.fromCharCode(closer)}`, start);
    }
    const className = this.isResource ? type.className : classIn(type);
    if (repeats.close(keys) || className) this.suspects.add(start);
    const isWrapped = !isBare && bytes[start] !== OPEN_BRACKET && bytes[start] !== OPEN_BRACE;
    return isWrapped ? this.after(CLOSE_PAREN, offset + 1, start) : offset + 1;
  }

  private checkAs(slot: Type | undefined, start: number, depth: number, container: number): number {
    const end = this.check(start, depth + 1, container);
    if (slot && slot.base !== this.found.base && !this.found.reference) this.suspects.add(start);
    if (slot && !survivesIn(slot, this.found)) this.misfits.add(container);
    return end;
  }

  private numbersEnd(type: Type, start: number, first: number): number {
    const { bytes } = this;
    const scalar = (type.item?.item ?? type.item) as Type;
    let offset = this.skipSpace(first);
    if (type === BYTES && bytes[offset] === QUOTE) return this.base64End(start, offset);
    let count = 0;
    while (count === 0 ? bytes[offset] !== CLOSE_PAREN : bytes[offset] === COMMA) {
      const number = count++ ? this.skipSpace(offset + 1) : offset;
      const end = this.numberEnd(number);
      if (end === number) throw this.missing(number, "a number", start);
      if (scalar.range && !isPlainInt(bytes, number, end, scalar)) this.suspects.add(number);
      offset = this.skipSpace(end);
    }
    if (bytes[offset] !== CLOSE_PAREN) throw this.missing(offset, "a comma or )", start);
    if (type.fields && count !== type.fields.length) {
      throw this.malformed(`${aType(type)} needs ${type.fields.length} numbers and has ${count}`, start);
    }
    if (type.packed && count % (type.item?.fields?.length ?? 1)) this.suspects.add(start);
    return offset + 1;
  }

  private base64End(start: number, string: number): number {
    const end = this.stringEnd(string);
    const content = this.bytes.toString("latin1", string + 1, end - 1);
    if (content.length % 4 || /[^A-Za-z\d+/=]|=[^=]|===/.test(content))
      throw this.malformed("this text is not Base64", string);
    this.hasBase64 = true;
    return this.after(CLOSE_PAREN, end, start);
  }

  private argumentsEnd(type: Type, start: number, first: number): number {
    const { bytes } = this;
    let offset = this.skipSpace(first);
    if (type.reference && type !== RESOURCE) {
      if (!this.isResource) throw this.malformed(`only a resource file can have ${aType(type)}`, start);
      this.references.add(start);
      offset = isDigit(bytes[offset]) ? this.numberEnd(offset) : this.stringEnd(offset);
    } else if (type === NODE_PATH || type === RESOURCE) {
      offset = this.skipSpace(this.stringEnd(offset));
      if (type === RESOURCE && bytes[offset] === COMMA) offset = this.stringEnd(this.skipSpace(offset + 1));
      if (type === RESOURCE) this.suspects.add(start);
    } else if (type.name === "RID" && isDigit(bytes[offset])) offset = this.numberEnd(offset);
    return this.after(CLOSE_PAREN, offset, start);
  }

  private colorEnd(start: number): number {
    const [digits] = /^[\da-fA-F]*/.exec(this.bytes.toString("latin1", start + 1, start + 11)) as RegExpExecArray;
    if (![3, 4, 6, 8].includes(digits.length))
      throw this.malformed("a colour needs 3, 4, 6 or 8 hexadecimal digits, and # starts no comment", start);
    this.found = COLOR;
    return start + 1 + digits.length;
  }

  private unknownWord(start: number, end: number, container: number): SaveError {
    if (end === start || end >= this.bytes.length - this.zerosAtEnd()) return this.missing(end, "a value", container);
    const word = shorten(this.bytes.toString("latin1", start, Math.min(end, start + 40)), 30);
    return new SaveError(
      `Godot has no value or type called ${word}`,
      "If it is text, put it in double quotes",
      positionIn(this.bytes, start),
    );
  }

  private malformed(reason: string, offset: number): SaveError {
    return new SaveError(reason, "Correct it in a text editor, or restore a backup", positionIn(this.bytes, offset));
  }
}

const isCloser = (byte: number): boolean => byte === CLOSE_PAREN || byte === CLOSE_BRACKET || byte === CLOSE_BRACE;
