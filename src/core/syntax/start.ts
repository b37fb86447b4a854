/** How many bytes are searched for a sign that may come anywhere in a file. */
export const LONG_LOOK = 1 << 16;

/** The first bytes, a character each, for patterns that tell syntaxes apart. */
export function startOf(bytes: Buffer, length = 2048): string {
  return bytes.toString("latin1", 0, length);
}
