import { isUtf8 } from "node:buffer";
import { randomUUID } from "node:crypto";
import { unicodeEscape } from "../readable/format";
import { relayout } from "../syntax/json/relayout";
import { JsonText } from "../syntax/json/scan";
import { spellString } from "../syntax/json/strings";
import { type Notation, TextWriter } from "../syntax/text-writer";
import { NEWTONSOFT_ESCAPES, newtonsoftJson } from "../syntax/unity/newtonsoft";
import type { Value } from "../value/value";
import type { Settings } from "./file";
import { isTidy, LAYOUTS, type LayoutName } from "./layout";
import { CHARS } from "./newtonsoft/scalars";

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

/** The UTF-8 text that Newtonsoft writes for these tokens. */
export function textOf(tokens: Value, layout: LayoutName, escapes: Settings["escapes"]): Buffer {
  const writer = new CharHidingWriter({ ...LAYOUTS.compact, colon: ":", comma: "," });
  writer.write(tokens, newtonsoftJson);
  const joined = writer.output.finish();
  const spacing = { ...LAYOUTS[layout], alsoEscapes: NEWTONSOFT_ESCAPES };
  const bytes =
    layout === "compact" && isTidy(new JsonText(joined)) ? joined : relayout(joined, newtonsoftJson.dialect, spacing);
  // The game decodes the file first, which turns stray bytes into U+FFFD.
  if (escapes === "default") return isUtf8(bytes) ? bytes : Buffer.from(bytes.toString());
  const escaped = (match: string): string =>
    match.length === 1 || match === '\\"' ? unicodeEscape(match.slice(-1)) : match;
  return Buffer.from(writer.withChars(bytes.toString().replace(MORE_ESCAPES[escapes], escaped)));
}
