import { SaveError } from "../../problem";
import { storedEntries } from "../../value/entries";
import { JSON_NUMBER, looksWhole, shortestFloat } from "../../value/number";
import type { Rules } from "../../value/rules";
import { ARRAY, aType, DICTIONARY, STRING } from "../../value/type";
import {
  boolValue,
  containerValue,
  floatValue,
  intValue,
  nullValue,
  type Origin,
  textValue,
  type Value,
} from "../../value/value";
import { textAt } from "../short-text";
import type { Parsed, Syntax } from "../syntax";
import type { Notation, TextWriter } from "../text-writer";
import { TokenChildren } from "../token-children";
import type { Dialect } from "./dialect";
import { JsonDocument, type Meaning } from "./document";
import { isOpener, isQuote, OPEN_BRACE } from "./lexer";
import type { JsonText, Span } from "./scan";
import { respellString, spellString, stringBytes, stringText } from "./strings";
import { containersWithRepeats } from "./suspects";
import { Tokens } from "./tokens";

const NON_FINITE: Record<string, number> = {
  NaN,
  nan: NaN,
  Infinity,
  inf: Infinity,
  "-Infinity": -Infinity,
  "-inf": -Infinity,
};

/** A float keeps the file's spelling if that is JSON and means what the reader makes of it. */
export function readFloat(word: string, dialect: Dialect, origin?: Origin): Value {
  const isJson = JSON_NUMBER.test(word);
  const value = (isJson ? undefined : NON_FINITE[word]) ?? dialect.readNumber(word);
  const isTrue = isJson && !looksWhole(word) && (dialect.readNumber === Number || Object.is(value, Number(word)));
  return floatValue(value, isTrue ? word : shortestFloat(value), origin);
}

/** `true`, `false`, `null` or a number. */
export function readLiteral(word: string, dialect: Dialect, origin?: Origin): Value {
  if (word === "null") return nullValue(origin);
  if (word === "true" || word === "false") return boolValue(word === "true", origin);
  if (/^-?(0|[1-9]\d*)$/.test(word)) return intValue(word, origin);
  if (word.includes(".")) return readFloat(word, dialect, origin);
  const [, sign, digits] = /^(-?)(0[xX][\da-fA-F]+|\d+)$/.exec(word) ?? [];
  if (!digits) return readFloat(word, dialect, origin);
  const size = BigInt(dialect.octal && /^0[0-7]+$/.test(digits) ? `0o${digits}` : digits);
  return intValue(String(sign ? -size : size), origin);
}

export function cannotHold(value: Value, holder: string): SaveError {
  return new SaveError(`${holder} cannot hold ${aType(value.type)}`, "Use a value of another type");
}

/** JSON that means itself. */
export class PlainJson implements Syntax, Meaning, Notation {
  readonly notation: Notation = this;
  /** A bare name is a key but no value, so keys have a notation of their own. */
  private readonly keys: Notation = {
    spell: (key, writer) => this.spell(key, writer),
    inside: (...args) => this.inside(...args),
  };

  readonly quoting: Parsed["quoting"] = {
    contentOf: ({ bytes, start, end }) => stringBytes(bytes, start, end, this.dialect),
    respell: (old, oldContent, content) => {
      const token = respellString(old, oldContent, content, this.dialect);
      return { notation: this, bytes: token, start: 0, end: token.length };
    },
  };
  readonly rules: Rules;
  readonly reader?: string;
  readonly marks: Syntax["marks"];

  constructor(
    readonly title: string,
    readonly dialect: Dialect,
    readonly resembles: (bytes: Buffer) => boolean,
  ) {
    this.rules = dialect.rules;
    this.reader = dialect.reader;
    this.marks = { utf8: true, utf16: dialect.readsUtf16 ?? false };
  }

  parse(bytes: Buffer): JsonDocument {
    return new JsonDocument(bytes, this.dialect, this);
  }

  read(text: JsonText, span: Span): Value {
    const { bytes } = text;
    const { start, end } = span;
    const origin = { notation: this, bytes, start, end };
    if (isQuote(bytes[start]))
      return end - start > LONG_STRING ? new LongString(origin, this.dialect) : this.readString(origin);
    if (!isOpener(bytes[start])) return readLiteral(textAt(bytes, start, end), this.dialect, origin);
    const isDict = bytes[start] === OPEN_BRACE;
    const children = new TokenChildren(new Tokens(text, span), {
      notation: this,
      outer: span,
      stride: isDict ? 2 : 1,
      key: isDict ? (tokens, index) => this.readKey(bytes, tokens.at(index)) : undefined,
      value: (tokens, index) => this.read(text, tokens.at(index)),
    });
    return containerValue(isDict ? DICTIONARY : ARRAY, storedEntries(children), origin);
  }

  private readKey(bytes: Buffer, { start, end }: Span): Value {
    return this.readString({ notation: this.keys, bytes, start, end });
  }

  private readString(origin: Origin): Value {
    return textValue(stringText(origin.bytes, origin.start, origin.end, this.dialect), STRING, origin);
  }

  spell(value: Value, writer: TextWriter): void {
    if (value.kind === "null") writer.text("null");
    else if (value.kind === "bool") writer.text(String(value.value));
    else if (value.kind === "int") writer.text(value.text);
    else if (value.kind === "float") writer.text(this.dialect.spellFloat(value.value, value.text));
    else if (value.kind === "text" && value.type === STRING)
      writer.text(spellString(value.text, this.dialect.alsoEscapes));
    else if (value.kind === "list" && value.type === ARRAY) writer.entries("[", "]", value, this);
    else if (value.kind === "dict" && value.type === DICTIONARY) writer.entries("{", "}", value, this);
    else throw cannotHold(value, "plain JSON");
  }

  inside(...[, writer]: Parameters<Notation["inside"]>): ReturnType<Notation["inside"]> {
    return { key: this.keys, value: this, between: writer.style.colon };
  }

  suspects(text: JsonText, root: Span, found: number[] = []): number[] {
    return containersWithRepeats(text, root, found);
  }
}

const LONG_STRING = 4096;

/** A string that is decoded only if someone reads it, since it may be a whole document. */
class LongString {
  readonly kind = "text";
  readonly type = STRING;
  private decoded?: string;

  constructor(
    readonly origin: Origin,
    private readonly dialect: Dialect,
  ) {}

  get text(): string {
    this.decoded ??= stringText(this.origin.bytes, this.origin.start, this.origin.end, this.dialect);
    return this.decoded;
  }
}
