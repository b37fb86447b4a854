import { startOfText, unwrapAscii } from "./byte-order-mark";
import { cutShort, type Layer, notAsStated } from "./layer";

export interface Base64Spec {
  type: "base64";
  /** The alphabet for a text that shows neither. */
  urlSafe?: boolean;
}

export function startsAsBase64(bytes: Buffer): boolean {
  return /^\s*[\w+/-]{4}[\w+/\r\n-]*=*\s*$/.test(startOfText(bytes));
}

/** Keeps the text's alphabet, padding and line length. */
export const base64: Layer<Base64Spec> = {
  guesses: (bytes) => (startsAsBase64(bytes) ? [{ type: "base64" }] : []),

  unwrap(bytes, spec, { isCut }) {
    const { text, start, wrap } = unwrapAscii(bytes);
    const stray = text.search(/[^\w+/=\r\n-]|=[\r\n]*[^=\r\n]/);
    if (stray >= 0) throw notAsStated("the Base64 text has a character that does not belong in it", start + stray);
    const lineLength = text.search(/[\r\n]/);
    const newline = text[lineLength] === "\r" ? "\r\n" : "\n";
    const { length } = lineLength < 0 ? text : text.replace(/[\r\n]/g, "");
    if (length % 4 === 1 && !isCut) throw cutShort("the Base64 text", bytes.length);
    const isUrlSafe = /[_-]/.test(text) || (!!spec.urlSafe && !/[+/]/.test(text));
    return {
      inner: Buffer.from(text, "base64"),
      label: "Base64",
      wrap(inner) {
        const digits = inner.toString("base64url");
        const spelled = isUrlSafe ? digits : inner.toString("base64").slice(0, digits.length);
        const padded = length % 4 && !isCut ? spelled : spelled.padEnd(Math.ceil(spelled.length / 4) * 4, "=");
        return wrap(lineLength < 0 ? padded : padded.replace(new RegExp(`.{${lineLength}}(?!$)`, "g"), `$&${newline}`));
      },
    };
  },
};
