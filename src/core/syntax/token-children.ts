import { LazyChildren } from "../value/entries";
import type { Value } from "../value/value";
import type { Layout } from "./layout";

/** Where the keys and values of one container lie, in order. */
export interface TokenList {
  readonly bytes: Buffer;
  readonly length: number;
  at(index: number): { readonly start: number; readonly end: number };
}

/** How the tokens of a container make up its entries. */
export interface Grouping<Tokens extends TokenList> {
  notation: object;
  /** The whole value, which may be more than the container that holds the tokens. */
  outer: { start: number; end: number };
  /** Tokens to an entry. */
  stride: number;
  /** The entries lie among the tokens from here on, and there are this many; all tokens if left out. */
  window?: { first: number; length: number };
  key?(tokens: Tokens, index: number): Value;
  value(tokens: Tokens, first: number): Value;
}

/** The entries of a container in a text, read from its tokens as they are asked for. */
export class TokenChildren<Tokens extends TokenList> extends LazyChildren implements Layout {
  readonly length: number;
  private readonly first: number;

  constructor(
    protected readonly tokens: Tokens,
    private readonly grouping: Grouping<Tokens>,
  ) {
    super();
    this.first = grouping.window?.first ?? 0;
    this.length = grouping.window?.length ?? tokens.length / grouping.stride;
  }

  get notation(): object {
    return this.grouping.notation;
  }

  get bytes(): Buffer {
    return this.tokens.bytes;
  }

  get outer(): { start: number; end: number } {
    return this.grouping.outer;
  }

  key(index: number): Value | undefined {
    return this.grouping.key?.(this.tokens, this.firstToken(index));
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
