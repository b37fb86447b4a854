import { MAX_DEPTH, tooDeep } from "../../limits";
import { SaveError } from "../../problem";
import { positionIn } from "../position";
import { CLOSE_BRACE, COLON, COMMA, isOpener, isQuote, Lexer, OPEN_BRACE } from "./lexer";

/** Each container's record in the index: where it ends, the record after its last descendant, how many entries it has. */
const [END, NEXT, COUNT, RECORD] = [0, 1, 2, 3];
/** `{` and `[` are two below their closers. */
const TO_CLOSER = 2;

/** JSON text that has been checked once from end to end, with an index that lets a reader step over any container. */
export class JsonText extends Lexer {
  readonly start: number;
  readonly end: number;
  /** How many containers the deepest value is inside. */
  depth = 0;
  private index: Uint32Array;

  constructor(bytes: Buffer) {
    super(bytes);
    this.index = new Uint32Array(RECORD * (16 + (bytes.length >> 6)));
    this.start = this.skipSpace(0);
    this.end = this.scan(this.start);
    this.checkRest(this.skipSpace(this.end));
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

  private scan(from: number): number {
    const { bytes } = this;
    const openRecords = new Uint32Array(MAX_DEPTH + 1);
    const openStarts = new Uint32Array(MAX_DEPTH + 1);
    let { index } = this;
    let [offset, depth, records, closer] = [from, 0, 0, 0];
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
          if (first === OPEN_BRACE) offset = this.skipKey(offset, openStarts[depth]);
          continue;
        }
      } else if (first > 0) offset = this.literalEnd(offset);
      else throw this.missing(offset, "a value", depth ? openStarts[depth] : undefined);

      for (;;) {
        if (depth === 0) return offset;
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
      index[openRecords[depth] + COUNT]++;
      if (closer === CLOSE_BRACE) offset = this.skipKey(offset, openStarts[depth]);
    }
  }

  /** Returns where the key's value starts. */
  private skipKey(start: number, container: number): number {
    let end: number;
    if (isQuote(this.bytes[start])) end = this.stringEnd(start);
    else {
      end = this.wordEnd(start);
      if (end === start) throw this.missing(start, "a name", container);
      this.note("bareName", start);
    }
    end = this.skipSpace(end);
    if (this.bytes[end] !== COLON) throw this.missing(end, "a colon", container);
    return this.skipSpace(end + 1);
  }

  private missing(offset: number, wanted: string, container: number | undefined): SaveError {
    if (offset < this.bytes.length - this.zerosAtEnd()) return this.unexpected(offset, wanted);
    if (container === undefined) return new SaveError("there is only blank space", "Restore a backup", { offset });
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
    if (bytes[offset] !== 0) {
      throw new SaveError(
        "there is more text after the end of the JSON",
        "Remove it in a text editor, or restore a backup",
        positionIn(bytes, offset),
      );
    }
    this.note(offset + this.zerosAtEnd() === bytes.length ? "zeroPadding" : "textAfterZero", offset);
  }
}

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
