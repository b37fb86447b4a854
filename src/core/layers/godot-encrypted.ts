import { createCipheriv, createDecipheriv, hash } from "node:crypto";
import { Damage } from "../problem";
import { type KeyForm, keyBytes } from "./keys";
import { cutShort, type Layer, missingKey, notAsStated, startsWith, wrongKey } from "./layer";
import { looksPlain } from "./looks";

export interface GodotEncryptedSpec {
  type: "godot-encrypted";
}

const MAGIC = Buffer.from("GDEC");
const [BLOCK, MD5_SIZE, KEY_SIZE] = [16, 16, 32];
const GODOT_4 = { md5At: 4, lengthAt: 20, dataAt: 44, cipher: "aes-256-cfb", hasIv: true };
const GODOT_3 = { md5At: 8, lengthAt: 24, dataAt: 32, cipher: "aes-256-ecb", hasIv: false };
/** `md5-hex` is a password's; the others are ways in which a game may have made the key for `open_encrypted`. */
const KEY_FORMS: KeyForm[] = ["hex", "md5-hex", "text", "base64", "sha256"];
const REPLACEMENT = Buffer.from("\ufffd");

const paddedSize = (length: number): number => Math.ceil(length / BLOCK) * BLOCK;

/** `FileAccess.open_encrypted` and ConfigFile's encrypted saves. The content's MD5 tells whether a key is right. */
export const godotEncrypted: Layer<GodotEncryptedSpec> = {
  claims: (bytes) => startsWith(bytes, MAGIC),
  guesses: (bytes) => (startsWith(bytes, MAGIC) ? [{ type: "godot-encrypted" }] : []),

  unwrap(bytes, _spec, { key: secret, isCut }) {
    if (!startsWith(bytes, MAGIC)) throw notAsStated("the file does not start as Godot's encrypted files do");
    const isGodot3 = bytes.length >= 8 && bytes.readUInt32LE(MAGIC.length) === 1;
    const { md5At, lengthAt, dataAt, cipher, hasIv } = isGodot3 ? GODOT_3 : GODOT_4;
    const length = bytes.length < dataAt ? Infinity : Number(bytes.readBigUInt64LE(lengthAt));
    const end = dataAt + paddedSize(length);
    const isPartial = end > bytes.length;
    if (isPartial && !(isCut && bytes.length >= dataAt + BLOCK)) throw whyTooShort(bytes);
    const iv = hasIv ? bytes.subarray(dataAt - BLOCK, dataAt) : null;

    // The empty password is a valid one, and cannot be given in the environment.
    const keys = [...KEY_FORMS.map((form) => keyBytes(secret ?? "", form)), keyBytes("", "md5-hex")];
    for (const key of keys) {
      if (key?.length !== KEY_SIZE) continue;
      const decipher = createDecipheriv(cipher, key, iv).setAutoPadding(false);
      const inner = decipher.update(bytes.subarray(dataAt, end)).subarray(0, length);
      // No content matches every key, and what is added later would be written under a guess.
      if (length === 0 && secret === undefined) break;
      const isRight = isPartial
        ? looksPlain(inner)
        : hash("md5", inner, "buffer").equals(bytes.subarray(md5At, md5At + MD5_SIZE));
      if (!isRight) continue;
      return {
        inner,
        label: "encrypted",
        needsSecret: true,
        provesSecret: true,
        doubt: () => (length ? undefined : "The file was empty, so it could not show whether this key is the game's."),
        wrap(content) {
          const header = Buffer.from(bytes.subarray(0, dataAt));
          hash("md5", content, "buffer").copy(header, md5At);
          header.writeBigUInt64LE(BigInt(content.length), lengthAt);
          const plain = Buffer.concat([content], paddedSize(content.length));
          const data = createCipheriv(cipher, key, iv).setAutoPadding(false).update(plain);
          return Buffer.concat([header, data, bytes.subarray(end)]);
        },
      };
    }
    throw secret === undefined
      ? missingKey("the save is encrypted by Godot, and no password or key is given")
      : wrongKey("encrypted Godot save");
  },
};

function whyTooShort(bytes: Buffer): Damage {
  const offset = bytes.subarray(0, GODOT_4.dataAt).indexOf(REPLACEMENT);
  if (offset < 0) return cutShort("the encrypted content", bytes.length);
  return new Damage(
    "this encrypted file was saved as text, which replaced many of its bytes with U+FFFD",
    "It cannot be recovered; restore a backup, and keep text editors away from it",
    { offset },
  ).of("mangled");
}
