import { LazyChildren } from "../../value/entries";
import type { Value } from "../../value/value";
import type { Layout } from "../layout";
import { OPEN_BRACE } from "./lexer";
import { Cursor, type JsonText, type Span } from "./scan";

/** The spans of a container's tokens, found when first asked for. */
export class Tokens {
  readonly length: number;
  private spans?: Uint32Array | number[];

  constructor(
    readonly text: JsonText,
    readonly container: Span,
  ) {
    this.length = text.countOf(container.record) * (text.bytes[container.start] === OPEN_BRACE ? 2 : 1);
  }

  at(index: number): Span {
    this.spans ??= this.find();
    const { spans } = this;
    return { start: spans[3 * index], end: spans[3 * index + 1], record: spans[3 * index + 2] };
  }

  private find(): Uint32Array | number[] {
    // Typed arrays are compact but slow to make.
    const spans = this.length > 256 ? new Uint32Array(3 * this.length) : new Array<number>(3 * this.length);
    const cursor = new Cursor(this.text, this.container);
    for (let at = 0; cursor.next(); at += 3) {
      spans[at] = cursor.start;
      spans[at + 1] = cursor.end;
      spans[at + 2] = cursor.record;
    }
    return spans;
  }
}

/** How the tokens of a container make up its entries. */
export interface Grouping {
  notation: object;
  /** The whole value, which may be more than the container that holds the tokens. */
  outer: { start: number; end: number };
  /** Tokens to an entry. */
  stride: number;
  /** The entries lie among the tokens from here on, and there are this many; all tokens if left out. */
  window?: { first: number; length: number };
  key?(span: Span): Value;
  value(tokens: Tokens, first: number): Value;
}

export class JsonChildren extends LazyChildren implements Layout {
  readonly length: number;
  private readonly first: number;

  constructor(
    protected readonly tokens: Tokens,
    private readonly grouping: Grouping,
  ) {
    super();
    this.first = grouping.window?.first ?? 0;
    this.length = grouping.window?.length ?? tokens.length / grouping.stride;
  }

  get notation(): object {
    return this.grouping.notation;
  }

  get bytes(): Buffer {
    return this.tokens.text.bytes;
  }

  get outer(): { start: number; end: number } {
    return this.grouping.outer;
  }

  key(index: number): Value | undefined {
    return this.grouping.key?.(this.tokens.at(this.firstToken(index)));
  }

  protected read(index: number): Value {
    return this.grouping.value(this.tokens, this.valueToken(index));
  }

  entryStart(index: number): number {
    return this.tokens.at(this.firstToken(index)).start;
  }

  keyEnd(index: number): number {
    return this.tokens.at(this.firstToken(index)).end;
  }

  valueStart(index: number): number {
    return this.tokens.at(this.valueToken(index)).start;
  }

  entryEnd(index: number): number {
    return this.tokens.at(this.firstToken(index + 1) - 1).end;
  }

  private firstToken(index: number): number {
    return this.first + index * this.grouping.stride;
  }

  private valueToken(index: number): number {
    return this.firstToken(index) + (this.grouping.key ? 1 : 0);
  }
}
