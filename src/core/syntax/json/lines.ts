import type { Problem } from "../../problem";
import type { Rules } from "../../value/rules";
import { isRun, type Value } from "../../value/value";
import { recordsOf, rootOfRecords, withRecords } from "../records";
import type { Parsed, Syntax } from "../syntax";
import { COMPACT, type Style, TextWriter } from "../text-writer";
import { TokenChildren } from "../token-children";
import { styleOf, textProblems } from "./document";
import { isOpener, NEWLINE } from "./lexer";
import { jsonStop, startsAsJson } from "./looks";
import type { PlainJson } from "./plain";
import { type JsonText, ROOT_RECORD, scanJsonLines } from "./scan";
import { Tokens } from "./tokens";

class JsonLinesDocument implements Parsed {
  readonly root: Value;
  readonly rules: Rules;
  readonly problems: Problem[];
  private readonly text: JsonText;
  private readonly lines: Tokens;
  private readonly records: TokenChildren<Tokens>;

  constructor(
    bytes: Buffer,
    private readonly json: PlainJson,
  ) {
    this.text = scanJsonLines(bytes);
    // The brackets of the unwritten list would stand just outside the records.
    this.lines = new Tokens(this.text, { start: -1, end: this.text.end + 1, record: ROOT_RECORD });
    const origin = { notation: scanJsonLines, bytes, start: 0, end: bytes.length };
    this.records = new TokenChildren(this.lines, {
      notation: origin.notation,
      outer: origin,
      stride: 1,
      value: (lines, index) => json.read(this.text, lines.at(index)),
    });
    this.root = rootOfRecords(this.records, origin);
    this.rules = withRecords(json.rules);
    this.problems = textProblems(this.text, json.dialect);
  }

  write(root: Value): Buffer {
    const { records, text } = this;
    const { bytes } = text;
    const { pieces, stored } = recordsOf(root, records);
    if (!pieces.length && !records.length) return bytes;
    const newline = bytes[bytes.indexOf(NEWLINE) - 1] === 0x0d ? "\r\n" : "\n";
    const writer = new TextWriter(this.style());
    let previous: number | undefined;
    if (pieces.length && records.length) writer.output.copy(bytes, 0, text.start);
    for (const [index, piece] of pieces.entries()) {
      const first = stored !== records ? undefined : isRun(piece) ? piece.from : piece.slot;
      if (first && previous === first - 1)
        writer.output.copy(bytes, records.entryEnd(previous), records.entryStart(first));
      else if (index) writer.text(newline);
      if (isRun(piece)) writer.output.copy(bytes, records.entryStart(piece.from), records.entryEnd(piece.to - 1));
      else writer.write(piece.value, this.json);
      previous = isRun(piece) ? piece.to - 1 : first;
    }
    if (pieces.length && records.length) writer.output.copy(bytes, text.end);
    else if (pieces.length) writer.text(newline);
    return writer.output.finish();
  }

  suspects(): number[] {
    const found: number[] = [];
    for (let index = 0; index < this.lines.length; index++) this.json.suspects(this.text, this.lines.at(index), found);
    return found.sort((a, b) => a - b);
  }

  private style(): Style {
    return this.lines.length ? styleOf(this.text, this.lines.at(0)) : COMPACT;
  }
}

/** Whether the first line is a whole value, and another starts on a later line. */
function hasSecondRecord(bytes: Buffer): boolean {
  const stop = startsAsJson(bytes) ? jsonStop(bytes) : undefined;
  if (stop === undefined || !isOpener(bytes[stop])) return false;
  const lineEnd = bytes.indexOf(NEWLINE);
  return (
    lineEnd > 0 &&
    /^[\]}]\r?\n\s*$/.test(
      bytes.toString("latin1", lineEnd - (bytes[lineEnd - 1] === 0x0d ? 2 : 1), Math.min(stop, lineEnd + 256)),
    )
  );
}

/** One value of `json` on each line. */
export function linesOf(json: PlainJson): Syntax {
  return {
    title: `${json.title} Lines`,
    reader: json.reader,
    marks: json.marks,
    resembles: (bytes) => json.resembles(bytes) && hasSecondRecord(bytes),
    parse: (bytes) => new JsonLinesDocument(bytes, json),
  };
}
