import {
  ARRAY,
  arrayOf,
  aType,
  BUILT_IN_TYPES,
  DICTIONARY,
  dictionaryOf,
  elementType,
  objectOf,
  type Type,
} from "../../../value/type";
import { OPEN_BRACKET, QUOTE, spells } from "../../json/lexer";
import { Cursor, type JsonText, type Span } from "../../json/scan";
import { stringText } from "../../json/strings";
import { type Phrase, phraseOf } from "../../json/words";
import { godotDialect } from "../json";

/** What a `{"type": …, "args": […]}` object stands for. A string says why it stands for nothing. */
export type Shape = { type: Type; args?: Span } | string;

const FIELDS = ["args", "type", "elem_type", "key_type", "value_type", "props"] as const;
type Field = (typeof FIELDS)[number];
const QUOTED_FIELDS = FIELDS.map((field) => `"${field}"`);

const USUAL_START = phraseOf('{"args":[');
export const USUAL_ARGS_AT = '{"args":'.length;

const isSpelledAsObject = (type: Type): boolean =>
  type.kind === "list" || type.kind === "dict" || HANDLES.has(type.name);
const HANDLES = new Set(["RID", "Callable", "Signal"]);

/** Nearly every object is just `{"args":[…],"type":"…"}`, whose type can be found without a search. Undefined for any other. */
export function usualType(text: JsonText, start: number, record: number): Type | undefined {
  if (text.countOf(record) !== 2 || text.endOf(record) - start < SHORTEST || !text.has(start, USUAL_START))
    return undefined;
  const args = text.firstInside(record);
  const argsEnd = text.endOf(args);
  const candidates = ENDINGS[text.endOf(record) - argsEnd];
  for (let index = 0; candidates !== undefined && index < candidates.length; index++) {
    const { ending, type } = candidates[index];
    if (text.has(argsEnd, ending)) return miscount(type, text.countOf(args)) ? undefined : type;
  }
  return undefined;
}

const SHORTEST = '{"args":[],"type":"AABB"}'.length;
/** What follows the arguments of each type, by its length. */
const ENDINGS = Array.from({ length: 64 }, (): { ending: Phrase; type: Type }[] => []);
for (const [name, type] of BUILT_IN_TYPES) {
  const ending = `,"type":"${name}"}`;
  if (type.kind === "list" || type.kind === "dict") ENDINGS[ending.length].push({ ending: phraseOf(ending), type });
}

function miscount(type: Type, count: number): string | undefined {
  if (type.fields && count !== type.fields.length)
    return `${aType(type)} needs ${type.fields.length} numbers and has ${count}`;
  const group = tokensPerEntry(type);
  return count % group ? `${aType(type)} needs its "args" in groups of ${group} and has ${count}` : undefined;
}

export function fieldsOf(text: JsonText, object: Span): Partial<Record<Field, Span>> {
  const { bytes } = text;
  const fields: Partial<Record<Field, Span>> = { args: undefined, type: undefined };
  const cursor = new Cursor(text, object);
  while (cursor.next()) {
    const field = fieldAt(bytes, cursor);
    cursor.next();
    if (field) fields[field] = cursor.span;
  }
  return fields;
}

export function readShape(text: JsonText, object: Span): Shape {
  const { bytes } = text;
  const usual = usualType(text, object.start, object.record);
  if (usual) {
    const record = text.firstInside(object.record);
    return { type: usual, args: { start: object.start + USUAL_ARGS_AT, end: text.endOf(record), record } };
  }
  const fields = fieldsOf(text, object);
  const nameOf = (span: Span): string => stringText(bytes, span.start, span.end, godotDialect);
  const { type: typeSpan, args, props } = fields;
  if (!typeSpan || bytes[typeSpan.start] !== QUOTE) return 'it is a plain JSON object, with no "type"';
  const type = BUILT_IN_TYPES.get(nameOf(typeSpan));
  const isList = (span?: Span): span is Span => span !== undefined && bytes[span.start] === OPEN_BRACKET;
  if (!type || !isSpelledAsObject(type)) {
    if (type || !isList(props)) return `Godot has no type "${nameOf(typeSpan)}" that takes "args"`;
    return text.countOf(props.record) % 2
      ? "a property has no value"
      : { type: objectOf(nameOf(typeSpan)), args: props };
  }
  if (type.kind === "opaque") return { type };
  if (!isList(args)) return `${aType(type)} needs a list of "args"`;

  const fault = miscount(type, text.countOf(args.record));
  if (fault) return fault;
  const element = (span?: Span): Type | undefined => span && elementType(nameOf(span));
  if (type === ARRAY) return { type: arrayOf(element(fields.elem_type)), args };
  return {
    type: type === DICTIONARY ? dictionaryOf(element(fields.key_type), element(fields.value_type)) : type,
    args,
  };
}

export function tokensPerEntry(type: Type): number {
  if (type.kind === "dict") return 2;
  return type.packed ? (type.item?.fields?.length ?? 1) : 1;
}

function fieldAt(bytes: Buffer, { start, end }: Span): Field | undefined {
  for (let index = 0; index < FIELDS.length; index++)
    if (spells(bytes, start, QUOTED_FIELDS[index])) return FIELDS[index];
  const name = stringText(bytes, start, end, godotDialect);
  return FIELDS.find((field) => field === name);
}
