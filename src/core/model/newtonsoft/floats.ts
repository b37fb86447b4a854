import type { Runtime } from "../shape";
import { monoParse, monoValueOf } from "./mono-parse";

/** Significant digits, and the power of ten of the first. */
interface Digits {
  digits: string;
  magnitude: number;
}

function digitsOf(size: number, count?: number): Digits {
  const text = size.toExponential(count === undefined ? undefined : count - 1);
  const e = text.indexOf("e");
  return { digits: text[0] + text.slice(2, e), magnitude: Number(text.slice(e + 1)) };
}

const powerOf = ({ digits, magnitude }: Digits): number => magnitude - digits.length + 1;
const nearestTo = (number: Digits): number => Number(`${number.digits}e${powerOf(number)}`);

function notation({ digits: padded, magnitude }: Digits, exponentFrom: number): string {
  const digits = padded.replace(/0+$/, "");
  if (magnitude < -4 || magnitude >= exponentFrom) {
    const power = `${magnitude < 0 ? "-" : "+"}${String(Math.abs(magnitude)).padStart(2, "0")}`;
    return `${digits[0]}${digits.length > 1 ? `.${digits.slice(1)}` : ""}E${power}`;
  }
  if (magnitude < 0) return `0.${"0".repeat(-magnitude - 1)}${digits}`;
  return `${digits.slice(0, magnitude + 1).padEnd(magnitude + 1, "0")}.${digits.slice(magnitude + 1) || "0"}`;
}

function monoSpelling(size: number, isSingle: boolean): string {
  const [few, many] = isSingle ? [7, 9] : [15, 17];
  const short = digitsOf(size, few);
  const readBack = monoValueOf(short.digits, powerOf(short));
  return (isSingle ? Math.fround(readBack) : readBack) === size
    ? notation(short, few)
    : notation(digitsOf(size, many), many);
}

function shortestSingle(size: number): Digits {
  for (let count = 1; ; count++) {
    const nearest = digitsOf(size, count);
    const stepped = (step: number): Digits => ({ ...nearest, digits: String(Number(nearest.digits) + step) });
    const readsBack = (number: Digits): boolean =>
      number.digits.length === count && Math.fround(nearestTo(number)) === size;
    if (readsBack(nearest)) {
      const isOddAfterTie = Number(nearest.digits) % 2 === 1 && /^50*$/.test(digitsOf(size, 60).digits.slice(count));
      return isOddAfterTie && readsBack(stepped(-1)) ? stepped(-1) : nearest;
    }
    // Above a power of two the floats are twice as far apart, so the farther neighbour may still read back.
    if (readsBack(stepped(1))) return stepped(1);
  }
}

/** The two doubles for which .NET writes fewer digits than read back. */
const DOTNET_SHORT_DOUBLES = [2 ** -25, 2 ** -958];

/** How the runtime writes a finite float or double in JSON. */
export function spellReal(value: number, isSingle: boolean, runtime: Runtime): string {
  if (value === 0) return runtime === "dotnet" && Object.is(value, -0) ? "-0.0" : "0.0";
  const [sign, size] = [value < 0 ? "-" : "", Math.abs(value)];
  if (runtime === "mono") return sign + monoSpelling(size, isSingle);
  if (isSingle) return sign + notation(shortestSingle(size), 9);
  return sign + notation(digitsOf(size, DOTNET_SHORT_DOUBLES.includes(size) ? 16 : undefined), 17);
}

/** Undefined if the runtime cannot read the number, as Mono cannot one that is too large. */
export function parseDouble(text: string, runtime: Runtime): number | undefined {
  if (runtime === "dotnet") return Number(text);
  const value = monoParse(text);
  return Number.isFinite(value) ? value : undefined;
}

const TENS = Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));

/**
 * Whether the runtime would write the float `whole` / 10^`decimals` with just those digits, by arithmetic alone.
 * `whole` has `count` digits, and ends in 0 only for `.0`. False may also mean that it is too close to call.
 */
export function isSpelledSingle(whole: number, count: number, decimals: number, runtime: Runtime): boolean {
  const magnitude = count - decimals - 1;
  if (count > 9 || magnitude < -4 || magnitude > 5) return false;
  const value = Math.fround(whole / TENS[decimals]);
  const fewer = runtime === "mono" ? 7 : count - 1;
  const isShort = runtime === "mono" ? count <= 7 : count <= 6;
  const precision = runtime === "mono" ? (isShort ? 7 : 9) : count;
  const scaled = value * TENS[precision - 1 - magnitude];
  if (Math.abs(scaled - whole * TENS[precision - count]) > 0.499) return false;
  if (isShort) return true;
  const scale = TENS[fewer - 1 - magnitude];
  if (runtime === "mono") return Math.fround(Math.round(value * scale) / scale) !== value;
  const below = Math.floor(value * scale);
  return Math.fround(below / scale) !== value && Math.fround((below + 1) / scale) !== value;
}
