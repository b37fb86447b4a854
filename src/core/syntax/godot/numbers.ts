import { shortestFloat, withPoint } from "../../value/number";

const MAX_DIGITS = 18;
const MAX_EXPONENT = 511;
const POWERS = [1e1, 1e2, 1e4, 1e8, 1e16, 1e32, 1e64, 1e128, 1e256];

/** Reads a number as Godot does, which is not always to the nearest double. See docs/godot.md. */
export function readGodotNumber(text: string): number {
  // Up to fifteen digits and their power of ten are exact doubles, so the one division rounds correctly.
  if (text.length <= 15 && !/[^\d.-]/.test(text) && !Number.isNaN(Number(text))) return Number(text);
  const [, sign, whole = "", fraction = "", written = "0"] =
    /^([+-]?)(\d*)\.?(\d*)(?:[eE]([+-]?\d+))?/.exec(text) ?? [];
  const digits = (whole + fraction).slice(0, MAX_DIGITS);
  const mantissa = 1e9 * Number(digits.slice(0, -9)) + Number(digits.slice(-9));
  const exponent = whole.length - digits.length + Number(written);
  let scale = 1;
  for (let bits = Math.min(Math.abs(exponent), MAX_EXPONENT), index = 0; bits; bits >>= 1, index++) {
    if (bits & 1) scale *= POWERS[index];
  }
  const size = exponent < 0 ? mantissa / scale : mantissa * scale;
  return sign === "-" ? -size : size;
}

/** As C prints it: an exact tie goes to the even digit, where JavaScript rounds up. */
function fixed(size: number, decimals: number): string {
  if (size >= 1e21) return `${BigInt(size)}.0`;
  const isTie = (size * 2 ** (decimals + 1)) % 2 === 1;
  const roundedDown = size.toFixed(decimals + 1).slice(0, -1);
  return isTie && Number(roundedDown.at(-1)) % 2 === 0 ? roundedDown : size.toFixed(decimals);
}

const MAX_DECIMALS = 32;

/** Godot's own spelling of a positive number in JSON, which has about fifteen digits and no exponent. */
export function fifteenDigits(size: number): string {
  const decimals = Math.min(MAX_DECIMALS, Math.max(1, 14 - Math.floor(Math.log10(size))));
  return fixed(size, decimals).replace(/(\.\d+?)0+$/, "$1");
}

/** How many neighbouring mantissas to try at each length. */
const SEARCH_WIDTH = 24;

/** Spellings close to `value`, the most natural first. */
function* spellingsNear(value: number): Generator<string> {
  yield shortestFloat(value);
  yield value.toExponential();
  const sign = value < 0 ? "-" : "";
  for (let length = MAX_DIGITS; length >= 1; length--) {
    const [digits, power] = Math.abs(value)
      .toExponential(length - 1)
      .replace(".", "")
      .split("e");
    // Mantissas past 2^53 are themselves rounded, so only steps of that size make a difference.
    const step = BigInt(Math.max(1, Math.floor(Number(digits) / 2 ** 54)));
    for (let tried = 0; tried <= SEARCH_WIDTH; tried++) {
      const mantissa = BigInt(digits) + BigInt(tried % 2 ? (tried + 1) / 2 : -tried / 2) * step;
      const text = String(mantissa);
      const exponent = Number(power) + text.length - length;
      if (mantissa > 0n) yield `${sign}${text[0]}${text.length > 1 ? "." : ""}${text.slice(1)}e${exponent}`;
    }
  }
}

/**
 * A spelling that Godot reads as exactly the finite `value`, or else the one that comes nearest.
 * A float32 is spelled as the engine spells it; anything else as it was typed, if that works.
 */
export function spellGodotNumber(value: number, typed: string, float32 = false): string {
  const read = (text: string): number => (float32 ? Math.fround(readGodotNumber(text)) : readGodotNumber(text));
  let best =
    float32 && value !== 0 && Math.abs(value) < 1e21 ? (value < 0 ? "-" : "") + fifteenDigits(Math.abs(value)) : typed;
  if (Object.is(read(best), value)) return withPoint(best);
  for (const spelling of spellingsNear(value)) {
    if (Object.is(read(spelling), value)) return spelling;
    if (!(Math.abs(read(best) - value) <= Math.abs(read(spelling) - value))) best = spelling;
  }
  return best;
}
