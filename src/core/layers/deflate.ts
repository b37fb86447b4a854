import {
  constants,
  deflateRawSync,
  deflateSync,
  gunzipSync,
  gzipSync,
  inflateRawSync,
  inflateSync,
  type ZlibOptions,
} from "node:zlib";
import { MAX_BYTES, tooLarge } from "../limits";
import { attempt, SaveError } from "../problem";
import { cutShort, damaged, type Layer, startsWith } from "./layer";
import { looksLikeText, looksPlain } from "./looks";

/** One compression in its three dresses. */
const FORMS = {
  gzip: { inflate: gunzipSync, deflate: gzipSync },
  zlib: { inflate: inflateSync, deflate: deflateSync },
  deflate: { inflate: inflateRawSync, deflate: deflateRawSync },
};

export interface DeflateSpec {
  type: keyof typeof FORMS;
}

const GZIP = Buffer.of(0x1f, 0x8b, 8);
const GZIP_HEADER = { length: 10, flags: 3 };
/** The levels that the top bits of a zlib header stand for. */
const ZLIB_LEVELS = [1, 5, 6, 9];
export const AS_FAR_AS_IT_GOES: ZlibOptions = { finishFlush: constants.Z_SYNC_FLUSH };

function isZlib(bytes: Buffer): boolean {
  return bytes.length > 5 && (bytes[0] & 0x8f) === 8 && !(bytes[1] & 0x20) && bytes.readUInt16BE(0) % 31 === 0;
}

/** `end` is where the stream stops, which may be before the bytes do. */
export function inflate(
  type: DeflateSpec["type"],
  bytes: Buffer,
  options?: ZlibOptions,
): { inner: Buffer; end: number } {
  try {
    const result: unknown = FORMS[type].inflate(bytes, { info: true, maxOutputLength: MAX_BYTES, ...options });
    const { buffer, engine } = result as { buffer: Buffer; engine: { bytesWritten: number } };
    return { inner: buffer, end: engine.bytesWritten };
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === "ERR_BUFFER_TOO_LARGE") throw tooLarge();
    if (code === "Z_BUF_ERROR") throw cutShort(`the ${type} data`, bytes.length);
    throw damaged(`the ${type} data is damaged (${message})`);
  }
}

const [SAMPLE, MIN_START, CONVINCING] = [512, 8, 64];

/** A bare stream has no signature, but random bytes soon break its rules. */
function startsAsDeflate(bytes: Buffer): boolean {
  const start = attempt(() => inflate("deflate", bytes.subarray(0, SAMPLE), AS_FAR_AS_IT_GOES));
  if (start instanceof SaveError) return false;
  return (
    start.end >= Math.min(CONVINCING, Math.max(bytes.length, 2 * MIN_START)) ||
    (start.inner.length >= MIN_START && looksPlain(start.inner))
  );
}

function formOf(bytes: Buffer): DeflateSpec["type"] | undefined {
  return startsWith(bytes, GZIP) ? "gzip" : isZlib(bytes) ? "zlib" : startsAsDeflate(bytes) ? "deflate" : undefined;
}

/** Where the stream that these bytes start with ends. */
export function deflateEnd(bytes: Buffer): number | undefined {
  const type = formOf(bytes);
  // Without its header, since gunzip takes whatever follows for a second member.
  const skipped = type === "gzip" && bytes[GZIP_HEADER.flags] === 0 ? GZIP_HEADER.length : 0;
  const result = type && attempt(() => inflate(skipped ? "deflate" : type, bytes.subarray(skipped)));
  return !result || result instanceof SaveError ? undefined : result.end + (skipped && skipped + 8);
}

export const deflate: Layer<DeflateSpec> = {
  claims: (bytes) => startsWith(bytes, GZIP) || (bytes[0] === 0x78 && isZlib(bytes) && !looksLikeText(bytes)),

  guesses(bytes) {
    const type = formOf(bytes);
    return type ? [{ type }] : [];
  },

  unwrap(bytes, { type }, { isCut }) {
    const { inner, end } = inflate(type, bytes, isCut ? AS_FAR_AS_IT_GOES : {});
    // Zeros are the unused part of a game's buffer.
    if (bytes.subarray(end).some(Boolean)) throw damaged(`there are more bytes after the end of the ${type} data`, end);
    const level = type === "zlib" ? ZLIB_LEVELS[bytes[1] >> 6] : undefined;
    return {
      inner,
      label: type,
      wrap(content) {
        const packed = FORMS[type].deflate(content, { level });
        if (type === "gzip" && bytes[GZIP_HEADER.flags] === 0) bytes.copy(packed, 0, 0, GZIP_HEADER.length);
        return packed;
      },
    };
  },
};
