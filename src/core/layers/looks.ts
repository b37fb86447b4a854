const SAMPLE = 4096;

const isControl = (byte: number): boolean => byte < 9 || (byte > 13 && byte < 32);

/** UTF-8 without control characters. A sample may end in the middle of a character. */
export function looksLikeText(bytes: Buffer): boolean {
  const sample = bytes.subarray(0, SAMPLE);
  if (sample.some(isControl)) return false;
  try {
    new TextDecoder("utf-8", { fatal: true }).decode(sample, { stream: true });
    return true;
  } catch {
    return false;
  }
}

function zeroFraction(bytes: Buffer): number {
  const sample = bytes.subarray(0, SAMPLE);
  return sample.filter((byte) => byte === 0).length / sample.length;
}

/** Neither text nor plain binary data, which is full of zeros. */
export function looksScrambled(bytes: Buffer): boolean {
  return bytes.length >= 16 && !looksLikeText(bytes) && zeroFraction(bytes) < 0.15;
}

/** Text, or binary data that starts with small numbers. Random bytes nearly never pass. */
export function looksPlain(bytes: Buffer): boolean {
  return looksLikeText(bytes) || zeroFraction(bytes.subarray(0, 16)) >= 0.25;
}

/** Control characters that no text starts with, other than inside its first string. */
export function startsAsNoise(bytes: Buffer): boolean {
  const start = bytes.subarray(0, 64);
  const quote = start.indexOf('"');
  const isInString = quote >= 0 && looksLikeText(start.subarray(0, quote));
  return !isInString && start.filter(isControl).length >= 2;
}

/** Without the blanks and control characters at its ends. */
export function trimmed(bytes: Buffer): Buffer {
  const isInk = (byte: number): boolean => byte > 0x20;
  return bytes.subarray(bytes.findIndex(isInk), bytes.findLastIndex(isInk) + 1);
}
