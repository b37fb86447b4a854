import { offsetList } from "../offsets";
import type { TokenList } from "../token-children";
import { OPEN_BRACE } from "./lexer";
import { Cursor, type JsonText, type Span } from "./scan";

/** The spans of a container's tokens, found when first asked for. */
export class Tokens implements TokenList {
  readonly length: number;
  private spans?: Uint32Array | number[];

  constructor(
    readonly text: JsonText,
    readonly container: Span,
  ) {
    this.length = text.countOf(container.record) * (text.bytes[container.start] === OPEN_BRACE ? 2 : 1);
  }

  get bytes(): Buffer {
    return this.text.bytes;
  }

  at(index: number): Span {
    this.spans ??= this.find();
    const { spans } = this;
    return { start: spans[3 * index], end: spans[3 * index + 1], record: spans[3 * index + 2] };
  }

  private find(): Uint32Array | number[] {
    const spans = offsetList(3 * this.length);
    const cursor = new Cursor(this.text, this.container);
    for (let at = 0; cursor.next(); at += 3) {
      spans[at] = cursor.start;
      spans[at + 1] = cursor.end;
      spans[at + 2] = cursor.record;
    }
    return spans;
  }
}
