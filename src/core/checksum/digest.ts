import { createHmac } from "node:crypto";
import { keyBytes } from "../layers/keys";
import { ALGORITHMS } from "./algorithms";
import { FORMS, isRaw } from "./forms";
import type { Method } from "./recipe";

const ENCODERS: Record<NonNullable<Method["encoding"]>, (utf8: Buffer) => Buffer> = {
  utf16le: (utf8) => Buffer.from(utf8.toString(), "utf16le"),
  ascii: (utf8) => Buffer.from(utf8.toString().replace(/[\x80-\uffff]/g, "?")),
  "ascii-or-utf8": (utf8) => utf8,
};

/** The digest's own bytes. A secret that is not in the stated form counts as empty, and so as a wrong one. */
export function hashOf(covered: Buffer, method: Method, secret = ""): Buffer {
  const { algorithm = "sha256", keyForm, separator = "", encoding } = method;
  const key = keyBytes(secret, keyForm) ?? Buffer.alloc(0);
  const salted =
    method.secret === "salt-before"
      ? Buffer.concat([key, Buffer.from(separator), covered])
      : method.secret === "salt-after"
        ? Buffer.concat([covered, Buffer.from(separator), key])
        : covered;
  const input = encoding ? ENCODERS[encoding](salted) : salted;
  return method.secret === "hmac"
    ? createHmac(algorithm, key).update(input).digest()
    : ALGORITHMS[algorithm].hash(input);
}

/** The digest as it is stored. */
export function spell(digest: Buffer, { form = "hex", prefix = "", length }: Method): string {
  return prefix + FORMS[form].spell(digest).slice(0, length);
}

/** What a stored digest looks like, for finding where it ends among other bytes. */
export function storedPattern({ algorithm, form = "hex", prefix = "", length }: Method): string {
  const start = `[^]{${prefix.length}}`;
  if (length) return `${start}[^]{${length}}`;
  return (
    start + ((algorithm && FORMS[form].pattern(ALGORITHMS[algorithm].size)) ?? (isRaw(form) ? "[^]+" : "[\\w+/=-]+"))
  );
}

export function recipeTitle({ algorithm, script, secret }: Method): string {
  if (!algorithm) return `checksum by ${script}`;
  const { title } = ALGORITHMS[algorithm];
  if (secret === "hmac") return `HMAC-${title.replace("-", "")}`;
  return secret ? `salted ${title}` : title;
}
