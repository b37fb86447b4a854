import { isAscii, isUtf8 } from "node:buffer";
import { SaveError } from "../problem";
import { type KeyForm, keyBytes } from "./keys";
import { type Layer, requireKey, startsWith, wrongKey } from "./layer";
import { looksLikeText } from "./looks";

export interface XorSpec {
  type: "xor";
  /** Left out while every save seen was ASCII, for which the two are the same. */
  over?: "bytes" | "chars";
  keyForm?: KeyForm;
}

const KEY_FORMS: KeyForm[] = ["text", "byte", "hex", "base64"];
const MARK = Buffer.from("\ufeff");
const SAMPLE = 512;

const unmarked = (bytes: Buffer): Buffer => bytes.subarray(startsWith(bytes, MARK) ? MARK.length : 0);
const charsOf = (secret: string, form: KeyForm, pad: Buffer): string =>
  form === "text" ? secret : pad.toString("latin1");

function overBytes(bytes: Buffer, key: Buffer): Buffer {
  const result = Buffer.allocUnsafe(bytes.length);
  result.fill(key);
  for (let at = 0; at < bytes.length; at++) result[at] ^= bytes[at];
  return result;
}

/** As C# does it: over the UTF-16 units of a string, which is then written as UTF-8. */
function overChars(bytes: Buffer, key: string): string {
  return overBytes(Buffer.from(bytes.toString(), "utf16le"), Buffer.from(key, "utf16le")).toString("utf16le");
}

export const xor: Layer<XorSpec> = {
  *guesses(bytes, { key, isPlausible }) {
    if (!key) return;
    for (const keyForm of KEY_FORMS) {
      const pad = keyBytes(key, keyForm);
      if (!pad) continue;
      const spec: XorSpec = keyForm === "text" ? { type: "xor" } : { type: "xor", keyForm };
      const start = bytes.subarray(0, SAMPLE);
      const isAlike = isAscii(bytes) && isAscii(pad);
      const asChars = (): Buffer => Buffer.from(overChars(unmarked(start), charsOf(key, keyForm, pad)).slice(0, -1));
      if (!isAlike && isUtf8(bytes) && looksLikeText(asChars())) yield { ...spec, over: "chars" };
      if (isPlausible?.(overBytes(start, pad))) yield isAlike ? spec : { ...spec, over: "bytes" };
    }
  },

  unwrap(bytes, { over, keyForm = "text" }, context) {
    const secret = requireKey(context, "XOR");
    const pad = keyBytes(secret, keyForm);
    if (!pad?.length || (over === "chars" && !isUtf8(bytes))) throw wrongKey("XOR-encrypted save");
    const common = { label: "XOR", needsSecret: true };
    if (over === "bytes" || !isUtf8(bytes))
      return { ...common, inner: overBytes(bytes, pad), wrap: (inner) => overBytes(inner, pad) };

    const key = charsOf(secret, keyForm, pad);
    const mark = bytes.subarray(0, bytes.length - unmarked(bytes).length);
    const converted = (text: Buffer): Buffer | undefined => {
      if (isAscii(text) && isAscii(pad)) return overBytes(text, pad);
      const result = overChars(text, key);
      return result.isWellFormed() ? Buffer.from(result) : undefined;
    };
    const content = converted(unmarked(bytes));
    if (!content) throw wrongKey("XOR-encrypted save");
    return {
      ...common,
      inner: content,
      wrap(inner) {
        if (!isUtf8(inner)) {
          if (over === undefined) return overBytes(inner, pad);
          throw new SaveError("XOR over characters cannot hold binary data", 'Check "layers" in the profile');
        }
        const scrambled = converted(inner);
        if (scrambled) return Buffer.concat([mark, scrambled]);
        throw new SaveError("this key turns the text into something that UTF-8 cannot hold", "Use other characters");
      },
      doubt: (inner) =>
        over === undefined && isAscii(bytes) && !isAscii(inner) && isUtf8(inner)
          ? 'The save was all ASCII, so it does not show whether the game XORs characters, as is assumed here, or bytes. Give "over" in the profile, or keep to ASCII.'
          : undefined,
    };
  },
};
