import { INTEGERS, type IntegerName, isIntegerName } from "../library";
import { roundHalfToEven } from "../newtonsoft/scalars";
import {
  agreed,
  asReal,
  type Composite,
  integer,
  literal,
  numeric,
  type Operand,
  type Real,
  real,
  realOf,
  undecided,
} from "./operand";
import type { Expression } from "./parse";

export type LookUp = (name: string) => Operand;

/** The library classes whose constants and functions an expression may use. */
export const STATIC_CLASSES = [
  "Math",
  "MathF",
  "Mathf",
  "string",
  "String",
  "float",
  "double",
  ...Object.keys(INTEGERS),
];

const CONSTANTS: Partial<Record<string, Operand>> = {
  "string.Empty": "",
  "String.Empty": "",
  "Math.PI": real(Math.PI, "double"),
  "Mathf.PI": real(Math.PI, "float"),
  "Mathf.Infinity": real(Infinity, "float"),
};
for (const [type, max] of [
  ["float", 3.4028234663852886e38],
  ["double", Number.MAX_VALUE],
] as const) {
  const values = { MaxValue: max, MinValue: -max, NaN, PositiveInfinity: Infinity, NegativeInfinity: -Infinity };
  for (const [name, value] of Object.entries(values)) CONSTANTS[`${type}.${name}`] = real(value, type);
}
for (const [type, { min, max }] of Object.entries(INTEGERS)) {
  CONSTANTS[`${type}.MinValue`] = integer(min, type as IntegerName);
  CONSTANTS[`${type}.MaxValue`] = integer(max, type as IntegerName);
}

const truth = (operand: Operand): boolean => (typeof operand === "boolean" ? operand : undecided());
const staticClass = (target: Expression): string | undefined =>
  target.kind === "name" && STATIC_CLASSES.includes(target.name) ? target.name : undefined;
const isComposite = (operand: Operand): operand is Composite =>
  typeof operand === "object" && operand?.kind === "object";

const known = (operand: Operand): Operand => (isComposite(operand) && operand.isName ? undecided() : operand);

/** Calls `undecided` wherever C# would throw, or the result is not certain. */
export function evaluate(expression: Expression, lookUp: LookUp): Operand {
  const of = (inner: Expression): Operand => evaluate(inner, lookUp);
  switch (expression.kind) {
    case "literal":
      return literal(expression.text);
    case "name":
      return lookUp(expression.name);
    case "conditional":
      return of(truth(of(expression.condition)) ? expression.yes : expression.no);
    case "unary":
      return unary(expression.operator, of(expression.operand));
    case "binary": {
      const { operator, right } = expression;
      const left = of(expression.left);
      if (operator === "??") return known(left) ?? of(right);
      if (operator === "&&" || operator === "||") return truth(left) === (operator === "||") ? left : truth(of(right));
      return binary(operator, known(left), known(of(right)));
    }
    case "member": {
      const owner = staticClass(expression.target);
      if (owner) return CONSTANTS[`${owner}.${expression.name}`] ?? undecided();
      const target = of(expression.target);
      return target === null && expression.ifNotNull ? null : memberOf(target, expression.name);
    }
    case "call": {
      const { target, name, args } = expression;
      const owner = staticClass(target);
      return owner ? callStatic(owner, name, args.map(of).map(known)) : callOn(of(target), name, args[0], lookUp);
    }
    default:
      return undecided();
  }
}

function memberOf(target: Operand, name: string): Operand {
  if (name === "HasValue") return known(target) !== null;
  if (typeof target === "string") return name === "Length" ? integer(BigInt(target.length)) : undecided();
  if (!isComposite(target)) return name === "Value" && target !== null ? target : undecided();
  const isCount = target.count !== undefined && (name === "Count" || name === "Length");
  return isCount ? integer(BigInt(target.count as number)) : target.member(name);
}

function callOn(target: Operand, name: string, argument: Expression | undefined, lookUp: LookUp): Operand {
  const given = (): Operand => (argument ? evaluate(argument, lookUp) : undecided());
  if (name === "HasFlag") return binary("==", binary("&", target, given()), given());
  const items = (isComposite(target) && target.items?.()) || undecided();
  if (name === "Contains") return items.some((item) => binary("==", item, given()));
  const results = items.map((item) => {
    if (!argument) return name === "Sum" ? item : true;
    if (argument.kind !== "lambda") return undecided();
    return evaluate(argument.body, (other) => (other === argument.parameter ? item : lookUp(other)));
  });
  if (name === "Count") return integer(BigInt(results.filter(truth).length));
  if (name === "Any" || name === "All") return name === "Any" ? results.some(truth) : results.every(truth);
  if (name !== "Sum") return undecided();
  const numbers = results.map(numeric);
  // LINQ adds floats as doubles, and throws where integers overflow.
  if (numbers[0]?.kind === "real")
    return real(
      numbers.reduce((sum, each) => sum + realOf(each, numbers[0].type as Real["type"]), 0),
      numbers[0].type,
    );
  const sum = numbers.reduce((total, { value }) => total + BigInt(value), 0n);
  const result = integer(sum, numbers[0]?.type === "long" ? "long" : "int");
  return result.value === sum ? result : undecided();
}

const REAL_FUNCTIONS: Partial<Record<string, (value: number) => number>> = {
  Sqrt: Math.sqrt,
  Floor: Math.floor,
  Ceil: Math.ceil,
  Ceiling: Math.ceil,
  Round: roundHalfToEven,
};

function callStatic(owner: string, name: string, args: Operand[]): Operand {
  const [first, second, third] = args;
  const pick = (operator: string, a: Operand, b: Operand): Operand => {
    const chosen = binary(operator, a, b) ? a : b;
    const sum = numeric(binary("+", a, b));
    return sum.kind === "real" ? asReal(chosen, sum.type) : unary(sum.type, chosen);
  };
  if (name === "IsNullOrEmpty") return first === null || first === "";
  if (name === "Abs" && args.length === 1) return binary("<", first, integer(0n)) ? unary("-", first) : first;
  if ((name === "Min" || name === "Max") && args.length === 2) return pick(name === "Min" ? "<" : ">", first, second);
  if (name === "Clamp" && args.length === 3)
    return binary("<", first, second) ? pick(">", first, second) : pick("<", first, third);
  if (name === "Clamp01") return callStatic(owner, "Clamp", [first, real(0, "float"), real(1, "float")]);
  const compute = args.length === 1 ? REAL_FUNCTIONS[name.replace(/ToInt$/, "")] : undefined;
  if (!compute) return undecided();
  const type = owner === "Math" ? "double" : "float";
  const result = real(compute(realOf(first, type)), type);
  return name.endsWith("ToInt") ? unary("int", result) : result;
}

function unary(operator: string, operand: Operand): Operand {
  if (operator === "!") return !truth(operand);
  if (operator === "-" && typeof operand === "object" && operand?.kind === "decimal")
    return { ...operand, text: `-${operand.text}` };
  if (operator === "float" || operator === "double") return real(realOf(operand, operator), operator);
  const number = numeric(operand);
  if (operator === "+") return number;
  if (number.kind === "integer") {
    if (isIntegerName(operator)) return integer(number.value, operator);
    const type = promoted(number.type, operator === "-" ? "int" : number.type);
    return integer(operator === "-" ? -number.value : ~number.value, type);
  }
  if (operator === "-") return real(-number.value, number.type, -number.wide);
  const whole = agreed(number, Math.trunc);
  const fits = isIntegerName(operator) && whole >= INTEGERS[operator].min && whole <= INTEGERS[operator].max;
  return fits ? integer(BigInt(whole), operator) : undecided();
}

function promoted(a: IntegerName, b: IntegerName): IntegerName {
  const widest = (["ulong", "long", "uint"] as const).find((type) => type === a || type === b) ?? "int";
  return widest === "uint" && (INTEGERS[a].min < 0n || INTEGERS[b].min < 0n) ? "long" : widest;
}

const COMPARISONS: Partial<Record<string, (a: number | bigint, b: number | bigint) => boolean>> = {
  "==": (a, b) => a === b,
  "!=": (a, b) => a !== b,
  "<": (a, b) => a < b,
  ">": (a, b) => a > b,
  "<=": (a, b) => a <= b,
  ">=": (a, b) => a >= b,
};

const ON_REALS: Partial<Record<string, (a: number, b: number) => number>> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "%": (a, b) => a % b,
};

const ON_INTEGERS: Record<string, (a: bigint, b: bigint) => bigint> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => (b ? a / b : undecided()),
  "%": (a, b) => (b ? a % b : undecided()),
  "&": (a, b) => a & b,
  "|": (a, b) => a | b,
  "^": (a, b) => a ^ b,
  "<<": (a, b) => a << b,
  ">>": (a, b) => a >> b,
};

/** Only what reads the same in every culture. */
function concatenated(operand: Operand): string {
  if (operand === null || typeof operand === "string") return operand ?? "";
  if (typeof operand === "boolean") return operand ? "True" : "False";
  return operand.kind === "integer" && !operand.isEnum ? String(operand.value) : undecided();
}

function binary(operator: string, left: Operand, right: Operand): Operand {
  if (operator === "+" && (typeof left === "string" || typeof right === "string"))
    return concatenated(left) + concatenated(right);
  const isSimple = left === null || right === null || (typeof left !== "object" && typeof right !== "object");
  if ((operator === "==" || operator === "!=") && isSimple) return (left === right) === (operator === "==");
  const [a, b] = [numeric(left), numeric(right)];
  const compare = COMPARISONS[operator];
  if (a.kind === "integer" && b.kind === "integer") {
    if (compare) return compare(a.value, b.value);
    const isShift = operator === "<<" || operator === ">>";
    const type = promoted(a.type, isShift ? a.type : b.type);
    return integer(
      ON_INTEGERS[operator](a.value, isShift ? b.value & (type.endsWith("long") ? 63n : 31n) : b.value),
      type,
    );
  }
  const type = a.type === "double" || b.type === "double" ? "double" : "float";
  const [x, y] = [asReal(a, type), asReal(b, type)];
  if (compare) return compare(x.value, y.value) === compare(x.wide, y.wide) ? compare(x.value, y.value) : undecided();
  const compute = ON_REALS[operator] ?? undecided();
  return real(compute(x.value, y.value), type, compute(x.wide, y.wide));
}
