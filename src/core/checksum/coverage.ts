import { isUtf8 } from "node:buffer";
import { type Document, HeldText } from "../document/document";
import { removeChild } from "../patch/children";
import { lookupSite, type Path, parsePath, replacedAt, valueAt } from "../patch/path";
import { findChild } from "../readable/from-json";
import { JsonDocument } from "../syntax/json/document";
import { relayout, type Spacing } from "../syntax/json/relayout";
import { NEWTONSOFT_ESCAPES, newtonsoftJson } from "../syntax/unity/newtonsoft";
import { isContainer, nullValue, type Value } from "../value/value";
import type { Recipe, Reserialised } from "./recipe";

/** One reading of what a digest covers. */
export interface Coverage {
  /** For messages: "the text of /body". */
  readonly label: string;
  /** `outer` is a root whose embedded documents are strings. Undefined if it lacks what is covered. */
  bytesOf(document: Document, outer: Value): Buffer | undefined;
}

/** Games hash text after decoding it, which turns stray bytes into U+FFFD. */
function asDecoded(bytes: Buffer, { parsed }: Document): Buffer {
  if (isUtf8(bytes)) return bytes;
  return Buffer.from((parsed instanceof JsonDocument && parsed.dialect.decodeStrayBytes?.(bytes)) || bytes.toString());
}

/** The readings that `recipe` leaves open, the likeliest for this document first. */
export function coveragesFor(recipe: Recipe, document: Document): Coverage[] {
  const { covers } = recipe;
  if ("string" in covers) return [storedString(covers.string)];
  const blanks = covers.blank ? [covers.blank] : (["null", "omit"] as const);
  return spacingsFor(covers, document).flatMap((spacing) =>
    blanks.map((blank) => reserialised(parsePath(recipe.at), blank, spacing)),
  );
}

function storedString(pointer: string): Coverage {
  return {
    label: `the text of ${pointer}`,
    bytesOf(document, outer) {
      const value = valueAt(outer, parsePath(pointer));
      if (value?.kind !== "text") return undefined;
      return value instanceof HeldText ? asDecoded(value.content, document) : Buffer.from(value.text);
    },
  };
}

const LAYOUTS = {
  compact: { newline: "", indent: "" },
  indented: { newline: "\n", indent: "  " },
  "indented-crlf": { newline: "\r\n", indent: "  " },
} as const;

/** Undefined stands for the text exactly as it is stored. */
function spacingsFor({ layout }: Reserialised, { parsed }: Document): (Spacing | undefined)[] {
  if (!(parsed instanceof JsonDocument)) return [];
  const { newline, indent } = parsed.style;
  const others = Object.values(LAYOUTS).filter((other) => other.newline !== newline || other.indent !== indent);
  // Newtonsoft's own indentation is two spaces. Any other is more likely a person's reformatting than a setting.
  const own = { newline, indent };
  const layouts = layout ? [LAYOUTS[layout]] : others.length < 3 ? [own, ...others] : [...others, own];
  const escapes = parsed.text.hasOptionalEscape ? [NEWTONSOFT_ESCAPES, /[\u0080-\uffff]/g] : [NEWTONSOFT_ESCAPES];
  const spacings = escapes.flatMap((alsoEscapes) => layouts.map((each) => ({ ...each, alsoEscapes })));
  return layout || isTidy(parsed) ? spacings : [...spacings, undefined];
}

/** Compact, and spelled as Newtonsoft spells it. */
function isTidy({ text }: JsonDocument): boolean {
  return (
    !text.hasSpace &&
    !text.hasOptionalEscape &&
    text.quirks.size === 0 &&
    !RAW_ESCAPABLES.some((raw) => text.bytes.includes(raw))
  );
}

const RAW_ESCAPABLES = ["\u0085", "\u2028", "\u2029"];

function reserialised(digestPath: Path, blank: "null" | "omit", spacing: Spacing | undefined): Coverage {
  const layout = !spacing
    ? "stored"
    : spacing.newline
      ? `indented${spacing.newline === "\r\n" ? " (CRLF)" : ""}`
      : "compact";
  return {
    label: `the ${layout} text with the checksum ${blank === "null" ? "as null" : "left out"}`,
    bytesOf(document, outer) {
      const text = document.parsed.write(
        blank === "null" ? replacedAt(outer, digestPath, nullValue()) : without(outer, digestPath),
      );
      const staysAsItIs =
        !spacing ||
        (!spacing.newline && spacing.alsoEscapes === NEWTONSOFT_ESCAPES && isTidy(document.parsed as JsonDocument));
      return asDecoded(staysAsItIs ? text : relayout(text, newtonsoftJson.dialect, spacing), document);
    },
  };
}

function without(root: Value, path: Path): Value {
  const parent = valueAt(root, path.slice(0, -1));
  const index = parent && isContainer(parent) ? findChild(parent, path[path.length - 1], lookupSite()) : undefined;
  if (!parent || !isContainer(parent) || index === undefined) return root;
  return replacedAt(root, path.slice(0, -1), removeChild(parent, index, lookupSite()));
}
