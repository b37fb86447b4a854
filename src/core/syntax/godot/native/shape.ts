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
import { godotDialect } from "../json";

/** What a `{"type": …, "args": […]}` object stands for. A string says why it stands for nothing. */
export type Shape = { type: Type; args?: Span } | string;

const FIELDS = ["args", "type", "elem_type", "key_type", "value_type", "props"] as const;
type Field = (typeof FIELDS)[number];
const QUOTED_FIELDS = FIELDS.map((field) => `"${field}"`);

/** Built-in types by the length of their name, to recognise one without making a string. */
const TYPES_BY_LENGTH: Type[][] = [];
for (const type of BUILT_IN_TYPES.values()) {
  if (type.kind !== "list" && type.kind !== "dict" && type.kind !== "opaque") continue;
  if (type.name !== "Invalid") TYPES_BY_LENGTH[type.name.length] = [...(TYPES_BY_LENGTH[type.name.length] ?? []), type];
}

export function readShape(text: JsonText, object: Span): Shape {
  const { bytes } = text;
  const fields: Partial<Record<Field, Span>> = { args: undefined, type: undefined };
  const cursor = new Cursor(text, object);
  while (cursor.next()) {
    const field = fieldAt(bytes, cursor);
    cursor.next();
    if (field) fields[field] = cursor.span;
  }
  const nameOf = (span: Span): string => stringText(bytes, span.start, span.end, godotDialect);
  const { type: typeSpan, args, props } = fields;
  if (!typeSpan || bytes[typeSpan.start] !== QUOTE) return 'it is a plain JSON object, with no "type"';
  const type = builtInAt(bytes, typeSpan) ?? BUILT_IN_TYPES.get(nameOf(typeSpan));
  const isList = (span?: Span): span is Span => span !== undefined && bytes[span.start] === OPEN_BRACKET;
  if (!type || !TYPES_BY_LENGTH[type.name.length]?.includes(type)) {
    if (type || !isList(props)) return `Godot has no type "${nameOf(typeSpan)}" that takes "args"`;
    return text.countOf(props.record) % 2
      ? "a property has no value"
      : { type: objectOf(nameOf(typeSpan)), args: props };
  }
  if (type.kind === "opaque") return { type };
  if (!isList(args)) return `${aType(type)} needs a list of "args"`;

  const count = text.countOf(args.record);
  if (type.fields && count !== type.fields.length)
    return `${aType(type)} needs ${type.fields.length} numbers and has ${count}`;
  if (count % tokensPerEntry(type))
    return `${aType(type)} needs its "args" in groups of ${tokensPerEntry(type)} and has ${count}`;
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

function builtInAt(bytes: Buffer, { start, end }: Span): Type | undefined {
  return TYPES_BY_LENGTH[end - start - 2]?.find((type) => spells(bytes, start + 1, type.name));
}
