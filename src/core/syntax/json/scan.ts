import { MAX_DEPTH, tooDeep } from "../../limits";
import { SaveError } from "../../problem";
import { oncePerBuffer } from "../once";
import { positionIn } from "../position";
import { CLOSE_BRACE, COLON, COMMA, isDigit, isOpener, isQuote, Lexer, NEWLINE, OPEN_BRACE } from "./lexer";

/** Each container's record in the index: where it ends, the record after its last descendant, how many entries it has. */
const END = 0;
const NEXT = 1;
const COUNT = 2;
const RECORD = 3;
/** `{` and `[` are two below their closers. */
const TO_CLOSER = 2;

/** JSON text that has been checked once from end to end, with an index that lets a reader step over any container. */
export class JsonText extends Lexer {
  readonly start: number;
  readonly end: number;
  /** How many containers the deepest value is inside. */
  depth = 0;
  private index: Uint32Array;
  private records = 0;
  private readonly openRecords = new Uint32Array(MAX_DEPTH + 1);
  private readonly openStarts = new Uint32Array(MAX_DEPTH + 1);
  /** Whether the open container at each depth is in the middle of a key that is itself a container. */
  private readonly inKey = new Uint8Array(MAX_DEPTH + 1);

  /** With `inLines` the text is a value on each line, and the root record is that of an unwritten list around them. */
  constructor(bytes: Buffer, inLines = false) {
    super(bytes);
    this.index = new Uint32Array(RECORD * (16 + (bytes.length >> 5)));
    this.start = this.skipSpace(0);
    this.end = inLines ? this.scanLines() : this.scan(this.start);
    this.checkRest(this.skipSpaceAndComments(this.end));
  }

  endOf(record: number): number {
    return this.index[record + END];
  }

  countOf(record: number): number {
    return this.index[record + COUNT];
  }

  recordAfter(record: number): number {
    return this.index[record + NEXT];
  }

  holdsContainers(record: number): boolean {
    return this.recordAfter(record) > record + RECORD;
  }

  /** The record of the first container inside another. */
  firstInside(record: number): number {
    return record + RECORD;
  }

  private scanLines(): number {
    const { bytes } = this;
    this.records = RECORD;
    let [start, end] = [this.start, 0];
    while (bytes[start] > 0) {
      const found = bytes.indexOf(NEWLINE, start);
      const lineEnd = found < 0 ? bytes.length : found;
      if (!isBreakOnly(bytes, end, start)) this.note("blankLine", end);
      end = this.scan(start);
      start = this.skipSpace(end);
      if (end > lineEnd) throw this.unexpected(lineEnd, "the rest of this line's value");
      if (start < lineEnd && bytes[start] > 0) throw this.unexpected(start, "the end of the line");
      this.index[ROOT_RECORD + COUNT]++;
    }
    if (!isBreakOnly(bytes, end, bytes.length)) this.note("blankLine", end);
    this.index[ROOT_RECORD + NEXT] = this.records;
    return end;
  }

  private scan(from: number): number {
    const { bytes, openRecords, openStarts, inKey } = this;
    let { index, records } = this;
    let offset = from;
    let depth = 0;
    let closer = 0;
    for (;;) {
      const first = bytes[offset];
      if (isQuote(first)) offset = this.stringEnd(offset);
      else if (isOpener(first)) {
        if (depth === MAX_DEPTH) throw tooDeep({ offset });
        if (records === index.length) index = this.growIndex();
        openRecords[++depth] = records;
        openStarts[depth] = offset;
        records += RECORD;
        closer = first + TO_CLOSER;
        offset = this.skipSpace(offset + 1);
        if (bytes[offset] !== closer) {
          index[records - RECORD + COUNT] = 1;
          if (depth > this.depth) this.depth = depth;
          if (first === OPEN_BRACE) offset = this.skipKey(offset, depth);
          continue;
        }
      } else if (first > 0) {
        offset = this.literalEnd(offset);
        // Most of a large save is often lists of numbers, which need none of the checks below.
        if (depth > 0 && closer !== CLOSE_BRACE) {
          let count = 0;
          for (; bytes[offset] === COMMA && isDigit(bytes[offset + 1]); count++) offset = this.literalEnd(offset + 1);
          index[openRecords[depth] + COUNT] += count;
        }
      } else throw this.missing(offset, "a value", depth ? openStarts[depth] : undefined);

      for (;;) {
        if (depth === 0) {
          this.records = records;
          return offset;
        }
        if (inKey[depth]) break;
        offset = this.skipSpace(offset);
        if (bytes[offset] === COMMA) {
          const comma = offset;
          offset = this.skipSpace(offset + 1);
          if (bytes[offset] !== closer) break;
          this.note("trailingComma", comma);
        } else if (bytes[offset] !== closer) {
          throw this.missing(offset, `a comma or ${String.fromCharCode(closer)}`, openStarts[depth]);
        }
        index[openRecords[depth] + END] = ++offset;
        index[openRecords[depth] + NEXT] = records;
        closer = bytes[openStarts[--depth]] + TO_CLOSER;
      }
      if (inKey[depth]) {
        inKey[depth] = 0;
        offset = this.skipColon(offset, depth);
        continue;
      }
      index[openRecords[depth] + COUNT]++;
      if (closer === CLOSE_BRACE) offset = this.skipKey(offset, depth);
    }
  }

  /** Returns where the key's value starts. A key that is a container is left for the caller to scan. */
  private skipKey(start: number, depth: number): number {
    if (isQuote(this.bytes[start])) return this.skipColon(this.stringEnd(start), depth);
    if (isOpener(this.bytes[start])) {
      this.note("containerKey", start);
      this.inKey[depth] = 1;
      return start;
    }
    const end = this.wordEnd(start);
    if (end === start) throw this.missing(start, "a name", this.openStarts[depth]);
    this.note("bareName", start);
    return this.skipColon(end, depth);
  }

  private skipColon(keyEnd: number, depth: number): number {
    const colon = this.skipSpace(keyEnd);
    if (this.bytes[colon] !== COLON) throw this.missing(colon, "a colon", this.openStarts[depth]);
    return this.skipSpace(colon + 1);
  }

  private missing(offset: number, wanted: string, container: number | undefined): SaveError {
    if (offset < this.bytes.length - this.zerosAtEnd()) return this.unexpected(offset, wanted);
    if (container === undefined)
      return new SaveError("there is only blank space", "Restore a backup", { offset }).of("empty");
    return this.cutShort(this.bytes[container] === OPEN_BRACE ? "a { }" : "a [ ]", container);
  }

  private growIndex(): Uint32Array {
    const larger = new Uint32Array(this.index.length * 2);
    larger.set(this.index);
    this.index = larger;
    return larger;
  }

  private checkRest(offset: number): void {
    const { bytes } = this;
    if (offset === bytes.length) return;
    // Many binary files start with a digit and a zero by chance.
    if (bytes[offset] !== 0 || isDigit(bytes[this.start])) {
      throw new SaveError(
        "there is more text after the end of the JSON",
        "Remove it in a text editor, or restore a backup",
        positionIn(bytes, offset),
      ).of("extra-bytes");
    }
    this.note(offset + this.zerosAtEnd() === bytes.length ? "zeroPadding" : "textAfterZero", offset);
  }
}

/** Whether the space between two records has no line of its own. */
function isBreakOnly(bytes: Buffer, start: number, end: number): boolean {
  let breaks = start === 0 ? 1 : 0;
  for (let offset = start; offset < end; offset++) if (bytes[offset] === NEWLINE) breaks++;
  return breaks <= 1 && (breaks === 0 || start === 0 || end < bytes.length || bytes[end - 1] === NEWLINE);
}

/** A scan is the same in every dialect, so working out which one a file is in need not repeat it. */
export const scanJson = oncePerBuffer((bytes) => new JsonText(bytes));
export const scanJsonLines = oncePerBuffer((bytes) => new JsonText(bytes, true));

/** One token or container of a scanned text. `record` means something only for a container. */
export interface Span {
  readonly start: number;
  readonly end: number;
  readonly record: number;
}

export const ROOT_RECORD = 0;

/** Steps through the children of a container, keys and values alike, without looking inside any. */
export class Cursor implements Span {
  start = 0;
  end: number;
  record = 0;
  private nextRecord: number;
  private readonly limit: number;

  constructor(
    private readonly text: JsonText,
    container: Span,
  ) {
    this.end = container.start + 1;
    this.limit = container.end - 1;
    this.nextRecord = container.record + RECORD;
  }

  next(): boolean {
    const { text } = this;
    let offset = text.skipSpace(this.end);
    if (text.bytes[offset] === COMMA || text.bytes[offset] === COLON) offset = text.skipSpace(offset + 1);
    if (offset >= this.limit) return false;
    this.start = offset;
    if (isOpener(text.bytes[offset])) {
      this.record = this.nextRecord;
      this.end = text.endOf(this.record);
      this.nextRecord = text.recordAfter(this.record);
    } else this.end = text.tokenEnd(offset);
    return true;
  }

  get span(): Span {
    return { start: this.start, end: this.end, record: this.record };
  }
}
