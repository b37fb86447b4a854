import { BACKSLASH, CLOSE_BRACKET } from "../../json/lexer";
import { startOf } from "../../start";
import type { Parsed, Syntax } from "../../syntax";
import type { SectionDialect } from "./dialect";
import { SectionDocument } from "./document";

const PADDING = /^[\0- ]+|(?<![\0- ])[\0- ]+$/g;

const dialect: SectionDialect = {
  hasFields: false,
  equals: "=",
  readHeader(scanner, open) {
    const { bytes } = scanner;
    let close = bytes.indexOf(CLOSE_BRACKET, open);
    while (close > 0 && bytes[close - 1] === BACKSLASH) close = bytes.indexOf(CLOSE_BRACKET, close + 1);
    if (close < 0) throw scanner.cutShort("a section's name", open);
    const name = bytes.toString("utf8", open + 1, close).replace(PADDING, "");
    return { name: name.replaceAll("\\]", "]"), end: close + 1, fields: [] };
  },
  // The space, which Godot trims, keeps a last backslash from escaping the bracket.
  spellName: (name) => name.replaceAll("]", "\\]").replace(/\\$/, "\\ "),
  checkName(name, version, site) {
    if (name !== name.replace(PADDING, "") || name.startsWith("\ufeff"))
      site.refuse("Godot trims the blanks around a section's name", "Remove them");
    if (version === 3 && /[^ -\\^-~]/.test(name))
      site.refuse("Godot 3 reads only ASCII without ] in a section's name", "Use another name");
  },
};

const HEADER = /^\[.+\]\s*(;.*)?$/;
const ASSIGNMENT = /^("([^"\\]|\\.)*"\s*|(?![[{<])[\t !#-<>-~\x80-\xff]+)=\s*[^\s=]/;

function resembles(bytes: Buffer): boolean {
  const lines = startOf(bytes, 8192)
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => /^[^;#]/.test(line));
  const first = lines.find((line) => !HEADER.test(line));
  if (first !== undefined && ASSIGNMENT.test(first)) return true;
  // With no key to go by, the header must be one that cannot be a JSON list.
  return /^\[(?!(true|false|null|NaN|Infinity|nan|inf)\b)[A-Za-z_][\w ./-]*\]$/.test(lines[0] ?? "");
}

function parse(bytes: Buffer): Parsed {
  const document = new SectionDocument(bytes, dialect);
  if (document.reader.scanner.zerosAtEnd() || !bytes.length) {
    const found = bytes.length ? "ends in zero bytes" : "is empty";
    const message = `The file ${found}, as when a game is stopped while saving. Godot loads what is left without an error; restore a backup if keys are missing.`;
    document.problems.push({
      severity: "warning",
      fault: bytes.length ? "cut" : "empty",
      message,
      offset: bytes.length - document.reader.scanner.zerosAtEnd(),
    });
  }
  return document;
}

/** A byte order mark becomes part of the first key, and the first section is lost. */
export const godotConfig: Syntax = {
  title: "Godot ConfigFile",
  reader: "Godot",
  marks: { utf8: false, utf16: false, utf8Loses: "the first section or key" },
  resembles,
  parse,
};
