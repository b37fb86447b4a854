/** The exact value of a number's text: digits × 10^exponent, with no spare zeros in `digits`. */
export interface Decimal {
  negative: boolean;
  digits: string;
  exponent: number;
}

const NUMBER = /^([+-]?)(\d*)\.?(\d*)(?:[eE]([+-]?\d+))?$/;
export const JSON_NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?$/;
/** Longer than any number that fits a double when written out. */
const MAX_WHOLE_DIGITS = 400;

export function decimalOf(text: string): Decimal {
  const [, sign = "", whole = "", fraction = "", power = "0"] = NUMBER.exec(text) ?? [];
  const padded = (whole + fraction).replace(/^0+/, "");
  let length = padded.length;
  while (padded[length - 1] === "0") length--;
  const exponent = length ? Number(power) - fraction.length + padded.length - length : 0;
  return { negative: sign === "-", digits: padded.slice(0, length), exponent };
}

export function sameDecimal(first: string, second: string): boolean {
  if (first === second) return true;
  const [a, b] = [decimalOf(first), decimalOf(second)];
  return a.negative === b.negative && a.digits === b.digits && a.exponent === b.exponent;
}

export function looksWhole(text: string): boolean {
  return !/[.eE]/.test(text);
}

/** `1e3` as `1000`; undefined if the number has a fraction. */
export function wholeText(text: string): string | undefined {
  if (looksWhole(text)) return text === "-0" ? "0" : text;
  const { negative, digits, exponent } = decimalOf(text);
  if (!digits) return "0";
  if (exponent < 0 || exponent > MAX_WHOLE_DIGITS) return undefined;
  return `${negative ? "-" : ""}${digits}${"0".repeat(exponent)}`;
}

export function withPoint(text: string): string {
  return looksWhole(text) ? `${text}.0` : text;
}

const NON_FINITE = new Map([
  ["inf", Infinity],
  ["-inf", -Infinity],
  ["nan", NaN],
]);

export function nonFiniteNamed(name: string): number | undefined {
  return NON_FINITE.get(name);
}

const SMALLEST_NORMAL_FLOAT32 = 2 ** -126;

/** The fewest digits that read back as `value`, always with a point or exponent; or `inf`, `-inf`, `nan`. */
export function shortestFloat(value: number, float32 = false): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? "nan" : value > 0 ? "inf" : "-inf";
  if (Object.is(value, -0)) return "-0.0";
  // Whole numbers and quarters of this size have no shorter spelling.
  if (float32 && !(Number.isInteger(value * 4) && Math.abs(value) < 1e4)) {
    // Six digits always survive a normal float32, so fewer than that are those six without their zeros.
    for (let precision = Math.abs(value) < SMALLEST_NORMAL_FLOAT32 ? 1 : 6; precision <= 9; precision++) {
      const shorter = Number(value.toPrecision(precision));
      if (Math.fround(shorter) === value) return withPoint(String(shorter));
    }
  }
  return withPoint(String(value));
}
