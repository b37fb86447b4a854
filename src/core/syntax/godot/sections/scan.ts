import { NEWLINE, OPEN_BRACKET, QUOTE } from "../../json/lexer";
import { RepeatFinder } from "../../repeats";
import { EQUALS, SEMICOLON } from "../text/lexer";
import type { VariantScanner } from "../text/scan";

/** What `null` and `nil` start with. */
const LETTER_N = 0x6e;

/** The lines of a header or an assignment: comments and blank lines from `lead`, its own text from `start` to `end`. */
export interface Lines {
  lead: number;
  start: number;
  end: number;
}

/** `key=value`, in a section or in the header of one. */
export interface Assignment extends Lines {
  keyStart: number;
  keyEnd: number;
  valueStart: number;
  valueEnd: number;
}

export interface Header {
  /** The name under which the section is shown. */
  name: string;
  /** The offset after the closing bracket. */
  end: number;
  fields: Assignment[];
}

/** One header with the assignments that follow it. Its lines are the header's, with the blank lines after it. */
export interface Block extends Lines {
  /** Left out for the assignments before the first header. */
  header?: Header;
  open: number;
  assignments: Assignment[];
}

/** A file of `[headers]` and `key=value`, which Godot reads as a stream of characters and not line by line. */
export class SectionScan {
  readonly blocks: Block[] = [{ lead: 0, start: 0, end: 0, open: 0, assignments: [] }];
  /** Where the text that follows the last header or assignment starts. */
  tail = 0;
  /** Where a key starts that the file ends in. */
  unfinishedKey?: number;
  /** Every key is one plain word that its block has once, and no value is null. */
  isPlain = true;

  constructor(
    private readonly scanner: VariantScanner,
    readHeader: (scanner: VariantScanner, open: number) => Header,
  ) {
    const { bytes } = scanner;
    const repeats = new RepeatFinder();
    for (let offset = this.skipBlank(0); offset < bytes.length; offset = this.skipBlank(this.tail)) {
      const [lead, start] = [this.tail, this.lineStartOf(offset)];
      if (bytes[offset] === OPEN_BRACKET) {
        if (repeats.close(0)) this.isPlain = false;
        const header = readHeader(scanner, offset);
        this.tail = this.blankLinesEnd(this.ownLineEnd(header.end));
        this.blocks.push({ lead, start, end: this.tail, open: offset, header, assignments: [] });
        continue;
      }
      const { keyEnd, equals } = this.findEquals(offset);
      if (equals === bytes.length) {
        this.unfinishedKey = offset;
        break;
      }
      repeats.add(bytes, offset, keyEnd);
      const valueStart = scanner.skipSpace(equals + 1);
      const valueEnd = scanner.check(valueStart, 2, offset);
      if (keyEnd === offset || bytes[valueStart] === LETTER_N) this.isPlain = false;
      this.tail = this.ownLineEnd(valueEnd);
      const assignment = { lead, start, end: this.tail, keyStart: offset, keyEnd, valueStart, valueEnd };
      this.blocks[this.blocks.length - 1].assignments.push(assignment);
    }
    if (repeats.close(0)) this.isPlain = false;
  }

  /** Between assignments even a zero byte is blank. */
  private skipBlank(from: number): number {
    let offset = this.scanner.skipSpace(from);
    while (this.scanner.bytes[offset] === 0) offset = this.scanner.skipSpace(offset + 1);
    return offset;
  }

  private findEquals(keyStart: number): { keyEnd: number; equals: number } {
    const { bytes } = this.scanner;
    let [keyEnd, offset] = [keyStart, keyStart];
    while (offset < bytes.length && bytes[offset] !== EQUALS) {
      if (offset > keyEnd || bytes[offset] === QUOTE || bytes[offset] > 0x7e) this.isPlain = false;
      keyEnd = bytes[offset] === QUOTE ? this.scanner.stringEnd(offset) : offset + 1;
      offset = this.skipBlank(keyEnd);
    }
    return { keyEnd, equals: Math.min(offset, bytes.length) };
  }

  private lineStartOf(offset: number): number {
    let start = offset;
    while (start > this.tail && isIndent(this.scanner.bytes[start - 1])) start--;
    return start;
  }

  /** The end of the line, if it has nothing more than a comment; else `offset`. */
  private ownLineEnd(offset: number): number {
    const { bytes } = this.scanner;
    let end = offset;
    while (isIndent(bytes[end]) || bytes[end] === 0x0d) end++;
    if (bytes[end] === NEWLINE) return end + 1;
    return bytes[end] === SEMICOLON ? this.scanner.lineEnd(end) : offset;
  }

  private blankLinesEnd(offset: number): number {
    const { bytes } = this.scanner;
    let end = offset;
    for (let at = offset; bytes[at] === NEWLINE || bytes[at] === 0x0d; at++) if (bytes[at] === NEWLINE) end = at + 1;
    return end;
  }
}

const isIndent = (byte: number): boolean => byte === 0x20 || byte === 0x09;
