import { isUtf8 } from "node:buffer";
import { randomUUID } from "node:crypto";
import { type Path, replacedAt, valueAt } from "../patch/path";
import { unicodeEscape } from "../readable/format";
import { relayout } from "../syntax/json/relayout";
import { JsonText } from "../syntax/json/scan";
import { spellString } from "../syntax/json/strings";
import { type Notation, TextWriter } from "../syntax/text-writer";
import { NEWTONSOFT_ESCAPES, newtonsoftJson } from "../syntax/unity/newtonsoft";
import { positionOf } from "../value/keys";
import { textValue, type Value, withEntries } from "../value/value";
import type { Settings } from "./file";
import { CHARS } from "./newtonsoft/scalars";
import { entryOf } from "./newtonsoft/write";

export const LAYOUTS = {
  compact: { newline: "", indent: "" },
  indented: { newline: "\n", indent: "  " },
  "indented-crlf": { newline: "\r\n", indent: "  " },
} as const;

export type Layout = keyof typeof LAYOUTS;

const MORE_ESCAPES = { nonAscii: /[\u0080-\uffff]/g, html: /\\.|[<>&']/g };

/** Keeps chars away from the escaping that strings get, by writing a marker for each. */
class CharHidingWriter extends TextWriter {
  private readonly marker = randomUUID();

  override write(value: Value, notation: Notation): void {
    if (value.kind === "text" && CHARS.has(value)) this.text(`"${this.marker}${value.text.charCodeAt(0)}"`);
    else super.write(value, notation);
  }

  withChars(text: string): string {
    return text.replace(new RegExp(`"${this.marker}(\\d+)"`, "g"), (_, code) =>
      spellString(String.fromCharCode(Number(code)), NEWTONSOFT_ESCAPES),
    );
  }
}

function isTidy(bytes: Buffer): boolean {
  const { hasSpace, hasOptionalEscape, quirks } = new JsonText(bytes);
  const hasRawEscapable = (): boolean => ["\u0085", "\u2028", "\u2029"].some((raw) => bytes.includes(raw));
  return !hasSpace && !hasOptionalEscape && quirks.size === 0 && !hasRawEscapable();
}

/** The UTF-8 text that Newtonsoft writes for these tokens. */
export function textOf(tokens: Value, layout: Layout, escapes: Settings["escapes"]): Buffer {
  const writer = new CharHidingWriter({ ...LAYOUTS.compact, colon: ":", comma: "," });
  writer.write(tokens, newtonsoftJson);
  const joined = writer.output.finish();
  const spacing = { ...LAYOUTS[layout], alsoEscapes: NEWTONSOFT_ESCAPES };
  const bytes = layout === "compact" && isTidy(joined) ? joined : relayout(joined, newtonsoftJson.dialect, spacing);
  // The game decodes the file first, which turns stray bytes into U+FFFD.
  if (escapes === "default") return isUtf8(bytes) ? bytes : Buffer.from(bytes.toString());
  const escaped = (match: string): string =>
    match.length === 1 || match === '\\"' ? unicodeEscape(match.slice(-1)) : match;
  return Buffer.from(writer.withChars(bytes.toString().replace(MORE_ESCAPES[escapes], escaped)));
}

/** `root` with the member at `path` replaced, added last or, for undefined, removed. */
export function withMember(root: Value, path: Path, value: Value | undefined): Value {
  const [parentPath, name] = [path.slice(0, -1), path[path.length - 1]];
  const parent = valueAt(root, parentPath);
  if (parent?.kind !== "dict") return root;
  const index = positionOf(parent.entries, textValue(name));
  const entries =
    index !== undefined && value
      ? parent.entries.withValue(index, value)
      : parent.entries.splice(
          index ?? parent.entries.length,
          index === undefined ? 0 : 1,
          value ? [entryOf(name, value)] : [],
        );
  return replacedAt(root, parentPath, withEntries(parent, entries));
}
