import { LENGTH_FORMS } from "../layers/lengths";
import { attempt, SaveError } from "../problem";
import { godotStoreVar } from "../syntax/godot/binary";
import { intValue, isContainer, textValue, type Value, withEntries } from "../value/value";

export function spliced(bytes: Buffer, offset: number, oldLength: number, digest: string): Buffer {
  return Buffer.concat([bytes.subarray(0, offset), Buffer.from(digest, "latin1"), bytes.subarray(offset + oldLength)]);
}

/** A sidecar with `digest` in place of `old`, and with the lengths and types that are stored around it to match. */
export function withDigest(sidecar: Buffer, offset: number, old: string, digest: string): Buffer {
  const stored = inStoredValue(sidecar, offset, old, digest);
  if (stored) return stored;
  const result = spliced(sidecar, offset, old.length, digest);
  for (const [form, size] of [
    [LENGTH_FORMS.u32le, 4],
    [LENGTH_FORMS.varint, 1],
  ] as const) {
    const isCounted = offset === size && form.read(sidecar)?.value === old.length;
    if (isCounted && digest.length !== old.length) form.write(digest.length).copy(result);
  }
  return result;
}

/** An int of 2^31 or more takes eight bytes there, and a string has a length and padding. */
function inStoredValue(sidecar: Buffer, offset: number, old: string, digest: string): Buffer | undefined {
  const parsed = godotStoreVar.resembles?.(sidecar) ? attempt(() => godotStoreVar.parse(sidecar)) : undefined;
  if (!parsed || parsed instanceof SaveError) return undefined;
  const replaced = (value: Value): Value => {
    const { start = 0, end = 0 } = value.origin ?? {};
    if (offset < start || offset >= end) return value;
    if (isContainer(value)) return withEntries(value, value.entries.mapValues(replaced));
    if (value.kind === "text" && value.text === old) return textValue(digest, value.type);
    const isHash = value.kind === "int" && old.length === 4 && !value.text.startsWith("-");
    return isHash ? intValue(String(Buffer.from(digest, "latin1").readUInt32LE())) : value;
  };
  const root = replaced(parsed.root);
  return root === parsed.root ? undefined : parsed.write(root);
}
