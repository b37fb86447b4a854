import { type CipherGCM, createCipheriv, createDecipheriv, type DecipherGCM, hash, pbkdf2Sync } from "node:crypto";
import { type KeyForm, keyBytes } from "./keys";
import {
  cutShort,
  type LayerContext,
  type Literal,
  literalBytes,
  notAsStated,
  requireKey,
  type Unwrapped,
  wrongKey,
} from "./layer";
import { looksLikeText } from "./looks";

export interface Pbkdf2 {
  pbkdf2: "sha1" | "sha256" | "sha512";
  rounds: number;
  /** The IV, or so many bytes at the start of the data, or a constant. */
  salt: "iv" | number | Literal;
}

export interface AesSpec {
  type: "aes";
  mode: "cbc" | "ecb" | "cfb" | "ctr" | "gcm";
  /** `openssl` is the "Salted__" scheme of OpenSSL and CryptoJS. */
  keyForm?: KeyForm | "openssl" | Pbkdf2;
  /** How much of the derived key is used. */
  bits?: 128 | 192 | 256;
  iv?: "prefix" | "suffix" | "zero" | "key" | "derived" | Literal | { at: string };
  padding?: "pkcs7" | "zero" | "none";
}

export const BLOCK = 16;
export const SALTED = Buffer.from("Salted__");
const [NONCE_SIZE, TAG_SIZE, OPENSSL_SALT_SIZE] = [12, 16, 8];

/** Everything that the cipher needs, and the bytes around the ciphertext that hold some of it. */
export interface Setup {
  cipher: string;
  key: Buffer;
  iv: Buffer | null;
  before: Buffer;
  data: Buffer;
  after: Buffer;
}

export const isPadded = ({ mode }: AesSpec): boolean => mode === "cbc" || mode === "ecb";

export function setUp(bytes: Buffer, spec: AesSpec, context: LayerContext): Setup {
  const secret = requireKey(context, "AES");
  const { mode, keyForm = "text", bits, iv: ivSource = "prefix" } = spec;
  const ivSize = mode === "ecb" ? 0 : mode === "gcm" ? NONCE_SIZE : BLOCK;
  const saltSize = saltSizeOf(keyForm);
  const start = saltSize + (ivSource === "prefix" ? ivSize : 0);
  const end = bytes.length - (ivSource === "suffix" ? ivSize : 0);
  const isBroken = context.isCut ? ivSource === "suffix" : isPadded(spec) && (end - start) % BLOCK;
  if (end <= start || isBroken) throw cutShort("the AES data", bytes.length);
  const [before, data, after] = [bytes.subarray(0, start), bytes.subarray(start, end), bytes.subarray(end)];

  let iv = ivSource === "prefix" ? before.subarray(saltSize) : ivSource === "suffix" ? after : Buffer.alloc(ivSize);
  if (typeof ivSource === "object") iv = "at" in ivSource ? storedIv(ivSource.at, context) : literalBytes(ivSource);
  const material = derive(secret, keyForm, before.subarray(0, saltSize), iv, (bits ?? 256) / 8 + BLOCK);
  const keySize = bits ? bits / 8 : typeof keyForm === "object" || keyForm === "openssl" ? 32 : material?.length;
  if (!material || !keySize || material.length < keySize || ![16, 24, 32].includes(keySize)) throw wrongKey("AES data");
  if (ivSource === "key") iv = material.subarray(0, ivSize);
  if (ivSource === "derived") iv = material.subarray(keySize, keySize + ivSize);
  if (mode === "gcm" ? !iv.length : ivSize && iv.length !== ivSize)
    throw notAsStated(`the IV has ${iv.length} bytes, not ${ivSize}`);
  const cipher = `aes-${keySize * 8}-${mode}`;
  return { cipher, key: material.subarray(0, keySize), iv: ivSize ? iv : null, before, data, after };
}

function saltSizeOf(keyForm: AesSpec["keyForm"]): number {
  if (keyForm === "openssl") return SALTED.length + OPENSSL_SALT_SIZE;
  return typeof keyForm === "object" && typeof keyForm.salt === "number" ? keyForm.salt : 0;
}

function storedIv(pointer: string, { stringAt }: LayerContext): Buffer {
  const text = stringAt?.(pointer);
  if (text === undefined) throw notAsStated(`there is no IV at ${pointer}`);
  return Buffer.from(text, /^([\da-f]{24}|[\da-f]{32})$/i.test(text) ? "hex" : "base64");
}

function derive(secret: string, form: NonNullable<AesSpec["keyForm"]>, stored: Buffer, iv: Buffer, size: number) {
  if (typeof form === "object") {
    const salt = form.salt === "iv" ? iv : typeof form.salt === "number" ? stored : literalBytes(form.salt);
    return pbkdf2Sync(secret, salt, form.rounds, size, form.pbkdf2);
  }
  if (form !== "openssl") return keyBytes(secret, form);
  let material = Buffer.alloc(0);
  while (material.length < size) {
    const input = Buffer.concat([material.subarray(-BLOCK), Buffer.from(secret), stored.subarray(SALTED.length)]);
    material = Buffer.concat([material, hash("md5", input, "buffer")]);
  }
  return material;
}

function decrypt({ cipher, key, iv, data }: Setup, spec: AesSpec): Buffer {
  const { padding = "pkcs7" } = spec;
  try {
    const decipher = createDecipheriv(cipher, key, iv).setAutoPadding(padding === "pkcs7");
    if (spec.mode === "gcm") (decipher as DecipherGCM).setAuthTag(data.subarray(-TAG_SIZE));
    const plain = Buffer.concat([
      decipher.update(spec.mode === "gcm" ? data.subarray(0, -TAG_SIZE) : data),
      decipher.final(),
    ]);
    return padding === "zero" ? plain.subarray(0, plain.findLastIndex(Boolean) + 1) : plain;
  } catch {
    throw wrongKey("AES data");
  }
}

/** The whole blocks of `data`, with no padding taken off and no tag checked. */
export function decryptStart({ cipher, key, iv }: Setup, data: Buffer): Buffer {
  return createDecipheriv(cipher, key, iv).setAutoPadding(false).update(data);
}

function encrypt({ cipher, key, iv }: Setup, spec: AesSpec, content: Buffer): Buffer {
  const { padding = "pkcs7" } = spec;
  const needsZeros = isPadded(spec) && padding !== "pkcs7";
  const plain = needsZeros ? Buffer.concat([content], Math.ceil(content.length / BLOCK) * BLOCK) : content;
  const encipher = createCipheriv(cipher, key, iv).setAutoPadding(padding === "pkcs7");
  const parts = [encipher.update(plain), encipher.final()];
  return Buffer.concat(spec.mode === "gcm" ? [...parts, (encipher as CipherGCM).getAuthTag()] : parts);
}

/** The salt and IV stay as they are, so that the same edit always gives the same bytes. */
export function unwrapAes(bytes: Buffer, spec: AesSpec, context: LayerContext): Unwrapped {
  const setup = setUp(bytes, spec, context);
  const inner = context.isCut ? decryptStart(setup, setup.data) : decrypt(setup, spec);
  return {
    inner,
    label: setup.cipher.toUpperCase(),
    needsSecret: true,
    provesSecret: spec.mode === "gcm" || (inner.length >= BLOCK && looksLikeText(inner)),
    wrap: (content) => Buffer.concat([setup.before, encrypt(setup, spec, content), setup.after]),
  };
}
