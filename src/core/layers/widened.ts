import { isAscii, isUtf8 } from "node:buffer";
import { type Layer, notAsStated } from "./layer";
import { looksLikeText } from "./looks";

export interface WidenedSpec {
  type: "widened";
}

const isWidened = (bytes: Buffer): boolean => isUtf8(bytes) && !bytes.some((byte) => byte > 0xc3);

/** Binary data that was written as a string, so that each byte became one character of UTF-8. */
export const widened: Layer<WidenedSpec> = {
  guesses: (bytes) => (!looksLikeText(bytes) && !isAscii(bytes) && isWidened(bytes) ? [{ type: "widened" }] : []),

  unwrap(bytes) {
    if (!isWidened(bytes)) throw notAsStated("the bytes are not stored as one UTF-8 character each");
    return {
      inner: Buffer.from(bytes.toString(), "latin1"),
      label: "bytes as text",
      wrap: (inner) => Buffer.from(inner.toString("latin1")),
    };
  },
};
