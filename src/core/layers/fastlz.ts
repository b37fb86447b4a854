import { damaged } from "./layer";

const MAX_LITERALS = 32;
const MAX_DISTANCE = 8192;
const [MIN_MATCH, MAX_MATCH] = [3, 264];
/** The length code after which more length follows. */
const LONG = 7;

/** Unpacks one block, of either level, that holds at most `limit` bytes. */
export function unpackFastLz(block: Buffer, limit: number): Buffer {
  const output = Buffer.allocUnsafe(limit);
  const isLevel2 = block[0] >> 5 === 1;
  const broken = (): Error => damaged("the FastLZ data is damaged");
  if (block[0] >> 5 > 1) throw broken();
  let [at, length] = [0, 0];
  const next = (): number => {
    if (at >= block.length) throw broken();
    return block[at++];
  };
  while (at < block.length) {
    const code = at === 0 ? next() & 31 : next();
    if (code < MAX_LITERALS) {
      if (length + code >= limit) throw broken();
      for (let left = code; left >= 0; left--) output[length++] = next();
      continue;
    }
    let count = (code >> 5) + 2;
    for (let more = code >> 5 === LONG; more;) {
      const extra = next();
      count += extra;
      more = isLevel2 && extra === 255;
    }
    let distance = (code & 31) * 256 + next() + 1;
    if (isLevel2 && distance === MAX_DISTANCE) distance += next() * 256 + next();
    if (distance > length || length + count > limit) throw broken();
    for (; count > 0; count--, length++) output[length] = output[length - distance];
  }
  return output.subarray(0, length);
}

const HASH_BITS = 12;
/** The reference decoder stops two bytes early unless a block ends in literals. */
const LITERAL_TAIL = 2;

/** Level 1, which every decoder reads. */
export function packFastLz(content: Buffer): Buffer {
  const output = Buffer.allocUnsafe(content.length + Math.ceil(content.length / 16) + 2);
  const lastSeen = new Int32Array(1 << HASH_BITS).fill(-MAX_DISTANCE);
  const matchEnd = content.length - LITERAL_TAIL;
  let [length, literalsFrom] = [0, 0];
  const putLiterals = (to: number): void => {
    for (let from = literalsFrom; from < to; from += MAX_LITERALS) {
      const count = Math.min(MAX_LITERALS, to - from);
      output[length++] = count - 1;
      length += content.copy(output, length, from, from + count);
    }
  };
  for (let at = 0; at + MIN_MATCH <= matchEnd;) {
    const hash = Math.imul(content.readUIntLE(at, MIN_MATCH), 0x9e3779b1) >>> (32 - HASH_BITS);
    const distance = at - lastSeen[hash];
    lastSeen[hash] = at;
    const longest = distance < MAX_DISTANCE ? Math.min(MAX_MATCH, matchEnd - at) : 0;
    let count = 0;
    while (count < longest && content[at + count] === content[at + count - distance]) count++;
    if (count < MIN_MATCH) {
      at++;
      continue;
    }
    putLiterals(at);
    output[length++] = (Math.min(count - 2, LONG) << 5) | ((distance - 1) >> 8);
    if (count - 2 >= LONG) output[length++] = count - 2 - LONG;
    output[length++] = (distance - 1) & 255;
    at += count;
    literalsFrom = at;
  }
  putLiterals(content.length);
  return output.subarray(0, length);
}
