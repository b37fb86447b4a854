import { INTEGERS, type IntegerName } from "../library";

export interface Integer {
  kind: "integer";
  type: IntegerName;
  value: bigint;
  isEnum?: boolean;
}

/**
 * A runtime may keep the steps of a float calculation as doubles, and Unity's does. `value` is rounded at each step
 * and `wide` is not; a result counts only where the two agree.
 */
export interface Real {
  kind: "real";
  type: "float" | "double";
  value: number;
  wide: number;
}

export interface Composite {
  kind: "object";
  member(name: string): Operand;
  /** It is only a name that may lead to a constant, so nothing is known of its value. */
  isName?: boolean;
  count?: number;
  items?(): Operand[];
}

export type Operand = null | boolean | string | Integer | Real | { kind: "decimal"; text: string } | Composite;

class Undecided extends Error {}
/** Thrown for each of a save's objects in turn, so it is made once. */
const UNDECIDED = new Undecided();

/** Gives up on an expression whose result cannot be told for certain. */
export function undecided(): never {
  throw UNDECIDED;
}

export function decided<Result>(compute: () => Result): Result | undefined {
  try {
    return compute();
  } catch (error) {
    if (error === UNDECIDED) return undefined;
    throw error;
  }
}

/** Wraps around as unchecked arithmetic does. */
export function integer(value: bigint, type: IntegerName = "int"): Integer {
  const { min, max } = INTEGERS[type];
  const span = max - min + 1n;
  return { kind: "integer", type, value: ((((value - min) % span) + span) % span) + min };
}

export function real(value: number, type: Real["type"], wide?: number): Real {
  const rounded = type === "float" ? Math.fround(value) : value;
  return { kind: "real", type, value: rounded, wide: wide ?? rounded };
}

export function numeric(operand: Operand): Integer | Real {
  const isNumber = typeof operand === "object" && (operand?.kind === "integer" || operand?.kind === "real");
  return isNumber ? operand : undecided();
}

export function asReal(operand: Operand, type: Real["type"]): Real {
  const number = numeric(operand);
  return number.kind === "integer"
    ? real(Number(number.value), type, Number(number.value))
    : real(number.value, type, number.wide);
}

/** `outcome` of the number, if it is the same however the runtime rounds. */
export function agreed<Result>({ value, wide }: Real, outcome: (number: number) => Result): Result {
  return Object.is(outcome(value), outcome(wide)) ? outcome(value) : undecided();
}

export function realOf(operand: Operand, type: Real["type"]): number {
  return agreed(asReal(operand, type), (number) => real(number, type).value);
}

const ESCAPES: Record<string, string> = { 0: "\0", a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };

export function literal(text: string): Operand {
  if (text === "null") return null;
  if (text === "true" || text === "false") return text === "true";
  if (text.startsWith("@")) return text.slice(2, -1).replaceAll('""', '"');
  if (/^["']/.test(text)) {
    return text
      .slice(1, -1)
      .replace(/\\(u[\da-fA-F]{4}|U000[\da-fA-F]{5}|x[\da-fA-F]{1,4}|.)/g, (_, code: string) =>
        code.length > 1 ? String.fromCodePoint(Number.parseInt(code.slice(1), 16)) : (ESCAPES[code] ?? code),
      );
  }
  const bare = text.replaceAll("_", "").toLowerCase();
  const [, digits, suffix] = /^(0x[\da-f]+|0b[01]+|\d+)([ul]*)$/.exec(bare) ?? [];
  if (digits) {
    const types = (["int", "uint", "long", "ulong"] as const).filter(
      (type) => (!suffix.includes("u") || type.startsWith("u")) && (!suffix.includes("l") || type.endsWith("long")),
    );
    return integer(BigInt(digits), types.find((type) => BigInt(digits) <= INTEGERS[type].max) ?? undecided());
  }
  if (bare.endsWith("m")) return { kind: "decimal", text: bare.slice(0, -1) };
  return real(Number.parseFloat(bare), bare.endsWith("f") ? "float" : "double");
}
