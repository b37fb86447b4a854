import {
  applyEdits,
  createScanner,
  findNodeAtLocation,
  getNodeValue,
  type JSONPath,
  modify,
  type Node,
  parseTree,
} from "jsonc-parser";

export const EMPTY_PROFILE = '{\n  "saves": []\n}\n';
const WIDTH = 110;

/**
 * A profile's text with `value` added at the end of the object or list at `path`.
 * jsonc-parser's own `modify` would move a comment that ends the last line onto the new one.
 */
export function appendTo(text: string, path: JSONPath, value: unknown, name?: string): string {
  const parent = findNodeAtLocation(parseTree(text, [], { allowTrailingComma: true }) as Node, path) as Node;
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const step = /^[ \t]+/m.exec(text)?.[0] ?? "  ";
  const indentAt = (offset: number): string => /[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1))?.[0] ?? "";
  const close = parent.offset + parent.length - 1;
  const outside = indentAt(parent.offset);
  const last = parent.children?.at(-1);
  const indent = last && indentAt(last.offset).length > outside.length ? indentAt(last.offset) : outside + step;
  const lastEnd = last ? last.offset + last.length : parent.offset + 1;
  const comma = last && !startsWithComma(text.slice(lastEnd, close)) ? "," : "";
  const member = (name === undefined ? "" : `${JSON.stringify(name)}: `) + spelled(value, newline + indent, step);
  const tail = text.slice(lastEnd, close);
  const closing = /\r?\n[ \t]*$/.exec(tail)?.[0] ?? newline + outside;
  return text.slice(0, lastEnd) + comma + tail.trimEnd() + newline + indent + member + closing + text.slice(close);
}

/** A profile's text in which the object at `path` has `value` under `name`, or for undefined nothing. */
export function withSetting(text: string, path: JSONPath, name: string, value: unknown): string {
  const old = findNodeAtLocation(parseTree(text, [], { allowTrailingComma: true }) as Node, [...path, name]);
  if (!old) return value === undefined ? text : appendTo(text, path, value, name);
  if (JSON.stringify(getNodeValue(old)) === JSON.stringify(value)) return text;
  if (value === undefined) return applyEdits(text, modify(text, [...path, name], undefined, {}));
  return text.slice(0, old.offset) + spelled(value, " ", "") + text.slice(old.offset + old.length);
}

function startsWithComma(text: string): boolean {
  const scanner = createScanner(text, true);
  scanner.scan();
  return text[scanner.getTokenOffset()] === ",";
}

/** On one line if that is short enough. */
function spelled(value: unknown, lineStart: string, step: string): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const isList = Array.isArray(value);
  const items = Object.entries(value)
    .filter(([, item]) => item !== undefined)
    .map(([key, item]) => (isList ? "" : `${JSON.stringify(key)}: `) + spelled(item, lineStart + step, step));
  const inline = isList ? `[${items.join(", ")}]` : `{ ${items.join(", ")} }`;
  if (lineStart.length + inline.length < WIDTH && !inline.includes("\n") && !("files" in value)) return inline;
  return inline[0] + items.map((item) => lineStart + step + item).join(",") + lineStart + inline.at(-1);
}
