import { shorten } from "../core/problem";
import { inlineJson, printable } from "../core/readable/format";
import { contentOf, keyName } from "../core/readable/to-json";
import { BYTES } from "../core/value/type";
import { isContainer, type Value } from "../core/value/value";

/** What a collapsed row shows of its content. Rows give types of their own, so this leaves out tags and key quotes. */
export function glance(value: Value, room: number): string {
  if (!isContainer(value)) return inlineJson(contentOf(value), Math.max(room, 12));
  const { entries, type, kind } = value;
  const [open, close] = kind === "dict" ? "{}" : type.fields ? "()" : "[]";
  let text = "";
  let index = 0;
  for (; index < entries.length && text.length < room && !(type === BYTES && index === MAX_BYTES); index++) {
    const name = kind === "dict" ? `${printable(shorten(keyName(entries.keyAt(index) as Value, type.key), 40))}: ` : "";
    text += `${index ? ", " : ""}${name}`;
    text += glance(entries.valueAt(index), room - text.length - 2);
  }
  return `${open}${text}${index < entries.length ? (index ? ", …" : "…") : ""}${close}`;
}

const MAX_BYTES = 12;
