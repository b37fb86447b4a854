import { isUtf8 } from "node:buffer";
import { crc32 } from "node:zlib";
import { startsAsBase64 } from "./base64";
import { deflateEnd } from "./deflate";
import type { Framed } from "./layer";
import { LENGTH_FORMS } from "./lengths";
import { looksLikeText } from "./looks";
import { zstdEnd } from "./zstd";

/** The longest header or trailer that is found without a profile. */
export const MAX_END = 200;
export const DIGEST_SIZES = [32, 4, 16, 20, 64];
const DIGEST = String.raw`([\da-fA-F]{8,128}|-?\d{6,10}|[\w+/-]{22}==|[\w+/-]{27}=|[\w+/-]{43}=|[\w+/-]{86}==)`;
export const HOLDS_DIGEST = new RegExp(DIGEST);
const IN_COMMENT = String.raw`(//|#|;) *([\w-]*?(sum|hash|md5|sha|crc|sig|mac|digest|check)[\w-]* *[:=] *)?[\da-fA-F]{32,128}`;
const DIGEST_LINE = new RegExp(
  String.raw`^${DIGEST}\r?\n|\n${DIGEST}\s*$|^${IN_COMMENT}\r?\n|\n${IN_COMMENT}\s*$`,
  "i",
);
/** Never quotes or brackets, or the remains of a damaged save would pass for a frame. */
const WORDS = /^[^"'{}[\]()]+$/;
const SIGNATURE = /^[#@!$%<]*[A-Z][\w .:|#=;>-]*\s*$|^v?\d[\d.]*[\s|:;]+$/;
const END_MARKER = /^\s*(([^\s\w,:])\2+|[#@!$%<_=*/-]*[A-Z][A-Z_ ]{2,}[#@!$%>_=*-]*)\s*$/;
export const DELIMITER = /[\n|#:;,.$ ]/;

export const isText = (bytes: Buffer): boolean => isUtf8(bytes) && looksLikeText(bytes);

/** A line that is only a digest is more likely one than a record of the save. */
export function hasDigestLine(bytes: Buffer): boolean {
  return DIGEST_LINE.test(`${bytes.toString("latin1", 0, MAX_END)}"${bytes.subarray(-MAX_END).toString("latin1")}`);
}

/** Whether a header or trailer has something in it that could be a digest. */
export function mayHoldDigest(end: Buffer): boolean {
  if (isText(end) && end.length > 4) return HOLDS_DIGEST.test(end.toString());
  const unsigned = end.toString("latin1").replace(/^([A-Z_\d]{4,}|[A-Za-z]{4})/, "");
  if (isText(end) && END_MARKER.test(end.toString())) return false;
  // Versions, counts and flags are mostly zeros; a digest is not.
  const varied = Array.from(unsigned, (character) => (character === "\0" || character === "\xff" ? "0" : "1"));
  return /111|1011|1101/.test(varied.join(""));
}

function isEnd(end: Buffer, withoutDigest: RegExp): boolean {
  if (end.length === 0) return true;
  if (!isText(end)) return end.subarray(0, 16).some(Boolean);
  const text = end.toString();
  return WORDS.test(text) && (HOLDS_DIGEST.test(text) || withoutDigest.test(text));
}

/** Four bytes of a checksum are now and then all printable, and then look like stray text. */
function isChecksumOf(body: Buffer, end: Buffer): boolean {
  return end.length === 4 && [end.readUInt32LE(), end.readUInt32BE()].includes(crc32(body));
}

const statesLength = (end: Buffer, body: Buffer): boolean =>
  Number(/^[\s|#:;,]*(?:(?:size|len|length|bytes)[ :=]+)?(\d+)[\s;]*$/i.exec(end.toString())?.[1]) === body.length;

export type Cut = [start: number, end: number];

/** The cuts that a length field among the first bytes points to. */
function* cutsByLength(bytes: Buffer): Generator<Cut> {
  for (const name of ["u32le", "u32be", "varint"] as const) {
    for (let at = 0; at < Math.min(64, bytes.length); at++) {
      const { value = 0, size = 0 } = LENGTH_FORMS[name].read(bytes.subarray(at)) ?? {};
      const spare = bytes.length - at - size - value;
      // After a short length there may be an end marker, a checksum or one more string.
      const fitsShort = spare <= 1 || (at === 0 && spare <= MAX_END && bytes[at + size + value] === spare - 1);
      if (value < 8 || spare < 0 || !(name === "varint" ? fitsShort : spare <= MAX_END / 2)) continue;
      yield [at + size, at + size + value];
      if (spare && name !== "varint") yield [bytes.length - value, bytes.length];
    }
  }
}

function* endsFrom(bytes: Buffer, start: number): Generator<number> {
  const body = bytes.subarray(start);
  const isJson = /^\s*[[{]/.test(body.toString("latin1", 0, 8));
  const isTextual = isJson || looksLikeText(body.subarray(0, 32));
  if (start) yield bytes.length;
  const streamEnd = isJson ? undefined : (zstdEnd(body) ?? deflateEnd(body));
  if (streamEnd) yield start + streamEnd;
  for (let end = Math.max(start + 2, bytes.length - MAX_END); isTextual && end < bytes.length; end++) {
    const [last, next] = bytes.toString("latin1", end - 1, end + 1);
    if (isJson ? /[\]}]/.test(last) : DELIMITER.test(next) && HOLDS_DIGEST.test(bytes.toString("latin1", end)))
      yield end;
  }
  if (isJson || streamEnd) return;
  for (const size of DIGEST_SIZES) if (size === 4 || !isText(bytes.subarray(-size))) yield bytes.length - size;
}

function* allCuts(bytes: Buffer, startsBody: (bytes: Buffer) => boolean, whole?: Cut): Generator<Cut> {
  if (whole && bytes.length - whole[1] <= MAX_END) yield whole;
  yield* cutsByLength(bytes);
  const signatureLength = /^[A-Za-z\d_]{0,16}/.exec(bytes.toString("latin1", 0, 16))?.[0].length ?? 0;
  for (let start = 0; start < Math.min(MAX_END, bytes.length); start++) {
    const [header, body] = [bytes.subarray(0, start), bytes.subarray(start)];
    if (!isEnd(header, SIGNATURE) && !isChecksumOf(body, header)) continue;
    const isDelimited = DELIMITER.test(header.toString("latin1", start - 1)) && isText(header);
    const followsBinary = !isText(header.subarray(-4)) && start % 4 === 0 && startsAsBase64(body.subarray(0, 32));
    // Ciphertext has no look of its own, but comes in whole blocks after a signature or a digest.
    const mayBeCiphertext =
      body.length % 16 === 0 && !looksLikeText(body) && (start === 32 || (start > 2 && start <= signatureLength));
    if (start && !isDelimited && !followsBinary && !mayBeCiphertext && !startsBody(body)) continue;
    for (const end of endsFrom(bytes, start)) yield [start, end];
  }
}

const MAX_CUTS = 48;

/** The ways of cutting a header and trailer off that are worth trying, the likeliest first. Each leaves `whole` in the body. */
export function* frameCuts(bytes: Buffer, startsBody: (bytes: Buffer) => boolean, whole?: Cut): Generator<Framed> {
  const seen = new Set<string>();
  for (const [start, end] of allCuts(bytes, startsBody, whole)) {
    if (whole && (start > whole[0] || end < whole[1])) continue;
    const [header, body, trailer] = [bytes.subarray(0, start), bytes.subarray(start, end), bytes.subarray(end)];
    const isNew = end > start && body.length < bytes.length && !seen.has(`${start} ${end}`);
    const isBinary = !looksLikeText(bytes.subarray(0, Math.min(end, MAX_END)));
    const fitsBinary = isBinary && (trailer.length === 4 || (trailer.length === 1 && start > 0));
    if (
      !isNew ||
      !(fitsBinary || isEnd(trailer, END_MARKER) || isChecksumOf(body, trailer) || statesLength(trailer, body))
    )
      continue;
    if (seen.add(`${start} ${end}`).size > MAX_CUTS) return;
    yield { header, body, trailer };
  }
}
