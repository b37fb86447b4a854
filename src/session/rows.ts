import { entryFlaws } from "../core/document/value-problems";
import { holdsPicture } from "../core/insight/picture";
import { durationOf, momentOf } from "../core/insight/time";
import { componentsInText } from "../core/insight/vector-text";
import type { Change } from "../core/patch/changes";
import { itemName } from "../core/patch/item-name";
import { counted, shorten } from "../core/problem";
import { printable } from "../core/readable/format";
import { entryName, keyName, preview } from "../core/readable/to-json";
import { BYTES, COLOR, INVALID } from "../core/value/type";
import { type Container, isContainer, isNumber, type Value } from "../core/value/value";
import { glance } from "./glance";
import type { Marks } from "./marks";
import { type Line, MAX_PARTS } from "./outline";
import type { Ability, Row } from "./view";

export interface RowContext {
  marks: Marks;
  digestPath?: string;
  allowObjects: boolean;
}

const PREVIEW_LENGTH = 160;
const MAX_NAME_LENGTH = 200;
const SEVERITIES = ["error", "warning", "info"];

export function rowFor(line: Line, { marks, digestPath, allowObjects }: RowContext): Row {
  const { id, parentId, path, depth, position, siblings, parent, index, end, value, expanded } = line;
  const frame = { id, parentId, path, depth, position, siblings, expanded };
  if (parent && end !== undefined) {
    const text = parent.kind === "dict" ? `${keyLabel(parent, index)} … ${keyLabel(parent, end - 1)}` : "";
    return { ...frame, name: `${index} – ${end - 1}`, type: "", look: "range", text: printable(text), can: [] };
  }
  const name = parent ? entryName(parent, index) : "(value)";
  const change = marks.at(path);
  const flaws = parent ? entryFlaws(parent, index, allowObjects) : value.flaw ? [value.flaw] : [];
  const label = parent?.kind === "list" ? itemName(value) : undefined;
  const isDigest = path === digestPath;
  return {
    ...frame,
    name: name === "" ? '""' : printable(shorten(name, MAX_NAME_LENGTH)),
    label: label && printable(shorten(label, 40)),
    ...appearance(value, name),
    ...(isDigest && { hint: "rewritten on save" }),
    change: change ? changeMark(change) : marks.hasInside(path) ? { kind: "inside" } : undefined,
    problem: flaws.sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity))[0],
    can: isDigest ? ["copy"] : abilities(value, parent, change !== undefined),
  };
}

/** Unlike `entryName`, it does not index a million keys to see whether this one is repeated. */
function keyLabel({ entries, type }: Container, index: number): string {
  return shorten(keyName(entries.keyAt(index) as Value, type.key), 40);
}

/** A row of the flat list of changes, where removed values have one too. */
export function changeRow(change: Change, order: number, total: number): Row {
  const { path } = change.place;
  const isRemoved = change.kind === "removed";
  const value = isRemoved ? change.before : change.after;
  return {
    ...{ id: isRemoved ? `${path}~removed` : path, path, depth: 0, position: order + 1, siblings: total },
    name: printable(shorten(path || "/", MAX_NAME_LENGTH)),
    ...appearance(value, change.place.segment),
    change: changeMark(change),
    can: isRemoved ? ["revert"] : ["edit", "copy", "revert"],
  };
}

function changeMark(change: Change): Row["change"] {
  if (change.kind !== "replaced") return { kind: change.kind };
  const { before, after } = change;
  return {
    kind: "replaced",
    old: before.type.name === after.type.name ? glance(before, 60) : preview(before),
  };
}

function abilities(value: Value, parent: Container | undefined, isChanged: boolean): Ability[] {
  const isFree = parent !== undefined && !parent.type.fields;
  const abilities: Record<Ability, boolean> = {
    copy: true,
    edit: true,
    add: isContainer(value) && !value.type.fields,
    rename: parent?.kind === "dict",
    remove: isFree,
    duplicate: isFree && value.type !== INVALID,
    reorder: isFree && parent.entries.length > 1,
    retype: !parent?.type.item,
    revert: isChanged,
  };
  return (Object.keys(abilities) as Ability[]).filter((ability) => abilities[ability]);
}

type Appearance = Pick<Row, "type" | "look" | "text" | "parts" | "color" | "hint" | "hasPicture">;

function appearance(value: Value, name: string): Appearance {
  const type = printable(value.type.name);
  const picture = holdsPicture(value);
  const hint = picture ? `${picture.toUpperCase()} picture` : (momentOf(value, name) ?? durationOf(value, name));
  const common = {
    type,
    hint,
    hasPicture: picture !== undefined,
    text: picture && isContainer(value) ? "" : glance(value, PREVIEW_LENGTH),
  };
  if (isNumber(value)) return { ...common, look: "number", text: shorten(value.text, PREVIEW_LENGTH) };
  if (value.kind === "bool" || value.kind === "null") return { ...common, look: value.kind };
  if (value.kind === "opaque") return { ...common, look: "null" };
  if (value.kind === "text") {
    const parts = componentsInText(value.text);
    return { ...common, look: parts ? "parts" : "text", parts };
  }
  const { fields } = value.type;
  if (fields && fields.length <= MAX_PARTS) {
    const parts = fields.map((field, index) => {
      const part = value.entries.valueAt(index);
      return { name: field, text: isNumber(part) ? part.text : preview(part, 20) };
    });
    return {
      ...common,
      look: "parts",
      parts,
      color: value.type === COLOR ? colorOf(parts.map(({ text }) => Number(text) || 0)) : undefined,
    };
  }
  const { length } = value.entries;
  const count =
    value.type === BYTES
      ? counted(length, "byte")
      : value.kind === "list"
        ? counted(length, "item")
        : counted(length, "key");
  return {
    ...common,
    look: "branch",
    hint: fields ? undefined : [hint, count].filter(Boolean).join(", "),
  };
}

function colorOf([red, green, blue, alpha]: number[]): Row["color"] {
  const clamp = (part: number): number => Math.min(1, Math.max(0, part));
  return {
    hex: `#${Buffer.from([red, green, blue].map((part) => Math.round(255 * clamp(part)))).toString("hex")}`,
    alpha: clamp(alpha),
  };
}
