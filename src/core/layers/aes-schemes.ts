import { createDecipheriv } from "node:crypto";
import { attempt, SaveError } from "../problem";
import { type AesSpec, BLOCK, decryptStart, isPadded, type Pbkdf2, SALTED, type Setup, setUp, unwrapAes } from "./aes";
import { KEY_FORM_NAMES, keyBytes } from "./keys";
import { type Layer, type LayerContext, startsWith } from "./layer";
import { looksLikeText } from "./looks";

type Keying = Pick<AesSpec, "keyForm" | "bits">;
type Mode = Pick<AesSpec, "mode" | "iv">;

const EASY_SAVE: Keying = { keyForm: { pbkdf2: "sha1", rounds: 100, salt: "iv" }, bits: 128 };
/** A fixed IV before a stored one: the other way round, a first block of text would be taken for the IV and lost. */
const MODES: Mode[] = [
  { mode: "ecb" },
  { mode: "cbc", iv: "zero" },
  { mode: "cbc", iv: "key" },
  { mode: "cbc", iv: "suffix" },
  { mode: "cbc", iv: "prefix" },
  { mode: "gcm", iv: "prefix" },
  { mode: "cfb", iv: "prefix" },
  { mode: "ctr", iv: "prefix" },
];
const STRETCHINGS: Omit<Pbkdf2, "salt">[] = [
  { pbkdf2: "sha1", rounds: 1000 },
  { pbkdf2: "sha256", rounds: 1000 },
  { pbkdf2: "sha1", rounds: 10_000 },
  { pbkdf2: "sha256", rounds: 10_000 },
];

function* keyings(secret: string): Generator<Keying> {
  for (const keyForm of KEY_FORM_NAMES) {
    const size = keyBytes(secret, keyForm)?.length ?? 0;
    if (size === 16 || size === 24 || size === 32) yield { keyForm };
    if (size > 32) yield { keyForm, bits: 256 };
    if (size > 16) yield { keyForm, bits: 128 };
  }
}

function* schemes(
  bytes: Buffer,
  secret: string,
  { ivPaths = [], mayStretch, isCut }: LayerContext,
): Generator<Keying & Mode> {
  if (startsWith(bytes, SALTED)) yield { mode: "cbc", keyForm: "openssl", iv: "derived" };
  const stored = ivPaths.flatMap((at) => (["cbc", "gcm"] as const).map((mode) => ({ mode, iv: { at } })));
  yield { mode: "cbc", iv: "prefix", ...EASY_SAVE };
  for (const mode of [...stored, ...MODES]) for (const keying of keyings(secret)) yield { ...mode, ...keying };
  if ((bytes.length % BLOCK && !isCut) || !mayStretch?.()) return;
  for (const stretching of STRETCHINGS)
    for (const salt of ["iv", 16, 32] as const) yield { mode: "cbc", iv: "prefix", keyForm: { ...stretching, salt } };
}

/** The last block decrypted, which needs no IV unless it is also the first. */
function lastBlock({ cipher, key, iv, data }: Setup): Buffer {
  const previous = iv && data.length > BLOCK ? data.subarray(-2 * BLOCK, -BLOCK) : iv;
  return createDecipheriv(cipher, key, previous).setAutoPadding(false).update(data.subarray(-BLOCK));
}

function paddingOf(block: Buffer): AesSpec["padding"] {
  const count = block[BLOCK - 1];
  if (count > 0 && count <= BLOCK && block.subarray(-count).every((byte) => byte === count)) return "pkcs7";
  // The block may start in the middle of a character.
  const text = block.subarray(
    block.findIndex((byte) => (byte & 0xc0) !== 0x80),
    block.findLastIndex(Boolean) + 1,
  );
  return looksLikeText(text) ? "zero" : undefined;
}

const SAMPLE = 32 * BLOCK;

/** The common schemes under which the start of the bytes decrypts to something that `isPlausible` accepts. */
function* aesGuesses(bytes: Buffer, context: LayerContext): Generator<AesSpec> {
  if (!context.key || looksLikeText(bytes)) return;
  for (const scheme of schemes(bytes, context.key, context)) {
    const spec: AesSpec = { type: "aes", ...scheme };
    const hasPadding = isPadded(spec) && !context.isCut;
    if (hasPadding && bytes.length % BLOCK) continue;
    const setup = attempt(() => setUp(bytes, spec, context));
    if (setup instanceof SaveError) continue;
    const padding = hasPadding ? paddingOf(lastBlock(setup)) : "pkcs7";
    if (!padding) continue;
    const { data } = setup;
    const sample = data.subarray(0, Math.min(SAMPLE, Math.max(BLOCK, data.length - BLOCK)));
    const start = decryptStart(setup, sample);
    if (data.length <= BLOCK || context.isPlausible?.(start)) yield padding === "pkcs7" ? spec : { ...spec, padding };
  }
}

export const aes: Layer<AesSpec> = { guesses: aesGuesses, unwrap: unwrapAes };
