import { SaveError } from "../../../problem";
import { storedEntries } from "../../../value/entries";
import { withPoint } from "../../../value/number";
import { ARRAY, DICTIONARY, STRING } from "../../../value/type";
import {
  type Container,
  containerValue,
  float32Value,
  floatValue,
  isNumber,
  textValue,
  type Value,
} from "../../../value/value";
import type { Dialect } from "../../json/dialect";
import { isOpener, isQuote, OPEN_BRACE, spells } from "../../json/lexer";
import { cannotHold, readLiteral } from "../../json/plain";
import type { JsonText, Span } from "../../json/scan";
import { LETTER_ESCAPES } from "../../json/strings";
import { Tokens } from "../../json/tokens";
import type { Notation, TextWriter } from "../../text-writer";
import { TokenChildren } from "../../token-children";
import { spellBareFloat } from "../json-utility";
import { type Shape, shapeInside, TYPE_KEY, UNKNOWN } from "./shape";

const LETTERS = Object.fromEntries(Object.entries(LETTER_ESCAPES).map(([letter, character]) => [character, letter]));

/** Easy Save has no `\u`: after a backslash, any letter but these five stands for itself. */
export function readString(bytes: Buffer, { start, end }: Span): string {
  const text = bytes.toString("utf8", start + 1, end - 1);
  return text.includes("\\") ? text.replace(/\\(.)/gs, (_, letter: string) => LETTER_ESCAPES[letter] ?? letter) : text;
}

/** Curly quotes end a string too, unless they are escaped. */
function spellString(text: string): string {
  return `"${text.replace(/["“”\\/\b\f\n\r\t]/g, (character) => `\\${LETTERS[character] ?? character}`)}"`;
}

/** A number as the C# type of its place makes it: `5` in a float is a float. */
function typed(value: Value, { scalar }: Shape): Value {
  if (!scalar || !isNumber(value)) return value;
  if (scalar.kind === "int" && value.kind === "int") return { ...value, type: scalar };
  if (scalar.kind !== "float") return value;
  const number = value.kind === "float" ? value.value : Number(value.text);
  if (scalar.float32) return { ...float32Value(number, value.origin), type: scalar };
  return value.kind === "int" ? floatValue(number, withPoint(value.text), value.origin) : value;
}

/** Easy Save's text for the values of one shape. The same bytes mean something else in another. */
export class EasySaveNotation implements Notation {
  private constructor(
    private readonly shape: Shape,
    private readonly dialect: Dialect,
    private readonly family: WeakMap<Shape, EasySaveNotation>,
  ) {
    family.set(shape, this);
  }

  static forFiles(dialect: Dialect): EasySaveNotation {
    return new EasySaveNotation(UNKNOWN, dialect, new WeakMap());
  }

  private of(shape: Shape = UNKNOWN): EasySaveNotation {
    return this.family.get(shape) ?? new EasySaveNotation(shape, this.dialect, this.family);
  }

  read(text: JsonText, span: Span): Value {
    const { bytes } = text;
    const { start, end } = span;
    const origin = { notation: this, bytes, start, end };
    // A string is spelled alike in every shape.
    if (isQuote(bytes[start])) return textValue(readString(bytes, span), STRING, { ...origin, notation: this.of() });
    if (!isOpener(bytes[start])) {
      const word = bytes.toString("utf8", start, end);
      const isLiteral = /^(null|true|false|NaN|-?Infinity|-?\d+(\.\d+)?([eE][+-]?\d+)?)$/.test(word);
      return isLiteral ? typed(readLiteral(word, this.dialect, origin), this.shape) : textValue(word, STRING, origin);
    }
    const isDict = bytes[start] === OPEN_BRACE;
    let inner: EasySaveNotation | undefined;
    const children = new TokenChildren(new Tokens(text, span), {
      notation: this,
      outer: span,
      stride: isDict ? 2 : 1,
      key: isDict ? (tokens, index) => this.of(this.shape.key).read(text, tokens.at(index)) : undefined,
      value: (tokens, index) => {
        // The type's name has no declared shape, or working out the shape would need itself.
        const isTypeName = isDict && spells(bytes, tokens.at(index - 1).start, `"${TYPE_KEY}"`);
        if (isTypeName || isQuote(bytes[tokens.at(index).start])) return this.of().read(text, tokens.at(index));
        inner ??= this.of(shapeInside(container, this.shape));
        return inner.read(text, tokens.at(index));
      },
    });
    const container: Container = containerValue(isDict ? DICTIONARY : ARRAY, storedEntries(children), origin);
    return container;
  }

  spell(value: Value, writer: TextWriter): void {
    const { scalar, name } = this.shape;
    const { origin } = value;
    if (value.kind === "int" && scalar?.kind === "float") {
      throw new SaveError(
        `the int ${value.text} stands where __type says ${name}`,
        `Write it as ${value.text}.0, or change the __type`,
      );
    }
    if (value.kind === "text" && origin?.notation === this.of())
      writer.output.copy(origin.bytes, origin.start, origin.end);
    else if (value.kind === "null") writer.text("null");
    else if (value.kind === "bool") writer.text(String(value.value));
    else if (value.kind === "int") writer.text(value.text);
    else if (value.kind === "float") {
      // Where no type is declared the point stays, since it is all that shows a float.
      const text = spellBareFloat(value.value, value.text);
      writer.text(scalar?.kind === "float" ? text.replace(/\.0$/, "") : text);
    } else if (value.kind === "text" && value.type === STRING) writer.text(spellString(value.text));
    else if (value.kind === "list" && value.type === ARRAY) writer.entries("[", "]", value, this);
    else if (value.kind === "dict" && value.type === DICTIONARY) writer.entries("{", "}", value, this);
    else throw cannotHold(value, "Easy Save");
  }

  inside(container: Container, writer: TextWriter): ReturnType<Notation["inside"]> {
    return {
      key: this.of(this.shape.key),
      value: this.of(shapeInside(container, this.shape)),
      between: writer.style.colon,
    };
  }
}
