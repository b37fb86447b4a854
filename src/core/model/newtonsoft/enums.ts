import type { EnumShape, EnumValue } from "../shape";

const bits = (value: bigint): bigint => BigInt.asUintN(64, value);

/** Names in any case, several joined by commas, or a number. Undefined if a name is not the enum's. */
export function parseEnum({ values }: EnumShape, text: string): bigint | undefined {
  if (/^\s*[+-]?\d+\s*$/.test(text)) return BigInt(text.trim());
  const find = (name: string): EnumValue | undefined =>
    values.find((value) => value.written === name) ??
    values.find((value) => value.name === name) ??
    values.find((value) => [value.written, value.name].some((own) => own.toLowerCase() === name.toLowerCase()));
  const parts = find(text) ? [find(text)] : text.split(",").map((name) => find(name.trim()));
  return parts.every((part) => part !== undefined) ? parts.reduce((sum, { value }) => sum | value, 0n) : undefined;
}

const sortedValues = new WeakMap<EnumShape, EnumValue[]>();

/** Undefined if the value has no name, in which case its number is written. */
export function enumName(shape: EnumShape, value: bigint, form: "written" | "key"): string | undefined {
  const values =
    sortedValues.get(shape) ?? shape.values.toSorted((a, b) => Math.sign(Number(bits(a.value) - bits(b.value))));
  sortedValues.set(shape, values);
  if (value === 0n && shape.flags) return values.find((each) => each.value === 0n)?.[form];
  if (!shape.flags) return binarySearch(values, bits(value))?.[form];
  const names: string[] = [];
  let rest = bits(value);
  for (const each of values.toReversed()) {
    if (each.value === 0n || (rest & bits(each.value)) !== bits(each.value)) continue;
    rest -= bits(each.value);
    names.unshift(each[form]);
  }
  return rest ? undefined : names.join(", ");
}

/** As `Array.BinarySearch` goes, since that decides between two names for one value. */
function binarySearch(values: readonly EnumValue[], wanted: bigint): EnumValue | undefined {
  for (let [low, high] = [0, values.length - 1]; low <= high;) {
    const middle = (low + high) >> 1;
    if (bits(values[middle].value) === wanted) return values[middle];
    if (bits(values[middle].value) < wanted) low = middle + 1;
    else high = middle - 1;
  }
  return undefined;
}
