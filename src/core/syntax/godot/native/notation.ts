import { bytesOf } from "../../../value/bytes";
import { ARRAY, BYTES, INVALID, NODE_PATH, STRING, STRING_NAME, type Type } from "../../../value/type";
import { type Container, isContainer, type Value } from "../../../value/value";
import { cannotHold } from "../../json/plain";
import { spellString } from "../../json/strings";
import type { Notation, TextWriter } from "../../text-writer";
import { spellInfinity } from "../json";
import { readGodotNumber, spellGodotNumber } from "../numbers";

export const TEXT_PREFIXES: ReadonlyMap<Type, string> = new Map([
  [STRING, "s:"],
  [STRING_NAME, "sn:"],
  [NODE_PATH, "np:"],
]);

/** `JSON.from_native`: every value says its own type. */
export const native: Notation = {
  spell(value, writer) {
    if (value.type === INVALID) throw cannotHold(value, "a new place");
    if (value.kind === "null") writer.text("null");
    else if (value.kind === "bool") writer.text(String(value.value));
    else if (value.kind === "int") writer.text(`"i:${value.text}"`);
    else if (value.kind === "float") {
      writer.text(`"f:${Number.isFinite(value.value) ? spellGodotNumber(value.value, value.text) : value.text}"`);
    } else if (value.kind === "text") writer.text(spellString(TEXT_PREFIXES.get(value.type) + value.text));
    else if (value.type === ARRAY) writer.entries("[", "]", value as Container, native);
    else spellTyped(value, writer);
  },
  inside({ type }, writer) {
    const key = type.base === "Object" ? bareNotation(STRING) : native;
    return {
      key,
      value: type.packed || type.fields ? bareNotation(type.item as Type) : native,
      between: writer.separator,
    };
  },
};

/** The fields that name a type, in the sorted order that `JSON.stringify` gives them. */
export function typeFields(type: Type, colon: string): string[] {
  const isTyped = type.base !== "Object" && !type.packed && !type.fields;
  const names: [string, string | undefined][] = [
    ["elem_type", isTyped && type.kind === "list" ? type.item?.name : undefined],
    ["key_type", isTyped ? type.key?.name : undefined],
    ["type", type.className ?? type.base],
    ["value_type", isTyped && type.kind === "dict" ? type.item?.name : undefined],
  ];
  return names.flatMap(([field, name]) => (name ? [`"${field}"${colon}${spellString(name)}`] : []));
}

function spellTyped(value: Value, writer: TextWriter): void {
  const { type } = value;
  const isObject = type.base === "Object";
  const fields = typeFields(type, writer.style.colon);
  if (!isContainer(value)) {
    writer.block("{", "}", 1, () => writer.text(fields[0]));
    return;
  }
  writer.block("{", "}", fields.length + 1, (index) => {
    if (index) return writer.text(fields[index - 1]);
    writer.text(`"${isObject ? "props" : "args"}"${writer.style.colon}`);
    if (type !== BYTES || !value.entries.length) return writer.entries("[", "]", value, native);
    return writer.block("[", "]", 1, () => writer.text(bytesOf(value).join(writer.separator)));
  });
}

function spellBare(value: Value, type: Type, writer: TextWriter): void {
  if (value.kind === "text") writer.text(spellString(value.text));
  else if (value.kind === "float") {
    writer.text(
      Number.isFinite(value.value)
        ? spellGodotNumber(value.value, value.text, type.float32)
        : spellInfinity(value.value),
    );
  } else if (value.kind === "int") {
    // A bare number is read through a double, but a string of digits is read exactly.
    const survives = value.text.length < 16 || BigInt(readGodotNumber(value.text)) === BigInt(value.text);
    writer.text(survives ? value.text : `"${value.text}"`);
  } else if (value.kind === "list") {
    const { entries } = value;
    writer.items(entries.length, (index) => writer.write(entries.valueAt(index), bareNotation(type.item as Type)));
  } else throw cannotHold(value, "a packed array or maths type");
}

const bareNotations = new Map<Type, Notation>();

/** The items of packed arrays and maths types, which have no prefix or brackets. Each type's bytes mean something else. */
export function bareNotation(type: Type): Notation {
  let notation = bareNotations.get(type);
  if (!notation) {
    notation = { spell: (value, writer) => spellBare(value, type, writer), inside: native.inside };
    bareNotations.set(type, notation);
  }
  return notation;
}
