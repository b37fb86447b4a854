import LZString from "lz-string";
import { MAX_BYTES, tooLarge } from "../limits";
import { startOfText, unwrapAscii } from "./byte-order-mark";
import { cutShort, damaged, type Layer } from "./layer";

export interface LzStringSpec {
  type: "lz-string";
  form?: keyof typeof FORMS;
}

const LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";

/** How the compressed bits are spelled: so many to a character. */
interface Form {
  start: RegExp;
  bits: number;
  bitsOf(character: string): number;
  unpack(text: string): string | null;
  pack(text: string): string;
}

const FORMS = {
  base64: {
    start: /^\s*[A-Za-z\d+/]{3,}=*\s*$/,
    bits: 6,
    bitsOf: (character) => `${LETTERS}+/`.indexOf(character),
    unpack: LZString.decompressFromBase64,
    // In whole 16-bit words, as version 1.3 writes it. That version, which games still ship, drops a partial word.
    pack: (text) => Buffer.from(LZString.compress(text), "utf16le").swap16().toString("base64"),
  },
  uri: {
    start: /^\s*[A-Za-z\d+-]{3,}\s*$/,
    bits: 6,
    bitsOf: (character) => `${LETTERS}+-`.indexOf(character),
    unpack: LZString.decompressFromEncodedURIComponent,
    pack: LZString.compressToEncodedURIComponent,
  },
  utf16: {
    start: /^([\xc2-\xe8][\x80-\xbf]{1,2}[ -\x7f]?){6}/,
    bits: 15,
    bitsOf: (character) => character.charCodeAt(0) - 32,
    unpack: LZString.decompressFromUTF16,
    pack: LZString.compressToUTF16,
  },
} satisfies Record<string, Form>;

export const LZ_STRING_FORMS = Object.keys(FORMS) as (keyof typeof FORMS)[];

const [NARROW_CHARACTER, WIDE_CHARACTER, END] = [0, 1, 2];

/** Follows the codes without building the text, since the library has no size limit and does not report damage. */
function check(text: string, { bits, bitsOf }: Form): void {
  let [position, current] = [0, 0];
  const read = (count: number): number => {
    let code = 0;
    for (let bit = 0; bit < count; bit++, position++) {
      if (position % bits === 0) {
        if (position / bits === text.length) throw cutShort("the lz-string data", text.length);
        current = bitsOf(text[position / bits]);
        if (current < 0) throw damaged("the lz-string data has a stray character", position / bits);
      }
      code |= ((current >> (bits - 1 - (position % bits))) & 1) << bit;
    }
    return code;
  };
  const lengths = [0, 0, 0];
  for (let [total, previous] = [0, 0]; ;) {
    let code = read(32 - Math.clz32(lengths.length));
    if (code === END) break;
    if (code === NARROW_CHARACTER || code === WIDE_CHARACTER) {
      read(code === WIDE_CHARACTER ? 16 : 8);
      code = lengths.push(1) - 1;
    }
    if (previous) lengths.push(previous + 1);
    if (code >= lengths.length) throw damaged("the lz-string data is damaged", Math.floor(position / bits));
    previous = lengths[code];
    total += previous;
    if (total > MAX_BYTES) throw tooLarge();
  }
  if (text.length - position / bits > 8) throw damaged("the lz-string data ends early", Math.floor(position / bits));
}

export const lzString: Layer<LzStringSpec> = {
  guesses(bytes) {
    const start = startOfText(bytes);
    const forms = LZ_STRING_FORMS.filter((form) => FORMS[form].start.test(start));
    return forms.map((form) => (form === "base64" ? { type: "lz-string" } : { type: "lz-string", form }));
  },

  unwrap(bytes, { form = "base64" }) {
    const { text, wrap } = form === "utf16" ? { text: bytes.toString(), wrap: Buffer.from } : unwrapAscii(bytes);
    check(text, FORMS[form]);
    const content = FORMS[form].unpack(text);
    if (!content?.isWellFormed()) throw damaged("the lz-string data is damaged");
    return {
      inner: Buffer.from(content),
      label: "lz-string",
      wrap: (inner) => wrap(FORMS[form].pack(inner.toString())),
    };
  },
};
