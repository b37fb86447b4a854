import { shorten } from "../problem";
import { isJsonArray, isJsonNumber, itemAt, type Json, type JsonArray, type JsonObject } from "./json";

// Legal in JSON, but they would steer a terminal, break a line in an editor or reorder the text on screen.
const UNSEEN = /[\u007f-\u009f\u2028\u2029\u202a-\u202e\u2066-\u2069\ufeff]/g;
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what is being looked for
const CONTROLS = /[\u0000-\u001f]/g;
const NEEDS_NO_ESCAPE = /^[ !#-[\]-~]*$/;

export const unicodeEscape = (character: string): string =>
  `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

export function quote(text: string): string {
  return NEEDS_NO_ESCAPE.test(text) ? `"${text}"` : JSON.stringify(text).replace(UNSEEN, unicodeEscape);
}

/** Text from a save, made safe to put on one line of a terminal or a notification. */
export function printable(text: string): string {
  return text.replace(CONTROLS, unicodeEscape).replace(UNSEEN, unicodeEscape);
}

const CHUNK_LENGTH = 1 << 16;

class Formatter {
  text = "";

  /** `flush` gets the text so far whenever there is enough of it, and returns whether to go on. */
  constructor(
    private readonly flushAt: number,
    private readonly flush: (formatter: Formatter) => boolean,
  ) {}

  /** `lineStart` is a newline with the current indentation, or empty to stay on one line. */
  write(json: Json, lineStart: string): boolean {
    if (typeof json === "string") this.text += quote(json);
    else if (typeof json !== "object" || json === null) this.text += json;
    else if (isJsonNumber(json)) this.text += json.number;
    else if (!this.writeContainer(json, lineStart)) return false;
    return this.text.length < this.flushAt || this.flush(this);
  }

  private writeContainer(json: JsonArray | JsonObject, lineStart: string): boolean {
    const isArray = isJsonArray(json);
    const length = isArray ? json.items.length : json.members.length;
    const breaks = lineStart !== "" && !json.inline && length > 0;
    const innerStart = breaks ? `${lineStart}  ` : isArray ? "" : lineStart;
    this.text += isArray ? "[" : "{";
    for (let index = 0; index < length; index++) {
      if (breaks) this.text += index ? `,${innerStart}` : innerStart;
      else if (index) this.text += ", ";
      const member = isArray ? undefined : itemAt(json.members, index);
      if (member) this.text += `${quote(member[0])}: `;
      if (!this.write(member ? member[1] : itemAt((json as JsonArray).items, index), innerStart)) return false;
    }
    this.text += `${breaks ? lineStart : ""}${isArray ? "]" : "}"}`;
    return true;
  }
}

/** Hands indented text to `sink` in pieces, since the whole may be longer than a string can be. */
export function streamJson(json: Json, sink: (text: string) => void): void {
  const formatter = new Formatter(CHUNK_LENGTH, (full) => {
    sink(full.text);
    full.text = "";
    return true;
  });
  formatter.write(json, "\n");
  sink(`${formatter.text}\n`);
}

export function formatJson(json: Json): string {
  const chunks: string[] = [];
  streamJson(json, (text) => chunks.push(text));
  return chunks.join("");
}

/** One line, cut at `limit` characters without reading what lies beyond. */
export function inlineJson(json: Json, limit = Infinity): string {
  const formatter = new Formatter(limit + 1, () => false);
  formatter.write(typeof json === "string" ? json.slice(0, limit) : json, "");
  return shorten(formatter.text, limit);
}

/** A Markdown code block, whose fence is longer than any run of backticks that would otherwise end it. */
export function fenced(lines: readonly string[]): string {
  const runs = lines.join("\n").match(/`+/g) ?? [];
  const fence = "`".repeat(runs.reduce((longest, { length }) => Math.max(longest, length), 2) + 1);
  return [`${fence}text`, ...lines, fence, ""].join("\n");
}
