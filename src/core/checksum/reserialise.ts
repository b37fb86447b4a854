import { isTidy, LAYOUTS } from "../model/layout";
import { removeChild } from "../patch/children";
import { lookupSite, type Path, replacedAt, startsWith, valueAt } from "../patch/path";
import { findChild } from "../readable/from-json";
import type { Dialect } from "../syntax/json/dialect";
import { JsonDocument } from "../syntax/json/document";
import { relayout, type Spacing } from "../syntax/json/relayout";
import { NEWTONSOFT_ESCAPES, newtonsoftJson } from "../syntax/unity/newtonsoft";
import {
  type FloatValue,
  type IntValue,
  intValue,
  isContainer,
  nullValue,
  textValue,
  type Value,
} from "../value/value";
import { godotValueHash } from "./godot-hash";
import { godotStyle, loadedNumber } from "./godot-stringify";
import type { Reserialised } from "./recipe";
import { sortedTokens, stringify } from "./stringify";
import type { Subject } from "./subject";

type Blank = Reserialised["blank"];

interface Serialisation {
  label: string;
  bytesOf(subject: Subject): Buffer | undefined;
}

/** Turns `root`, the whole document with its digest blanked, into the text of the value at `path`. */
interface Writer {
  label: string;
  write(subject: Subject, root: Value, path: Path): Buffer | undefined;
}

const BLANK_LABELS = {
  null: "as null",
  omit: "left out",
  empty: "empty",
  zero: "as 0",
  "omit-parent": "section left out",
};

/** The texts that `part` may stand for, the likeliest for this save first. */
export function serialisations(part: Reserialised, subject: Subject): Serialisation[] {
  const path = part.of === undefined ? [] : subject.within(part.of);
  if (!path) return [];
  const { digestPath } = subject;
  const holdsDigest = digestPath && startsWith(digestPath, path);
  const open: Blank[] = part.serialiser === "newtonsoft" ? ["null", "omit"] : ["omit", "empty", "null"];
  const blanks = !holdsDigest ? [undefined] : part.blank ? [part.blank] : open;
  return writersFor(part, subject).flatMap((writer) =>
    blanks.map((blank) => ({
      label: `the ${writer.label}${part.of ? ` of ${part.of}` : ""}${blank ? ` with the checksum ${BLANK_LABELS[blank]}` : ""}`,
      bytesOf: (version: Subject) => writer.write(version, blanked(version, blank), path),
    })),
  );
}

function blanked({ outer, digestPath }: Subject, blank: Blank): Value {
  if (!blank || !digestPath) return outer;
  if (blank === "omit") return without(outer, digestPath);
  if (blank === "omit-parent") return digestPath.length > 1 ? without(outer, digestPath.slice(0, -1)) : outer;
  return replacedAt(outer, digestPath, { null: nullValue(), empty: textValue(""), zero: intValue("0") }[blank]);
}

function without(root: Value, path: Path): Value {
  const parent = valueAt(root, path.slice(0, -1));
  const index = parent && isContainer(parent) ? findChild(parent, path[path.length - 1], lookupSite()) : undefined;
  if (!parent || !isContainer(parent) || index === undefined) return root;
  return replacedAt(root, path.slice(0, -1), removeChild(parent, index, lookupSite()));
}

function writersFor(part: Reserialised, { document: { parsed } }: Subject): Writer[] {
  const { serialiser, sortKeys = serialiser === "godot" } = part;
  if (serialiser === "stored") return [asStored(part.of === undefined)];
  const layout = LAYOUTS[part.layout ?? "compact"];
  const dialect = parsed instanceof JsonDocument ? parsed.dialect : undefined;
  if (serialiser === "godot-value") return [valueHash(part, dialect)];
  if (serialiser === "godot") {
    const style = godotStyle({ ...part, sortKeys }, layout, dialect);
    return [ofValue("JSON.stringify text", (value) => stringify(value, style))];
  }
  if (!(parsed instanceof JsonDocument)) return [];
  if (sortKeys) return [ofValue("key-sorted text", (value) => stringify(value, sortedTokens(layout)))];
  if (serialiser === "tokens") return [relaidOut({ ...layout, keepsEscapes: true }, false)];
  const spacings = newtonsoftSpacings(part, parsed).map((spacing) => relaidOut(spacing, isTidy(parsed.text)));
  return part.layout || isTidy(parsed.text) ? spacings : [...spacings, asStored(part.of === undefined)];
}

function ofValue(label: string, write: (value: Value, subject: Subject) => Buffer | undefined): Writer {
  return {
    label,
    write(subject, root, path) {
      const value = valueAt(root, path);
      return value && write(value, subject);
    },
  };
}

function valueHash({ numbers = "floats" }: Reserialised, dialect?: Dialect): Writer {
  const loaded = (number: IntValue | FloatValue): bigint | number => {
    if (number.kind === "int" && numbers === "as-stored") return BigInt(number.text);
    const float = loadedNumber(number, dialect);
    return numbers === "whole" && Number.isInteger(float) ? BigInt(float) : float;
  };
  return ofValue("values", (value) => {
    const hash = godotValueHash(value, loaded);
    return hash === undefined ? undefined : Buffer.from(Uint32Array.of(hash).buffer).reverse();
  });
}

/** The bytes that the file has for the value, in any syntax. */
function asStored(isWhole: boolean): Writer {
  return {
    label: "stored text",
    write({ document: { parsed, syntax } }, root, path) {
      if (isWhole) return parsed.write(root);
      const origin = valueAt(root === parsed.root ? root : syntax.parse(parsed.write(root)).root, path)?.origin;
      return origin?.bytes.subarray(origin.start, origin.end);
    },
  };
}

function relaidOut(spacing: Spacing, isTidy: boolean): Writer {
  const layout = spacing.newline ? `indented${spacing.newline === "\r\n" ? " (CRLF)" : ""}` : "compact";
  const staysAsItIs = isTidy && !spacing.newline && !spacing.spaced && spacing.alsoEscapes === NEWTONSOFT_ESCAPES;
  return ofValue(`${layout} text`, (value, { document }) => {
    const text = document.parsed.write(value);
    return staysAsItIs ? text : relayout(text, newtonsoftJson.dialect, spacing);
  });
}

function newtonsoftSpacings({ layout }: Reserialised, parsed: JsonDocument): Spacing[] {
  const { newline, indent } = parsed.style;
  const usual = [LAYOUTS.compact, LAYOUTS.indented, LAYOUTS["indented-crlf"]];
  const others = usual.filter((other) => other.newline !== newline || other.indent !== indent);
  // Newtonsoft's own indentation is two spaces. Any other is more likely a person's reformatting than a setting.
  const own = { newline, indent };
  const layouts = layout ? [LAYOUTS[layout]] : others.length < usual.length ? [own, ...others] : [...others, own];
  const escapes = parsed.text.hasOptionalEscape ? [NEWTONSOFT_ESCAPES, /[\u0080-\uffff]/g] : [NEWTONSOFT_ESCAPES];
  return escapes.flatMap((alsoEscapes) => layouts.map((each) => ({ ...each, alsoEscapes })));
}
