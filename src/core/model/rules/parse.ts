/** An expression in the subset of C# that constants and rules are written in. */
export type Expression =
  | { kind: "literal"; text: string }
  | { kind: "name"; name: string }
  | { kind: "member"; target: Expression; name: string; ifNotNull: boolean }
  | { kind: "call"; target: Expression; name: string; args: Expression[] }
  | { kind: "lambda"; parameter: string; body: Expression }
  | { kind: "unary"; operator: string; operand: Expression }
  | { kind: "binary"; operator: string; left: Expression; right: Expression }
  | { kind: "conditional"; condition: Expression; yes: Expression; no: Expression };

const TOKEN =
  /@"(?:[^"]|"")*"|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)+'|0[xb][\da-f_]+[ul]*|(?:\d[\d_]*(?:\.\d+)?|\.\d+)(?:e[+-]?\d+)?[ulfdm]*|[\p{L}_][\p{L}\d_]*|<<|>>|[<>=!]=|&&|\|\||\?\?|\?\.(?!\d)|=>|\S/giu;

export const tokensOf = (text: string): string[] => text.match(TOKEN) ?? [];
export const isName = (token: string): boolean => /^[\p{L}_]/u.test(token) && !/^(true|false|null)$/.test(token);

/** From the loosest to the tightest. */
const LEVELS = ["??", "||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %"].map((level) =>
  level.split(" "),
);
const CASTS = ["sbyte", "byte", "short", "ushort", "int", "uint", "long", "ulong", "float", "double"];
const FUNCTIONS =
  /^(Min|Max|Abs|Clamp|Clamp01|Sqrt|Floor|Ceil|Ceiling|Round|(Floor|Ceil|Round)ToInt|IsNullOrEmpty|Count|Any|All|Sum|Contains|HasFlag)$/;
const MAX_TOKENS = 2000;

class NotUnderstood extends Error {}

class Parser {
  at = 0;

  constructor(private readonly tokens: string[]) {}

  expression(): Expression {
    if (this.tokens[this.at + 1] === "=>") {
      const parameter = this.name();
      this.expect("=>");
      return { kind: "lambda", parameter, body: this.expression() };
    }
    const condition = this.binary(0);
    if (!this.takes("?")) return condition;
    const yes = this.expression();
    this.expect(":");
    return { kind: "conditional", condition, yes, no: this.expression() };
  }

  private binary(level: number): Expression {
    if (level === LEVELS.length) return this.unary();
    let left = this.binary(level + 1);
    while (LEVELS[level].includes(this.tokens[this.at])) {
      left = { kind: "binary", operator: this.tokens[this.at++], left, right: this.binary(level + 1) };
    }
    return left;
  }

  private unary(): Expression {
    const [first, second, third] = this.tokens.slice(this.at, this.at + 3);
    const isCast = first === "(" && CASTS.includes(second) && third === ")";
    if (!isCast && !["-", "+", "!", "~"].includes(first)) return this.postfix();
    this.at += isCast ? 3 : 1;
    return { kind: "unary", operator: isCast ? second : first, operand: this.unary() };
  }

  private postfix(): Expression {
    let target = this.primary();
    while (this.takes(".") || this.takes("?.")) {
      const ifNotNull = this.tokens[this.at - 1] === "?.";
      const name = this.name();
      if (!this.takes("(")) {
        target = { kind: "member", target, name, ifNotNull };
        continue;
      }
      if (!FUNCTIONS.test(name) || ifNotNull) throw new NotUnderstood();
      const args: Expression[] = [];
      while (!this.takes(")")) {
        if (args.length) this.expect(",");
        args.push(this.expression());
      }
      target = { kind: "call", target, name, args };
    }
    return target;
  }

  private primary(): Expression {
    if (this.takes("(")) {
      const inner = this.expression();
      this.expect(")");
      return inner;
    }
    if (!/^(@?".|'.|\.?\d|(true|false|null)$)/s.test(this.tokens[this.at] ?? ""))
      return { kind: "name", name: this.name() };
    return { kind: "literal", text: this.tokens[this.at++] };
  }

  private name(): string {
    if (!isName(this.tokens[this.at] ?? "")) throw new NotUnderstood();
    return this.tokens[this.at++];
  }

  private takes(token: string): boolean {
    return this.tokens[this.at] === token && ++this.at > 0;
  }

  private expect(token: string): void {
    if (!this.takes(token)) throw new NotUnderstood();
  }
}

/** Undefined if the text is outside the subset. */
export function parseExpression(text: string): Expression | undefined {
  const tokens = tokensOf(text);
  if (tokens.length > MAX_TOKENS) return undefined;
  const parser = new Parser(tokens);
  try {
    const expression = parser.expression();
    return parser.at === tokens.length ? expression : undefined;
  } catch (error) {
    if (error instanceof NotUnderstood) return undefined;
    throw error;
  }
}
