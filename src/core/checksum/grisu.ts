const HALF = 1n << 63n;

const bitLength = (value: bigint): number => value.toString(2).length;
/** The top 64 bits of a product, rounded. */
const times = (a: bigint, b: bigint): bigint => (a * b + HALF) >> 64n;

/** 10^power as a rounded 64-bit mantissa and a power of two. */
function powerOfTen(power: number): { mantissa: bigint; shift: number } {
  const scale = 1200;
  const scaled = power < 0 ? (1n << BigInt(scale)) / 10n ** BigInt(-power) : (10n ** BigInt(power)) << BigInt(scale);
  const dropped = bitLength(scaled) - 64;
  return { mantissa: ((scaled >> BigInt(dropped - 1)) + 1n) >> 1n, shift: dropped - scale };
}

/**
 * The digits that Loitsch's Grisu2 gives a positive double: `digits` × 10^`exponent`.
 * Godot prints with it, and about one time in two hundred they are not JavaScript's.
 */
export function grisuDigits(value: number): { digits: string; exponent: number } {
  const [bits] = new BigUint64Array(Float64Array.of(value).buffer);
  const [biased, fraction] = [Number(bits >> 52n), bits & ((1n << 52n) - 1n)];
  const quarters = (biased ? fraction + (1n << 52n) : fraction) * 4n;
  const [above, below] = [quarters + 2n, quarters - (fraction === 0n && biased > 1 ? 1n : 2n)];
  const normalising = 64 - bitLength(above);
  const shift = Math.max(biased, 1) - 1077 - normalising;

  // The engine's table has every eighth power.
  const wanted = Math.trunc(((-61 - shift) * 78913) / 2 ** 18) + Number(shift < -61);
  const power = Math.trunc((wanted + 307) / 8) * 8 - 300;
  const ten = powerOfTen(power);
  const [low, middle, high] = [below, quarters, above].map((each) => times(each << BigInt(normalising), ten.mantissa));
  const one = 1n << BigInt(-(shift + ten.shift + 64));

  let [rest, margin, distance] = [high - 1n, high - low - 2n, high - 1n - middle];
  let place = String(rest / one).length - 1;
  let unit = one * 10n ** BigInt(place);
  let digits = 0n;
  for (; ; place--) {
    digits = digits * 10n + rest / unit;
    rest %= unit;
    if (rest <= margin) break;
    if (place > 0) unit /= 10n;
    else [rest, margin, distance] = [rest * 10n, margin * 10n, distance * 10n];
  }
  while (
    rest < distance &&
    margin - rest >= unit &&
    (rest + unit < distance || distance - rest > rest + unit - distance)
  ) {
    digits--;
    rest += unit;
  }
  return { digits: String(digits), exponent: place - power };
}
