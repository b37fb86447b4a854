import { startOfText, unwrapAscii } from "./byte-order-mark";
import { cutShort, type Layer, notAsStated } from "./layer";

export interface HexSpec {
  type: "hex";
}

export const hex: Layer<HexSpec> = {
  guesses: (bytes) => (/^\s*[\da-f]{8,}\s*$/i.test(startOfText(bytes)) ? [{ type: "hex" }] : []),

  unwrap(bytes, _spec, { isCut }) {
    const { text, start, wrap } = unwrapAscii(bytes);
    const stray = text.search(/[^\da-f]/i);
    if (stray >= 0) throw notAsStated("the hex text has a character that does not belong in it", start + stray);
    if (text.length % 2 && !isCut) throw cutShort("the hex text", bytes.length);
    const isUpper = /[A-F]/.test(text);
    return {
      inner: Buffer.from(text, "hex"),
      label: "hex",
      wrap: (inner) => wrap(isUpper ? inner.toString("hex").toUpperCase() : inner.toString("hex")),
    };
  },
};
