import { hash } from "node:crypto";

const padded = (secret: string, size: number, filler: number): Buffer => {
  const key = Buffer.alloc(size, filler);
  Buffer.from(secret).copy(key);
  return key;
};

/** The ways in which games turn a secret into key bytes. Undefined if this secret cannot be read that way. */
const KEY_FORMS = {
  text: (secret) => Buffer.from(secret),
  hex: (secret) => (/^([\da-f]{2})+$/i.test(secret) ? Buffer.from(secret, "hex") : undefined),
  base64: (secret) =>
    /^[A-Za-z\d+/]{6,}=*$/.test(secret) && secret.length % 4 === 0 ? Buffer.from(secret, "base64") : undefined,
  byte: (secret) =>
    /^(\d+|0x[\da-f]+)$/i.test(secret) && Number(secret) < 256 ? Buffer.of(Number(secret)) : undefined,
  sha256: (secret) => hash("sha256", secret, "buffer"),
  md5: (secret) => hash("md5", secret, "buffer"),
  "sha256-hex": (secret) => Buffer.from(hash("sha256", secret)),
  "md5-hex": (secret) => Buffer.from(hash("md5", secret)),
  "zero-padded": (secret) => padded(secret, 32, 0),
  "space-padded": (secret) => padded(secret, 32, 0x20),
} satisfies Record<string, (secret: string) => Buffer | undefined>;

export type KeyForm = keyof typeof KEY_FORMS;
export const KEY_FORM_NAMES = Object.keys(KEY_FORMS) as KeyForm[];

export function keyBytes(secret: string, form: KeyForm = "text"): Buffer | undefined {
  return KEY_FORMS[form](secret);
}
