const BACKSLASH = 0x5c;
const CHUNK = 16 * 1024;

/** The start of a string that holds a whole document, checked and decoded in one go. */
export interface Head {
  /** Where the string's content starts. */
  readonly start: number;
  /** Has room for the rest. */
  readonly decoded: Buffer;
  /** For the end of each chunk, its offset in the text and in `decoded`. */
  readonly stops: [offset: number, length: number][];
}

const heads = new WeakMap<Buffer, Head>();

/** The head of the string whose content starts at `start`, if the scan of `bytes` made one. */
export function headOf(bytes: Buffer, start: number): Head | undefined {
  const head = heads.get(bytes);
  return head?.start === start ? head : undefined;
}

/**
 * Lets the engine's own parser take as much as it will of one long string in a text, which is twice as quick as a
 * loop over dense escapes. Returns where it stopped: near the string's end, or at anything unusual.
 */
export function skipHead(bytes: Buffer, start: number): number {
  if (heads.has(bytes) || bytes.length - start < 2 * CHUNK) return start;
  const stops: Head["stops"] = [[start, 0]];
  let decoded: Buffer | undefined;
  let [offset, length] = [start, 0];
  while (offset + CHUNK < bytes.length) {
    let end = offset + CHUNK;
    while (bytes[end - 1] === BACKSLASH) end--;
    const content = plainContent(bytes.toString("latin1", offset, end));
    if (!content) break;
    decoded ??= Buffer.allocUnsafe(bytes.length - start);
    length += decoded.write(content, length, "latin1");
    offset = end;
    stops.push([offset, length]);
  }
  if (decoded) heads.set(bytes, { start, decoded, stops });
  return offset;
}

/** Latin-1 carries each byte through, so only escapes that stand for one ASCII byte can be left to the parser. */
function plainContent(chunk: string): string | undefined {
  if (/\\[u/]/.test(chunk)) return undefined;
  try {
    return JSON.parse(`"${chunk}"`);
  } catch {
    return undefined;
  }
}
