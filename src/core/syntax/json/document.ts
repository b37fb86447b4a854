import type { Problem } from "../../problem";
import type { Rules } from "../../value/rules";
import type { Value } from "../../value/value";
import { positionIn } from "../position";
import type { Parsed } from "../syntax";
import { encodingProblems } from "../text-scanner";
import { COMPACT, lineStartBefore, type Notation, type Style, TextWriter } from "../text-writer";
import { type Dialect, QUIRKS } from "./dialect";
import { isOpener, OPEN_BRACE } from "./lexer";
import { Cursor, type JsonText, ROOT_RECORD, type Span, scanJson } from "./scan";

/** What JSON text is taken to mean: itself, or an engine's values in disguise. */
export interface Meaning {
  readonly notation: Notation;
  readonly rules: Rules;
  readonly quoting?: Parsed["quoting"];
  read(text: JsonText, span: Span): Value;
  suspects(text: JsonText, root: Span): number[];
}

export class JsonDocument implements Parsed {
  readonly text: JsonText;
  readonly root: Value;
  rules: Rules;
  readonly problems: Problem[];
  readonly style: Style;
  readonly quoting: Parsed["quoting"];
  private readonly span: Span;

  constructor(
    bytes: Buffer,
    readonly dialect: Dialect,
    private readonly meaning: Meaning,
  ) {
    this.text = scanJson(bytes);
    this.span = { start: this.text.start, end: this.text.end, record: ROOT_RECORD };
    this.root = meaning.read(this.text, this.span);
    this.rules = meaning.rules;
    this.quoting = meaning.quoting;
    this.problems = textProblems(this.text, dialect);
    this.style = styleOf(this.text, this.span);
  }

  write(root: Value): Buffer {
    const { bytes, start, end } = this.text;
    const writer = new TextWriter(this.style);
    writer.output.copy(bytes, 0, start);
    writer.write(root, this.meaning.notation);
    writer.output.copy(bytes, end);
    return writer.output.finish();
  }

  suspects(): number[] {
    return this.meaning.suspects(this.text, this.span).sort((a, b) => a - b);
  }
}

export function textProblems(text: JsonText, { accepts, reader, maxDepth }: Dialect): Problem[] {
  const problems: Problem[] = [];
  for (const [quirk, offset] of text.quirks) {
    if (accepts.includes(quirk)) continue;
    problems.push({
      severity: reader ? "error" : "warning",
      message: `The text has ${QUIRKS[quirk]}, which ${reader ? `${reader} cannot read` : "is not JSON"}. Remove or replace it.`,
      ...positionIn(text.bytes, offset),
    });
  }
  if (text.depth > maxDepth) {
    const message = `Brackets are nested ${text.depth} deep, and ${reader} stops at ${maxDepth}. Store the data flatter.`;
    problems.push({ severity: "error", message });
  }
  return [
    ...problems,
    ...encodingProblems(text.end === text.bytes.length ? text.bytes : text.bytes.subarray(0, text.end)),
  ];
}

export function styleOf(text: JsonText, root: Span): Style {
  const { bytes } = text;
  const cursor = new Cursor(text, root);
  if (!text.hasSpace || !isOpener(bytes[root.start]) || !cursor.next()) return COMPACT;
  const [, newline = "", indent = ""] = /^(\r?\n)(.*)$/.exec(lineStartBefore(bytes, cursor.start)) ?? [];
  const gapAfter = (): string => {
    const { end } = cursor;
    return cursor.next() ? bytes.toString("latin1", end, cursor.start) : "";
  };
  const colon = bytes[root.start] === OPEN_BRACE ? gapAfter() : "";
  const spaced = colon ? colon.endsWith(" ") : newline !== "" || gapAfter().endsWith(" ");
  return { newline, indent, colon: /^ ?: ?$/.test(colon) ? colon : spaced ? ": " : ":", comma: spaced ? ", " : "," };
}
