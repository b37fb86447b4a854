import { decimalOf } from "../../value/number";

/** `mantissa` × 2^(`exponent` - 64), with the mantissa's top bit set. */
interface Wide {
  mantissa: bigint;
  exponent: number;
}

const TOP_BIT = 1n << 63n;
const LOW_HALF = 0xffffffffn;
const DIGITS_READ = 18;
const LARGEST_SCALE = 22 * 16;

function normalised(mantissa: bigint, exponent: number): Wide {
  return mantissa & TOP_BIT ? { mantissa, exponent } : { mantissa: mantissa << 1n, exponent: exponent - 1 };
}

function powersOf(base: Wide, count: number): Wide[] {
  const powers = [base];
  while (powers.length < count) {
    const { mantissa, exponent } = powers[powers.length - 1];
    powers.push(normalised((mantissa * base.mantissa + TOP_BIT) >> 64n, exponent + base.exponent));
  }
  return powers;
}

function tables(base: Wide): { ones: Wide[]; sixteens: Wide[] } {
  const ones = powersOf(base, 16);
  return { ones, sixteens: powersOf(ones[15], 21) };
}

const TENS = tables({ mantissa: 0xa000000000000000n, exponent: 4 });
const TENTHS = tables({ mantissa: 0xcccccccccccccccdn, exponent: -3 });

function lossyProduct(a: Wide, b: Wide): Wide {
  const [aHigh, bHigh] = [a.mantissa >> 32n, b.mantissa >> 32n];
  const cross = ((aHigh * (b.mantissa & LOW_HALF)) >> 32n) + (((a.mantissa & LOW_HALF) * bHigh) >> 32n);
  return normalised(aHigh * bHigh + cross, a.exponent + b.exponent);
}

/** Mono's value for `digits` × 10^`power`, which is not always the nearest double. */
export function monoValueOf(digits: string, power: number): number {
  const whole = BigInt(digits.slice(0, DIGITS_READ));
  const scale = power + Math.max(0, digits.length - DIGITS_READ);
  if (whole === 0n || scale <= -LARGEST_SCALE) return 0;
  if (scale >= LARGEST_SCALE) return Infinity;
  const bits = whole.toString(2).length;
  let value: Wide = { mantissa: whole << BigInt(64 - bits), exponent: bits };
  const { ones, sixteens } = scale < 0 ? TENTHS : TENS;
  const size = Math.abs(scale);
  if (size & 15) value = lossyProduct(value, ones[(size & 15) - 1]);
  if (size >> 4) value = lossyProduct(value, sixteens[(size >> 4) - 1]);
  return rounded(value);
}

function rounded({ mantissa, exponent }: Wide): number {
  const significand = Number(mantissa) / 2 ** 63;
  if (exponent > -1021) return significand * 2 ** (exponent - 1);
  // A subnormal is cut, not rounded, except that the upper half below the smallest one rounds up to it.
  const units = significand * 2 ** (exponent - 1 + 1074);
  return (units < 1 && units >= 0.5 + 2 ** -50 ? 1 : Math.floor(units)) * Number.MIN_VALUE;
}

export function monoParse(text: string): number {
  const { negative, digits, exponent } = decimalOf(text);
  const size = digits ? monoValueOf(digits, exponent) : 0;
  return negative && size ? -size : size;
}
