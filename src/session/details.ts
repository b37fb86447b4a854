import { dataUrl, pictureIn } from "../core/insight/picture";
import { sizeOf } from "../core/insight/sizes";
import { type Located, locate, type Path, valueAt } from "../core/patch/path";
import { inlineJson } from "../core/readable/format";
import type { Json } from "../core/readable/json";
import { typicalValue } from "../core/readable/siblings";
import { contentOf, toJson } from "../core/readable/to-json";
import { BYTES, STRING, type Type } from "../core/value/type";
import { type Container, isContainer, type Value } from "../core/value/value";
import type { Additions, Detail } from "./view";

/** Beyond this a value is edited in the text view, or part by part. */
const MAX_EDITABLE_BYTES = 200_000;
const MAX_PICTURE_BYTES = 20_000_000;
const LONG_LINE = 120;
const [CHOICE_SAMPLE, MAX_CHOICES] = [300, 30];

export function detailOf(root: Value, path: Path): Detail {
  const { value } = locate(root, path);
  const found = pictureIn(value);
  const picture = found && found.bytes.length <= MAX_PICTURE_BYTES ? dataUrl(found) : undefined;
  if (sizeOf(value) > MAX_EDITABLE_BYTES) return { editor: "json", picture };
  // A text field would drop or change other control characters, and a lone carriage return.
  if (
    value.kind !== "text" ||
    /[^\n\t -\uffff]/.test(usesCrlf(value.text) ? value.text.replaceAll("\r\n", "\n") : value.text)
  ) {
    return {
      editor: "json",
      text: inlineJson(value.kind === "opaque" && !value.flaw ? toJson(value) : contentOf(value)),
      picture,
    };
  }
  const isLong = value.text.includes("\n") || value.text.length > LONG_LINE;
  return {
    editor: isLong ? "lines" : "line",
    text: value.text,
    picture,
    choices: isLong ? undefined : valuesInUse(root, path),
  };
}

export const usesCrlf = (text: string): boolean => text.includes("\r\n") && !/(^|[^\r])\n/.test(text);

/** What the same member holds in the neighbouring records, which for an enum is the list of its known names. */
function valuesInUse(root: Value, path: Path): string[] | undefined {
  if (path.length < 2) return undefined;
  const records = locate(root, path.slice(0, -2)).value as Container;
  const texts = new Set<string>();
  for (let index = 0; index < Math.min(records.entries.length, CHOICE_SAMPLE); index++) {
    const record = records.entries.valueAt(index);
    const member = record.kind === "dict" ? valueAt(record, path.slice(-1)) : undefined;
    if (member?.kind === "text" && member.text.length <= LONG_LINE) texts.add(member.text);
  }
  return texts.size > 1 && texts.size <= MAX_CHOICES ? [...texts].sort() : undefined;
}

/** The readable JSON, without a tag, that a new value of `type` starts as. */
export function initialJson(type: Type): Json {
  if (type.fields)
    return {
      items: type.fields.map((field) =>
        IDENTITY_FIELDS.test(`${type.name} ${field}`) ? { number: "1" } : initialJson(type.item as Type),
      ),
    };
  if (type === BYTES || type.kind === "text") return "";
  const initial: Record<string, Json> = {
    bool: false,
    int: { number: "0" },
    float: { number: "0.0" },
    list: { items: [] },
    dict: { members: [] },
  };
  return type.className ? null : (initial[type.kind] ?? null);
}

/** The components that are 1 in an opaque colour, or in a rotation or transform that does nothing. */
const IDENTITY_FIELDS = /^(Color a|Quaternion w|\w+ (\w)\.\2)$/;

export function additionsTo({ value, site }: Located): Additions {
  if (!isContainer(value)) return site.refuse("only a list or dictionary can be added to", "Select one");
  const { item } = value.type;
  const typical = typicalValue(value.entries)?.type ?? STRING;
  const types = item ? [item] : [typical, ...site.rules.types.filter(({ name }) => name !== typical.name)];
  return {
    needsName: value.kind === "dict",
    types: types.map((type) => ({
      name: type.name,
      isText: type.kind === "text",
      initial: type.kind === "text" ? "" : inlineJson(initialJson(type)),
    })),
    members: [],
  };
}
