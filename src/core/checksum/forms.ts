/** One way of storing a digest. Text is handled as Latin-1, so that raw bytes are one more spelling. */
interface Form {
  spell(digest: Buffer): string;
  /** A pattern for a digest of `size` bytes; undefined if the form does not suit that size. */
  pattern(size: number): string | undefined;
}

const hex = (digest: Buffer): string => digest.toString("hex");
const base64Length = (size: number): number => Math.ceil((size * 4) / 3);
const only32Bits = (pattern: string) => (size: number) => (size === 4 ? pattern : undefined);

export const FORMS = {
  hex: { spell: hex, pattern: (size) => `[\\da-f]{${2 * size}}` },
  "hex-upper": { spell: (digest) => hex(digest).toUpperCase(), pattern: (size) => `[\\dA-F]{${2 * size}}` },
  base64: {
    spell: (digest) => digest.toString("base64"),
    pattern: (size) => `[A-Za-z\\d+/]{${base64Length(size)}}={${(3 - (size % 3)) % 3}}`,
  },
  base64url: { spell: (digest) => digest.toString("base64url"), pattern: (size) => `[\\w-]{${base64Length(size)}}` },
  number: { spell: (digest) => String(digest.readUInt32BE()), pattern: only32Bits("\\d{1,10}") },
  "signed-number": { spell: (digest) => String(digest.readInt32BE()), pattern: only32Bits("-?\\d{1,10}") },
  "hex-unpadded": { spell: (digest) => digest.readUInt32BE().toString(16), pattern: only32Bits("[\\da-f]{1,8}") },
  "hex-dashed": {
    spell: (digest) =>
      hex(digest)
        .toUpperCase()
        .replace(/..(?!$)/g, "$&-"),
    pattern: (size) => `[\\dA-F]{2}(?:-[\\dA-F]{2}){${size - 1}}`,
  },
  raw: { spell: (digest) => digest.toString("latin1"), pattern: (size) => `[^]{${size}}` },
  "raw-le": { spell: (digest) => Buffer.from(digest).reverse().toString("latin1"), pattern: only32Bits("[^]{4}") },
} satisfies Record<string, Form>;

export type FormName = keyof typeof FORMS;
export const FORM_NAMES = Object.keys(FORMS) as FormName[];

export const isRaw = (form?: FormName): boolean => form === "raw" || form === "raw-le";
export const isNumeric = (form?: FormName): boolean => form === "number" || form === "signed-number";
