import { attempt, SaveError } from "../../../problem";
import { positionOf } from "../../../value/keys";
import { ARRAY, arrayOf, DICTIONARY, elementType, INVALID, type Type } from "../../../value/type";
import { isContainer, type Value } from "../../../value/value";
import { closeBrackets } from "../../brackets";
import { isOpener, OPEN_BRACE } from "../../json/lexer";
import { type JsonText, ROOT_RECORD, type Span, scanJson } from "../../json/scan";
import { Tokens } from "../../json/tokens";
import type { Closing } from "../../syntax";
import { typeFields } from "./notation";
import { readNative } from "./read";
import { fieldsOf, readShape } from "./shape";

const SAMPLE = 16;

/** An object's type comes after its content, so every one that is open at the cut has lost it and is given one again. */
export function* nativeClosings(cut: Buffer, like?: Value): Generator<Closing> {
  for (const closing of closeBrackets(cut)) {
    const text = closing.endsIn ? undefined : attempt(() => scanJson(closing.bytes));
    const untyped = text && !(text instanceof SaveError) && untypedObjects(text, closing.kept, like);
    if (!untyped) continue;
    const parts: Buffer[] = [];
    let copied = 0;
    for (const { span, args, type } of untyped.toReversed()) {
      parts.push(closing.bytes.subarray(copied, args.end), Buffer.from(`,${typeFields(type, ":")}`));
      copied = span.end - 1;
    }
    const objectAt = (start: number): Untyped | undefined => untyped.find(({ span }) => span.start === start);
    yield {
      bytes: Buffer.concat([...parts, closing.bytes.subarray(copied)]),
      isOpen: (origin) => closing.isOpen({ ...origin, end: objectAt(origin.start)?.args.end ?? origin.end }),
      isGuessed: ({ start }) => !!objectAt(start)?.isGuess,
    };
  }
}

interface Untyped {
  span: Span;
  args: Span;
  type: Type;
  isGuess: boolean;
}

/** Outermost first. Undefined if the type of one cannot be told. */
function untypedObjects(text: JsonText, kept: number, olderRoot?: Value): Untyped[] | undefined {
  const found: Untyped[] = [];
  let span: Span = { start: text.start, end: text.end, record: ROOT_RECORD };
  let like: Like = { value: olderRoot, isGuess: false };
  while (span.end > kept && isOpener(text.bytes[span.start])) {
    const isObject = text.bytes[span.start] === OPEN_BRACE;
    const args = isObject ? fieldsOf(text, span).args : span;
    if (!args) return undefined;
    const tokens = new Tokens(text, args);
    const typed = isObject ? typeOf(span, tokens, kept, like) : { type: ARRAY, isGuess: false };
    if (!typed) return undefined;
    if (isObject) found.push({ span, args, ...typed });
    if (tokens.length === 0) break;
    [span, like] = [tokens.at(tokens.length - 1), likeOfLast(tokens, typed.type, like)];
  }
  return found;
}

/** What is left of the object's own fields, else the type of `like`, else a guess from the content. */
function typeOf(
  object: Span,
  tokens: Tokens,
  kept: number,
  { value: like, isGuess }: Like,
): Pick<Untyped, "type" | "isGuess"> | undefined {
  const { text } = tokens;
  const shape = readShape(text, object);
  const own = typeof shape === "string" ? undefined : shape.type;
  // A dictionary's value type comes last of all.
  if (own && (own.kind !== "dict" || own.item)) return { type: own, isGuess: false };
  if (like && isContainer(like) && like.type !== ARRAY && like.type.base === (own ?? like.type).base)
    return { type: like.type, isGuess };
  const type = own ?? guessType(tokens, kept, object.start === text.start);
  return type && { type, isGuess: true };
}

/** A value that should have the same type. */
interface Like {
  value?: Value;
  isGuess: boolean;
}

/** For the last of `tokens`: the older copy's value, or in a list the item before it. */
function likeOfLast(tokens: Tokens, type: Type, { value: like, isGuess }: Like): Like {
  const previous = tokens.length > 1 ? readNative(tokens.text, tokens.at(tokens.length - 2)) : undefined;
  const entries = like && isContainer(like) && like.kind === type.kind ? like.entries : undefined;
  const index = type.kind === "list" ? tokens.length - 1 : entries && previous && positionOf(entries, previous);
  if (entries && index !== undefined && index < entries.length) return { value: entries.valueAt(index), isGuess };
  return { value: type.kind === "list" ? previous : undefined, isGuess: true };
}

/** A typed array holds one type, and keys are seldom containers. Bare numbers could be any vector or packed array. */
function guessType(tokens: Tokens, kept: number, isRoot: boolean): Type | undefined {
  const spans = Array.from({ length: Math.min(tokens.length, SAMPLE) }, (_, index) => tokens.at(index));
  const types = spans.filter(({ end }) => end <= kept).map((span) => readNative(tokens.text, span).type);
  const [first] = types;
  if (!first || first === INVALID) return undefined;
  if (first.base === DICTIONARY.base || first.base === ARRAY.base) return arrayOf(elementType(first.base));
  const isMixed = types.some(({ base }) => base !== first.base) || (types.length < spans.length && !first.fields);
  return isMixed || isRoot ? DICTIONARY : undefined;
}
