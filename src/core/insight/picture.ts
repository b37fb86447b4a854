import { bytesOf } from "../value/bytes";
import { BYTES } from "../value/type";
import { type Value, withEntries } from "../value/value";

export interface Picture {
  extension: "png" | "jpeg";
  bytes: Buffer;
}

const SIGNATURES = [
  { extension: "png", start: Buffer.from("89504e470d0a", "hex") },
  { extension: "jpeg", start: Buffer.from("ffd8ff", "hex") },
] as const;
const LONGEST_SIGNATURE = 6;
const DATA_URL = /^data:image\/\w+;base64,/;

/** Only these two are shown: an SVG, say, is markup. */
export function pictureKind(start: Buffer): Picture["extension"] | undefined {
  return SIGNATURES.find((signature) => start.subarray(0, signature.start.length).equals(signature.start))?.extension;
}

/** The kind of picture that a byte array or Base64 string holds, from its first bytes. */
export function holdsPicture(value: Value): Picture["extension"] | undefined {
  if (value.kind === "text") return pictureKind(Buffer.from(value.text.slice(0, 64).replace(DATA_URL, ""), "base64"));
  if (value.kind !== "list" || value.type !== BYTES || value.flaw) return undefined;
  const { entries } = value;
  return pictureKind(bytesOf(withEntries(value, entries.splice(LONGEST_SIGNATURE, entries.length))));
}

export function pictureIn(value: Value): Picture | undefined {
  const extension = holdsPicture(value);
  if (!extension) return undefined;
  if (value.kind === "list") return { extension, bytes: bytesOf(value) };
  return value.kind === "text"
    ? { extension, bytes: Buffer.from(value.text.replace(DATA_URL, ""), "base64") }
    : undefined;
}

export function dataUrl({ extension, bytes }: Picture): string {
  return `data:image/${extension};base64,${bytes.toString("base64")}`;
}

/** The readable JSON string that puts `picture` where `old` is. */
export function pictureText(picture: Picture, old: Value): string {
  return old.kind === "text" && DATA_URL.test(old.text) ? dataUrl(picture) : picture.bytes.toString("base64");
}
