import { withPoint } from "../../value/number";

const LARGEST = 2n ** 96n - 1n;
const MAX_SCALE = 28;
const MAX_DIGITS = 29;

/** What a C# decimal makes of a number: it keeps its scale, within 96 bits. Undefined if it is too large. */
export function spellDecimal(text: string): string | undefined {
  const [, sign, whole, fraction, power = "0"] = /^([+-]?)(\d*)\.?(\d*)(?:e([+-]?\d+))?$/i.exec(text) ?? [];
  if (!whole && !fraction) return undefined;
  let digits = (whole + fraction).replace(/^0+/, "");
  let scale = fraction.length - Number(power);
  if (scale < 0) {
    if (digits && digits.length - scale > MAX_DIGITS) return undefined;
    [digits, scale] = [digits && digits + "0".repeat(-scale), 0];
  }
  if (scale > MAX_SCALE) {
    // Newtonsoft gets this far down by a division, which drops trailing zeros.
    if (digits.length <= scale - MAX_SCALE) return "0.0";
    const trimmed = digits.replace(/0{1,28}$/, "");
    [digits, scale] = [trimmed, scale - (digits.length - trimmed.length)];
  }
  for (let cut = Math.max(0, scale - MAX_SCALE, digits.length - MAX_DIGITS); cut <= scale; cut++) {
    const [kept, rest] = [BigInt(digits.slice(0, digits.length - cut) || "0"), digits.slice(digits.length - cut)];
    const isTieToEven = scale > MAX_SCALE && rest === "5" && kept % 2n === 0n;
    const units = kept + (rest >= "5" && !isTieToEven ? 1n : 0n);
    if (units > LARGEST) continue;
    const places = scale - cut;
    const padded = String(units).padStart(places + 1, "0");
    const size = places ? `${padded.slice(0, -places)}.${padded.slice(-places)}` : padded;
    return withPoint(sign === "-" && units ? `-${size}` : size);
  }
  return undefined;
}
